//! Topics with their marks read: a label before the text, or ZenTao's brackets after it.

use std::sync::LazyLock;

use regex::Regex;

use super::file::{ATTACHED, Topic};
use crate::import::{Harvest, systems::labels::Role};

/// `tc:`, `case-P1：` or `步骤2：`.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<label>[^:：\n]{1,20}?)(?:[-_ ]?(?<priority>[Pp]\d)|[-_ ]?\d+)?\s*[:：]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// `[C:12,P:2]`, `[M:3]` or `[G]`.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\[(?<mark>[MSCGF]|pre|P:\d)(?::(?<id>\d*))?(?:,\s*P:(?<priority>\d))?\]$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// xmind2testcase leaves out a topic that starts with one of these.
const COMMENT: [char; 3] = ['#', '!', '！'];

#[derive(Default)]
pub(super) struct Node<'a> {
    /// Counts the topics of a sheet from 1, each before its children.
    pub number: usize,
    /// As it is written.
    pub title: &'a str,
    pub role: Option<Role>,
    pub label: &'a str,
    /// The title without its mark.
    pub text: &'a str,
    /// A step whose children are steps too.
    pub is_group: bool,
    pub id: Option<&'a str>,
    pub priority: Option<&'a str>,
    pub note: &'a str,
    pub tags: &'a [String],
    pub children: Vec<Self>,
}

impl<'a> Node<'a> {
    /// The tree of a sheet. What is no part of it is reported.
    pub fn tree(root: &'a Topic, harvest: &mut Harvest) -> Self {
        let mut pruner = Pruner { count: 0, is_marked: has_case_mark(root), harvest };
        pruner.grow(root)
    }

    /// Whether this topic or one below it is such.
    pub fn holds(&self, is_such: fn(&Self) -> bool) -> bool {
        is_such(self) || self.children.iter().any(|child| child.holds(is_such))
    }

    pub fn is_marked_case(&self) -> bool {
        self.role == Some(Role::Case)
    }

    pub fn skip(&self, harvest: &mut Harvest, reason: &str) {
        harvest.skip(self.number, format!("`{:.40}` {reason}", self.title));
    }

    /// Without its children.
    fn new(topic: &'a Topic) -> Self {
        let title = topic.title.as_deref().unwrap_or_default().trim();
        let mut node = Self {
            title,
            text: title,
            id: topic.id.as_deref(),
            priority: topic.priority(),
            note: topic.note().unwrap_or_default(),
            tags: topic.labels.as_deref().unwrap_or_default(),
            ..Self::default()
        };
        if let Some(prefix) = PREFIX.captures(title)
            && let Some(label) = prefix.name("label")
            && let Some(role) = Role::of(label.as_str())
        {
            (node.role, node.label) = (Some(role), label.as_str());
            node.text = title[prefix.get_match().end()..].trim();
            node.priority = prefix.name("priority").map(|found| found.as_str()).or(node.priority);
        } else if let Some(suffix) = SUFFIX.captures(title) {
            let part = |name| suffix.name(name).map(|found| found.as_str());
            node.text = title[..suffix.get_match().start()].trim();
            node.id = part("id").filter(|id| !id.is_empty()).or(node.id);
            let new_case_priority = part("mark").and_then(|mark| mark.strip_prefix("P:"));
            node.priority = part("priority").or(new_case_priority).or(node.priority);
            match &suffix["mark"] {
                "M" | "S" => {}
                "G" => node.is_group = true,
                "F" | "pre" => node.role = Some(Role::Precondition),
                _ => node.role = Some(Role::Case),
            }
        }
        node
    }
}

fn children(topic: &Topic) -> impl Iterator<Item = (&str, &Topic)> {
    let groups = topic.children.iter().flatten();
    groups.flat_map(|(kind, group)| group.iter().map(move |child| (kind.as_str(), child)))
}

fn has_case_mark(topic: &Topic) -> bool {
    children(topic).any(|(kind, child)| {
        kind == ATTACHED && (Node::new(child).is_marked_case() || has_case_mark(child))
    })
}

fn size(topic: &Topic) -> usize {
    1 + children(topic).map(|(_, child)| size(child)).sum::<usize>()
}

struct Pruner<'a> {
    count: usize,
    /// Whether the sheet marks its cases, as MeterSphere and ZenTao do.
    is_marked: bool,
    harvest: &'a mut Harvest,
}

impl Pruner<'_> {
    fn grow<'a>(&mut self, topic: &'a Topic) -> Node<'a> {
        self.count += 1;
        let mut node = Node { number: self.count, ..Node::new(topic) };
        for (kind, child) in children(topic) {
            if let Some(reason) = self.why_left_out(kind, child) {
                Node { number: self.count + 1, ..Node::new(child) }.skip(self.harvest, reason);
                self.count += size(child);
            } else {
                node.children.push(self.grow(child));
            }
        }
        node.children.retain(|child| !child.title.is_empty() || !child.children.is_empty());
        match node.role {
            // In a plain map `备注：最多200字` is a thing to test.
            Some(Role::Id | Role::Remark) if !self.is_marked => {
                (node.role, node.text) = (None, node.title);
            }
            // A heading such as `预期结果` labels its children.
            None if !node.children.is_empty() => {
                let is_heading =
                    |role: &Role| !matches!(role, Role::Case | Role::Id | Role::Remark);
                if let Some(role) = Role::of(node.title).filter(is_heading) {
                    (node.role, node.text) = (Some(role), "");
                }
            }
            _ => {}
        }
        node
    }

    fn why_left_out(&self, kind: &str, topic: &Topic) -> Option<&'static str> {
        let title = topic.title.as_deref().unwrap_or_default().trim_start();
        if kind != ATTACHED {
            Some("is on no branch: it floats, or is a callout or a summary")
        } else if !self.is_marked && title.starts_with(COMMENT) {
            Some("is commented out, with all below it")
        } else {
            None
        }
    }
}
