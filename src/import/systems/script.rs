//! A case's precondition, steps and results, collected in the order in which they are written.

use crate::{case::Submission, import::steps};

#[derive(Debug, Default)]
pub(super) struct Script {
    precondition: String,
    steps: Vec<String>,
    expected: Vec<String>,
}

impl Script {
    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn require(&mut self, precondition: &str) {
        add_line(&mut self.precondition, precondition);
    }

    pub fn step(&mut self, action: &str) {
        self.steps.push(action.trim().to_owned());
    }

    /// Editors leave rows that are blank on both sides, and those are no steps.
    pub fn pair(&mut self, action: &str, result: &str) {
        if !(action.trim().is_empty() && result.trim().is_empty()) {
            self.step(action);
            self.expect(result);
        }
    }

    /// Test data counts as text of the last step.
    pub fn data(&mut self, data: &str) {
        add_line(self.steps.last_mut().unwrap_or(&mut self.precondition), data);
    }

    /// A result of the last step.
    pub fn expect(&mut self, result: &str) {
        if !result.trim().is_empty() {
            let step = self.steps.len().saturating_sub(1);
            self.expected.resize(step + 1, String::new());
            add_line(&mut self.expected[step], result);
        }
    }

    /// Where there is only one step, takes it for a numbered text of several.
    pub fn split_lone_step(&mut self) {
        if let [text] = &self.steps[..] {
            (self.steps, self.expected) = steps::split(text, &self.expected.concat());
        }
    }

    pub fn finish(mut self) -> Submission {
        if (1..self.steps.len()).contains(&self.expected.len()) {
            self.expected.resize(self.steps.len(), String::new());
        }
        Submission {
            precondition: Some(self.precondition),
            steps: Some(self.steps),
            expected: Some(self.expected),
            ..Submission::default()
        }
    }
}

pub(super) fn add_line(text: &mut String, line: &str) {
    let line = line.trim();
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}
