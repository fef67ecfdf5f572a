//! What the text of a header means.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::{Folded, entries, is_han};

/// A header's name is within this many characters, whatever explanation follows.
const NAME_CHARACTERS: usize = 64;

/// The sections of `data/headers.txt`, which explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Role {
    Id,
    Title,
    Topic,
    Precondition,
    Steps,
    StepNumber,
    Data,
    Expected,
    Path,
    Level,
    CreatedAt,
    Defect,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Meaning {
    pub role: Role,
    pub is_doubtful: bool,
    /// The lowest is preferred.
    pub rank: usize,
    /// The 2 of 步骤2.
    pub number: Option<usize>,
}

static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut meanings = HashMap::default();
    let (mut role, mut is_doubtful) = (Role::Other, false);
    for (entry, rank) in entries(include_str!("data/headers.txt")).zip(1..) {
        if let Some(section) = entry.strip_prefix('[') {
            role = section.trim_end_matches([']', '?']).parse().expect("sections are roles");
            is_doubtful = section.contains('?');
            continue;
        }
        let spellings = entry.split('+').fold(vec![String::new()], |starts, choices| {
            let with = |choice| starts.iter().map(move |start| format!("{start}{choice}"));
            choices.split('|').flat_map(with).collect()
        });
        for spelling in spellings {
            meanings.entry(spelling).or_insert(Meaning { role, is_doubtful, rank, number: None });
        }
    }
    meanings
});

/// A text as the data files spell it.
pub(super) fn key(text: &str) -> String {
    squeezed(folded(text).as_str())
}

pub(super) fn meaning(header: &str) -> Option<Meaning> {
    let folded = folded(header);
    let text = folded.as_str().trim_start_matches(['*', '(', '[', '【']);
    let name = text.split(['(', '[', '【']).next().unwrap_or_default();
    listed(text).or_else(|| listed(name)).or_else(|| numbered(name)).or_else(|| in_parts(text))
}

fn folded(text: &str) -> Folded {
    let end = text.char_indices().nth(NAME_CHARACTERS).map_or(text.len(), |(end, _)| end);
    Folded::new(&text[..end])
}

fn squeezed(folded: &str) -> String {
    folded.replace('#', "no").replace(|character: char| !character.is_alphanumeric(), "")
}

fn listed(folded: &str) -> Option<Meaning> {
    MEANINGS.get(&squeezed(folded)).copied()
}

/// 步骤2, Step 2 Expected, 模块1.
fn numbered(name: &str) -> Option<Meaning> {
    let mut numbers = name.matches(|character: char| character.is_ascii_digit()).peekable();
    numbers.peek().filter(|_| name.starts_with(char::is_alphabetic) && !name.contains('\n'))?;
    let number = Some(numbers.collect::<String>().parse().ok()?);
    listed(&name.replace(|character: char| character.is_ascii_digit(), ""))
        .filter(|it| matches!(it.role, Role::Steps | Role::Data | Role::Expected | Role::Level))
        .map(|meaning| Meaning { number, ..meaning })
}

/// A name with its translation or explanation. The Chinese one decides, since it is the original.
fn in_parts(text: &str) -> Option<Meaning> {
    let mut parts = text
        .split(['\n', '\r', '/', '(', ')', '[', ']'])
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let (first, second) = (parts.next()?, parts.next().unwrap_or_default());
    let is_label_of_text = first.ends_with(':') || second.starts_with(char::is_numeric);
    if is_label_of_text {
        return None;
    }
    let (chinese, english) = match (first.contains(is_han), second.contains(is_han)) {
        (true, false) => (first, second),
        (false, true) => (second, first),
        _ => return listed(first),
    };
    // 需求(ID) is not our id.
    let translation = || listed(english).filter(|it| !it.is_doubtful && it.role != Role::Id);
    listed(chinese).or_else(|| run_together(chinese)).or_else(translation)
}

/// "用例编号 Case ID". Both halves must be names, or Bug标题 would be a title.
fn run_together(text: &str) -> Option<Meaning> {
    let (chinese, english): (String, String) = text.chars().partition(|&it| is_han(it));
    listed(&english).and(listed(&chinese))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn role(header: &str) -> Option<Role> {
        meaning(header).map(|meaning| meaning.role)
    }

    #[test]
    fn a_name_is_known_in_every_dress() {
        for header in [
            "*用例标题",
            "用例標題：",
            "用例\n标题（必填）",
            "用例标题(Title)\n(简单描述)",
            "Test Case Title \n测试用例标题",
            "用例标题 Title",
            "TEST_CASE_NAME",
            "题名 (Title)",
        ] {
            assert_eq!(role(header), Some(Role::Title), "{header}");
        }
        let second = meaning("预期结果 2").unwrap();
        assert_eq!((second.role, second.number), (Role::Expected, Some(2)));
    }

    #[test]
    fn look_alikes_are_no_fields() {
        for header in [
            "實際結果",
            "需求ID",
            "关联需求(ID)",
            "修改日期",
            "Actual Result",
            "Result\n实际结果",
            "Steps (Additional Info)",
            "API名称",
            "步骤：\n打开首页",
        ] {
            assert!(matches!(role(header), None | Some(Role::Other)), "{header}");
        }
    }

    #[test]
    fn every_listed_spelling_can_be_met() {
        for spelling in MEANINGS.keys() {
            assert!(!spelling.is_empty() && key(spelling) == *spelling, "`{spelling}`");
        }
    }
}
