//! Steps and expected results that are written as one numbered text each.

mod marker;

use foldhash::HashMap;

use self::marker::{Marker, Style};

/// Splits both texts. `expected[i]` belongs to `steps[i]` where their numbers pair them.
///
/// A text without numbers is one item, and sub-steps stay inside their step.
pub(super) fn split(steps: &str, expected: &str) -> (Vec<String>, Vec<String>) {
    let (steps, expected) = (items(steps), items(expected));
    let mut expected = match places(&steps, &expected) {
        Some(places) => {
            let mut paired = vec![String::new(); steps.len()];
            for (place, item) in places.into_iter().zip(expected) {
                paired[place] = item.text;
            }
            paired
        }
        None => expected.into_iter().map(|item| item.text).collect(),
    };
    let mut steps: Vec<_> = steps.into_iter().map(|item| item.text).collect();
    // Templates and exports number lines that nobody filled in.
    while expected.pop_if(|text| text.is_empty()).is_some() {}
    while steps.pop_if(|text| text.is_empty()).is_some() {}
    (steps, expected)
}

/// The number that a text starts with, if it is a step's.
pub(super) fn first_number(text: &str) -> Option<u32> {
    Marker::at(text.trim_start()).filter(|marker| marker.can_follow(0)).map(|marker| marker.number)
}

struct Item {
    number: Option<u32>,
    text: String,
}

impl Item {
    fn new(number: Option<u32>, text: &str) -> Self {
        Self { number, text: text.trim().to_owned() }
    }
}

/// The step of each expectation, unless the two are numbered independently.
fn places(steps: &[Item], expected: &[Item]) -> Option<Vec<usize>> {
    let numbered = steps.iter().enumerate().rev();
    let place_of: HashMap<_, _> =
        numbered.filter_map(|(place, step)| Some((step.number?, place))).collect();
    let places = expected.iter().map(|item| place_of.get(&item.number?).copied());
    places.collect::<Option<Vec<_>>>().filter(|places| places.is_sorted_by(|a, b| a < b))
}

fn items(text: &str) -> Vec<Item> {
    let text = text.trim();
    let mut starts = line_starts(text);
    match starts[..] {
        [] => return bare_numbers(text).unwrap_or_else(|| vec![Item::new(None, text)]),
        [first] => starts = run_on_starts(text, first),
        _ => {}
    }
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([text.len()]);
    let mut items: Vec<_> = (starts.iter().zip(ends))
        .map(|(&(start, marker), end)| (marker.number, &text[start + marker.bytes..end]))
        .map(|(number, body)| Item::new(Some(number), if is_unfilled(body) { "" } else { body }))
        .collect();
    match text[..starts[0].0].trim() {
        "" => {}
        lead if lead.ends_with([':', '：']) => items[0].text.insert_str(0, &format!("{lead}\n")),
        lead => items.insert(0, Item::new(None, lead)),
    }
    items
}

/// Whether there is nothing but the numbers of sub-steps, such as `1.1.`, on lines of their own.
fn is_unfilled(body: &str) -> bool {
    let is_number = |line: &str| {
        line.ends_with('.') && line.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit())
    };
    let mut lines = body.lines().map(str::trim);
    lines.next().is_none_or(str::is_empty) && lines.all(|line| line.is_empty() || is_number(line))
}

/// The markers that start a line and a step, each with its offset.
fn line_starts(text: &str) -> Vec<(usize, Marker)> {
    let mut starts: Vec<(usize, Marker)> = Vec::new();
    let (mut line_end, mut sub_steps) = (0, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        line_end += line.len();
        let content = line.trim_start();
        let Some(marker) = Marker::at(content) else { continue };
        let last = starts.last().map_or(0, |(_, last)| last.number);
        let is_restyled = starts.first().is_some_and(|(_, first)| first.style != marker.style);
        let is_nested = is_restyled || !starts.is_empty() && content.len() < line.len();
        if is_nested && marker.number == sub_steps + 1 {
            sub_steps += 1;
        } else if marker.can_follow(last) && (!is_restyled || marker.number == last + 1) {
            starts.push((line_end - content.len(), marker));
            sub_steps = 0;
        }
    }
    starts
}

/// The markers of a list without line breaks, where only the very next number counts.
fn run_on_starts(text: &str, first: (usize, Marker)) -> Vec<(usize, Marker)> {
    let mut starts = vec![first];
    let (mut last_start, mut last) = first;
    for (offset, before) in text.char_indices() {
        let start = offset + before.len_utf8();
        let is_apart = before.is_whitespace() || "；;。，,".contains(before);
        let stands_out = matches!(last.style, Style::Square | Style::Circled);
        if start < last_start + last.bytes || !(is_apart || stands_out) {
            continue;
        }
        let Some(marker) = Marker::at(&text[start..]) else { continue };
        let starts_sentence = |next: char| next.is_alphabetic() && !next.is_lowercase();
        let is_index = marker.style == Style::Square
            && before.is_ascii_alphanumeric()
            && !text[start + marker.bytes..].starts_with(starts_sentence);
        if marker.style == last.style
            && marker.number == last.number + 1
            && marker.is_certain()
            && !is_index
        {
            (last_start, last) = (start, marker);
            starts.push((start, marker));
        }
    }
    starts
}

/// Numbers without punctuation make a list only if they count every line, from 1.
fn bare_numbers(text: &str) -> Option<Vec<Item>> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let items = lines.zip(1..).map(|(line, number): (_, u32)| {
        let body = line.trim_start_matches(|character: char| character.is_ascii_digit());
        let is_next = line[..line.len() - body.len()].parse() == Ok(number);
        (is_next && body.trim_start().starts_with(char::is_alphabetic))
            .then(|| Item::new(Some(number), body))
    });
    items.collect::<Option<Vec<_>>>().filter(|items| items.len() > 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn steps(text: &str) -> Vec<String> {
        split(text, "").0
    }

    #[test]
    fn every_style_of_numbering_gives_the_same_steps() {
        for text in [
            "1. 打开\n2. 保存\n",
            "1、打开\r2.保存",
            "１．打开\r\n２．保存",
            "1)打开\n 2）保存",
            "(1) 打开\n（2）保存",
            "[1]打开[2]保存",
            "【1】打开\n【2】保存",
            "步骤1：打开\n步骤 2 保存",
            "Step 1: 打开\nstep2. 保存",
            "第1步：打开\n第2步 保存",
            "①打开②保存",
            "1.打开 2.保存",
            "1 打开\n2保存",
            "1.打开\n1.保存\n3.",
        ] {
            assert_eq!(steps(text), ["打开", "保存"], "{text}");
        }
    }

    #[test]
    fn other_numbers_are_text() {
        for text in ["等待\n1.5分钟后重试", "10:30 开会", "404: 未找到", "1 个用户", "192.168.0.1"]
        {
            assert_eq!(steps(text), [text]);
        }
        assert_eq!(steps("[1]读 boxes[0] 和 boxes[2] 的值"), ["读 boxes[0] 和 boxes[2] 的值"]);
        assert_eq!(steps("1.输入 1，2，3"), ["输入 1，2，3"]);
        assert_eq!(steps("1.提交\n2.5秒后刷新"), ["提交", "5秒后刷新"]);
    }

    #[test]
    fn sub_steps_stay_in_their_step() {
        for sub in ["1.1. 甲\n1.2. 乙", "1）甲\n2）乙", "→1.甲\n→2.乙", "  1. 甲\n  2. 乙"]
        {
            let first = format!("填写\n{sub}");
            assert_eq!(steps(&format!("1. {first}\n2. 保存")), [&first, "保存"]);
        }
    }

    #[test]
    fn expectations_are_paired_by_number() {
        let expected = |text| split("先登录\n1. 甲\n2. 乙\n3. 丙", text).1;
        assert_eq!(expected("1. \n1.1. \n2. 好\n3. "), ["", "", "好"]);
        assert_eq!(expected("3、好"), ["", "", "", "好"]);
        assert_eq!(expected("成功"), ["成功"]);
        assert_eq!(split("点击", "1.好\n2.很好").1, ["好", "很好"]);
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn no_word_is_lost(text in "([0-3１①.、:()\\[\\] \n\r]|步骤|step|字){0,30}") {
            let (steps, expected) = split(&text, &text);
            for items in [steps, expected] {
                prop_assert_eq!(items.concat().matches('字').count(), text.matches('字').count());
            }
        }
    }
}
