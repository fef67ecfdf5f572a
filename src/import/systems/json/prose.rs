//! A case that is one Markdown text with labelled sections, as in Kiwi TCMS.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use crate::{
    case::Submission,
    import::{
        steps,
        systems::{labels::Role, script::add_line},
    },
};

/// `**Given** text`, `*Actions*:`, `## Steps` or `步骤：text`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^\s*[#*_]*(?<label>[^#*_:：]{1,30})(?:[*_:：]+|$)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Text under no label is taken for steps.
pub(super) fn read(markdown: &str) -> Submission {
    let (mut precondition, mut actions, mut results) = <(String, String, String)>::default();
    let mut remarks = BTreeMap::<&str, String>::new();
    let (mut label, mut role) = ("", Role::Step);
    for mut line in markdown.lines() {
        if let Some(found) = LABEL.captures(line)
            && let Some(word) = found.name("label").map(|word| word.as_str().trim())
            && let Some(next) = Role::of(word)
        {
            (label, role, line) = (word, next, &line[found.get_match().end()..]);
        }
        let section = match role {
            Role::Precondition => &mut precondition,
            Role::Step | Role::Data => &mut actions,
            Role::Expected => &mut results,
            Role::Case | Role::Id | Role::Remark => remarks.entry(label).or_default(),
        };
        add_line(section, line);
    }
    let (steps, expected) = steps::split(&actions, &results);
    let mut case = Submission {
        precondition: Some(precondition),
        steps: Some(steps),
        expected: Some(expected),
        ..Submission::default()
    };
    for (label, text) in remarks {
        case.extra.insert_text(label, &text);
    }
    case
}
