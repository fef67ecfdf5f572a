//! The number before a step.

/// Larger numbers are steps only where they continue a list.
const MAX_JUMP: u32 = 50;
const MAX_NUMBER: u32 = 999;
const WORDS: [&str; 7] = ["步骤", "步驟", "step", "预期结果", "预期", "預期", "第"];

/// A change of style within a list starts sub-steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// `1.` and `1、`, which people mix.
    Stop,
    /// `1)`
    Closed,
    /// `(1)`
    Round,
    /// `[1]`
    Square,
    /// `①`
    Circled,
    /// `步骤1`
    Word,
}

/// What else a marker may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Doubt {
    None,
    /// `1，` or `1:`
    Prose,
    /// `2.5秒`
    Decimal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Marker {
    pub number: u32,
    pub style: Style,
    pub bytes: usize,
    doubt: Doubt,
}

impl Marker {
    /// The marker that `text` starts with.
    pub fn at(text: &str) -> Option<Self> {
        let first = text.chars().next()?;
        let after_first = &text[first.len_utf8()..];
        let enclosed = |closers: [char; 2], style| {
            let (number, rest) = number(after_first)?;
            Some((number, style, Doubt::None, without_stop(rest.strip_prefix(closers)?)))
        };
        let (number, style, doubt, rest) = match first {
            '①'..='⑳' => {
                let number = u32::from(first) - u32::from('①') + 1;
                (number, Style::Circled, Doubt::None, without_stop(after_first))
            }
            '(' | '（' => enclosed([')', '）'], Style::Round)?,
            '[' | '【' => enclosed([']', '】'], Style::Square)?,
            _ if digit(first).is_some() => punctuated(text)?,
            _ => worded(text)?,
        };
        let bytes = text.len() - rest.len();
        (1..=MAX_NUMBER).contains(&number).then_some(Self { number, style, bytes, doubt })
    }

    pub fn is_certain(self) -> bool {
        self.doubt == Doubt::None
    }

    /// Whether it can start the step after number `last`. People skip and repeat numbers.
    pub fn can_follow(self, last: u32) -> bool {
        let is_next = self.number == last + 1;
        match self.doubt {
            Doubt::None => self.number <= last + MAX_JUMP,
            Doubt::Prose => is_next,
            Doubt::Decimal => is_next && last > 0,
        }
    }
}

fn punctuated(text: &str) -> Option<(u32, Style, Doubt, &str)> {
    let (value, rest) = number(text)?;
    let mut characters = rest.chars();
    let (mark, rest) = (characters.next()?, characters.as_str());
    let (style, doubt) = match (mark, number(rest)) {
        (')' | '）', _) => return Some((value, Style::Closed, Doubt::None, without_stop(rest))),
        ('、', _) | ('.' | '．' | '。', None) => (Style::Stop, Doubt::None),
        // A sub-step's number has a stop or a space after it.
        ('.', Some((_, after))) if after.starts_with(char::is_alphabetic) => {
            (Style::Stop, Doubt::Decimal)
        }
        (',' | '，' | ':' | '：', None) => (Style::Stop, Doubt::Prose),
        _ => return None,
    };
    Some((value, style, doubt, rest))
}

fn worded(text: &str) -> Option<(u32, Style, Doubt, &str)> {
    let starts_with =
        |word: &&str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let word = WORDS.into_iter().find(starts_with)?;
    let (value, rest) = number(text[word.len()..].trim_start_matches(' '))?;
    let rest = if word == "第" { rest.strip_prefix('步')? } else { rest };
    let body = without_stop(rest);
    // "步骤2的结果" only refers to a step.
    let is_set_off = body.len() < rest.len() || rest.starts_with(char::is_whitespace);
    is_set_off.then_some((value, Style::Word, Doubt::None, body))
}

fn without_stop(text: &str) -> &str {
    text.strip_prefix(['.', '．', '、', ':', '：']).unwrap_or(text)
}

/// The number that `text` starts with, and what follows it.
fn number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|character| digit(character).is_some());
    let digits = text[..text.len() - rest.len()].chars().filter_map(digit);
    Some((digits.reduce(|value, digit| value.saturating_mul(10).saturating_add(digit))?, rest))
}

fn digit(character: char) -> Option<u32> {
    match character {
        '０'..='９' => Some(u32::from(character) - u32::from('０')),
        _ => character.to_digit(10),
    }
}
