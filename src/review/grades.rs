//! From comments to their labels, the words behind those, and their grades.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Model, Reading, objective::sigmoid, prose::prose};
use crate::watcher::Watcher;

const MAX_COMMENTS: usize = 200_000;
const MAX_RULES: usize = 100;
const MAX_GRADE_BYTES: usize = 100;
const WORDS_SHOWN: usize = 3;
/// Bounds the readings in memory, and how long a BERT goes on after its client has left.
const COMMENTS_PER_ROUND: usize = 512;

/// The first rule that fits gives the grade.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GradeTable {
    rules: Vec<Rule>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = GradeRule)]
struct Rule {
    /// Labels, each 0 or 1. Those that are left out may be either.
    #[serde(default)]
    when: BTreeMap<String, u8>,
    grade: String,
}

impl Default for GradeTable {
    fn default() -> Self {
        let rules: [(&[&str], _); 6] = [
            (&["negative", "suggestion"], "acceptable"),
            (&["negative"], "poor"),
            (&["evaluation", "suggestion"], "excellent"),
            (&["evaluation"], "good"),
            (&["suggestion"], "good"),
            (&[], "acceptable"),
        ];
        let rule = |(labels, grade): (&[&str], &str)| Rule {
            when: labels.iter().map(|&label| (label.into(), 1)).collect(),
            grade: grade.into(),
        };
        Self { rules: rules.map(rule).into() }
    }
}

impl GradeTable {
    pub fn check(&self) -> Result<(), Error> {
        let is_bad = |rule: &Rule| {
            rule.grade.len() > MAX_GRADE_BYTES || rule.when.values().any(|&flag| flag > 1)
        };
        match self.rules.iter().position(is_bad) {
            Some(at) => Err(Error::invalid(
                &format!("rules[{at}]"),
                format!("needs labels of 0 or 1, and a grade of at most {MAX_GRADE_BYTES} bytes"),
            )),
            None if (1..=MAX_RULES).contains(&self.rules.len()) => Ok(()),
            None => Err(Error::invalid("rules", format!("must be 1 to {MAX_RULES}"))),
        }
    }

    fn unknown_label(&self, model: &Model) -> Option<&String> {
        self.rules
            .iter()
            .flat_map(|rule| rule.when.keys())
            .find(|label| !model.labels.contains(label))
    }

    fn grade(&self, labels: &BTreeMap<&str, u8>) -> Option<&str> {
        let fits = |rule: &&Rule| {
            rule.when.iter().all(|(label, flag)| labels.get(label.as_str()) == Some(flag))
        };
        self.rules.iter().find(fits).map(|rule| rule.grade.as_str())
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = GradingRequest)]
pub struct Grading {
    comments: Vec<Comment>,
    /// Without it, the built-in one.
    pub model: Option<String>,
    /// In place of the service's, for this call.
    table: Option<GradeTable>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a comment is a text, or has a `text` and maybe a `project` and a `reviewer`"
)]
#[schema(as = ReviewComment)]
enum Comment {
    Bare(String),
    Credited { text: String, project: Option<String>, reviewer: Option<String> },
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Grades<'a> {
    summary: Tally<'a>,
    by_project: BTreeMap<&'a str, Tally<'a>>,
    by_reviewer: BTreeMap<&'a str, Tally<'a>>,
    notes: Vec<String>,
    /// One for each comment, in order.
    results: Vec<Graded<'a>>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
#[schema(as = GradeCounts)]
struct Tally<'a> {
    comments: usize,
    labels: BTreeMap<&'a str, usize>,
    grades: BTreeMap<&'a str, usize>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = GradedComment)]
struct Graded<'a> {
    labels: BTreeMap<&'a str, u8>,
    /// From 0 to 1. A label applies from 0.5.
    scores: BTreeMap<&'a str, f32>,
    /// For each label that applies, the words that count most for it.
    words: BTreeMap<&'a str, Vec<&'a str>>,
    /// Null if no rule fits.
    #[schema(required)]
    grade: Option<&'a str>,
}

impl Grading {
    pub fn grade<'a>(
        &'a self,
        model: &'a Model,
        usual_table: &'a GradeTable,
        watcher: Watcher,
    ) -> Result<Grades<'a>, Error> {
        let (mut grades, table) = (Grades::default(), self.table.as_ref().unwrap_or(usual_table));
        table.check()?;
        if self.comments.len() > MAX_COMMENTS {
            return Err(Error::invalid(
                "comments",
                format!("has more than {MAX_COMMENTS}: send them in parts"),
            ));
        }
        let unknown = table.unknown_label(model);
        grades.notes.extend(unknown.map(|label| format!("there are no grades, since the table needs `{label}` and the model lacks it: send a `table`")));
        for comments in self.comments.chunks(COMMENTS_PER_ROUND) {
            watcher(grades.results.len() as f32 / self.comments.len() as f32)
                .continue_value()
                .ok_or(Error::Stopped)?;
            let proses: Vec<_> = comments.iter().map(|comment| prose(comment.text())).collect();
            for (comment, reading) in comments
                .iter()
                .zip(model.read(&proses.iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
            {
                let mut result = Graded::new(comment.text(), &reading, &model.labels);
                result.grade = table.grade(&result.labels).filter(|_| unknown.is_none());
                grades.summary.count(&result);
                if let Comment::Credited { project, reviewer, .. } = comment {
                    for (name, tallies) in
                        [(project, &mut grades.by_project), (reviewer, &mut grades.by_reviewer)]
                    {
                        if let Some(name) = name {
                            tallies.entry(name).or_default().count(&result);
                        }
                    }
                }
                grades.results.push(result);
            }
        }
        Ok(grades)
    }
}

impl Comment {
    fn text(&self) -> &str {
        let (Self::Bare(text) | Self::Credited { text, .. }) = self;
        text
    }
}

impl<'a> Tally<'a> {
    fn count(&mut self, graded: &Graded<'a>) {
        self.comments += 1;
        for (label, &flag) in &graded.labels {
            *self.labels.entry(label).or_default() += usize::from(flag);
        }
        if let Some(grade) = graded.grade {
            *self.grades.entry(grade).or_default() += 1;
        }
    }
}

impl<'a> Graded<'a> {
    fn new(text: &'a str, reading: &Reading, labels: &'a [String]) -> Self {
        let words = |label: usize| {
            let shares = reading.shares.iter().skip(label).step_by(labels.len());
            let mut ranked: Vec<_> =
                shares.zip(&reading.words).filter(|word| *word.0 > 0.0).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(a.0));
            ranked
                .into_iter()
                .filter_map(|(_, word)| {
                    text.get(word.clone()).filter(|word| !matches!(*word, "," | "." | "，" | "。"))
                })
                .take(WORDS_SHOWN)
                .collect()
        };
        // A comment of only code or quotation has no tone.
        let logits = reading
            .logits
            .iter()
            .map(|&logit| if reading.words.is_empty() { f32::NEG_INFINITY } else { logit });
        let all = labels.iter().map(String::as_str).zip(logits);
        Self {
            labels: all.clone().map(|(label, logit)| (label, u8::from(logit >= 0.0))).collect(),
            scores: all
                .clone()
                .map(|(label, logit)| (label, (1000.0 * sigmoid(logit)).floor() / 1000.0))
                .collect(),
            words: all
                .enumerate()
                .filter(|(_, (_, logit))| *logit >= 0.0)
                .map(|(at, (label, _))| (label, words(at)))
                .collect(),
            grade: None,
        }
    }
}
