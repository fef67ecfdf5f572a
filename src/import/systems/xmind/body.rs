//! Reads the topics below a case.

use std::collections::BTreeMap;

use super::node::Node;
use crate::{
    case::Submission,
    import::systems::{
        labels::Role,
        script::{Script, add_line},
    },
};

#[derive(Default)]
struct Body<'a> {
    id: Option<&'a str>,
    script: Script,
    remarks: BTreeMap<&'a str, String>,
}

/// The id and all but the title and the module. `inherited` are preconditions from above.
pub(super) fn read(case: &Node, inherited: &[&str]) -> (Option<String>, Submission) {
    let mut body = Body { id: case.id, ..Body::default() };
    for precondition in inherited.iter().chain([&case.note]) {
        body.script.require(precondition);
    }
    for child in &case.children {
        body.add(child, Role::Step, "");
    }
    if case.children.iter().any(|child| child.role == Some(Role::Step)) {
        body.script.split_lone_step();
    }
    let mut submission = body.script.finish();
    let tags = case.tags.join(", ");
    let marks = [("priority", case.priority.unwrap_or_default()), ("labels", &tags)];
    let remarks = body.remarks.iter().map(|(label, text)| (*label, text.as_str()));
    for (name, text) in marks.into_iter().chain(remarks).filter(|(_, text)| !text.is_empty()) {
        submission.extra.insert_text(name, text);
    }
    (body.id.map(str::to_owned), submission)
}

impl<'a> Body<'a> {
    /// A topic without a mark of its own has the role and the label that its place implies.
    fn add(&mut self, node: &Node<'a>, implied: Role, label: &'a str) {
        let (role, label) = node.role.map_or((implied, label), |role| (role, node.label));
        match role {
            _ if node.text.is_empty() => {}
            Role::Id => self.id = Some(node.text),
            Role::Precondition => self.script.require(node.text),
            Role::Case | Role::Step => self.script.step(node.text),
            Role::Data => self.script.data(node.text),
            Role::Expected => self.script.expect(node.text),
            Role::Remark => add_line(self.remarks.entry(label).or_default(), node.text),
        }
        add_line(self.remarks.entry("notes").or_default(), node.note);
        let below = match role {
            _ if node.text.is_empty() || node.is_group => role,
            Role::Id | Role::Precondition => Role::Step,
            Role::Case | Role::Step | Role::Data | Role::Expected => Role::Expected,
            Role::Remark => Role::Remark,
        };
        for child in &node.children {
            self.add(child, below, label);
        }
    }
}
