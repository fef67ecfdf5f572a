//! Splits folded text into words, numbers and symbols.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::HashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Folded,
    fold::is_han,
    lexicon::{JIEBA, STOP_WORDS},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TokenKind {
    Word,
    /// One of the project's own terms.
    Term,
    StopWord,
    Number,
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub folded: &'a str,
    /// Bytes of the text as it was written.
    pub span: Range<usize>,
    pub kind: TokenKind,
}

/// A token, or a run of Chinese that is yet to be cut into words.
pub(super) struct Piece<'a> {
    folded: &'a Folded,
    range: Range<usize>,
    kind: TokenKind,
}

impl<'a> Piece<'a> {
    /// The run, if it is one. It is cut alike wherever it stands.
    pub fn chinese(&self) -> Option<&'a str> {
        let text = &self.folded.as_str()[self.range.clone()];
        (self.kind == TokenKind::Word && text.starts_with(is_han)).then_some(text)
    }
}

/// Reads text with one project's terms and stop words.
#[derive(Debug, Default)]
pub struct Analyzer {
    /// Matched before the segmenter runs, because adding a word to it would copy its dictionary.
    terms: Option<AhoCorasick>,
    stop_words: HashSet<String>,
}

impl Analyzer {
    /// # Panics
    /// If the terms amount to gigabytes.
    pub fn new(terms: &[String], stop_words: &[String]) -> Self {
        let fold = |word: &String| Folded::new(word).as_str().trim().to_owned();
        // A stop word has to be found whole before it can be left out.
        let mut phrases: Vec<String> = terms.iter().chain(stop_words).map(fold).collect();
        phrases.retain(|phrase| phrase.chars().nth(1).is_some());
        let terms = (!phrases.is_empty()).then(|| {
            let mut builder = AhoCorasick::builder();
            let matcher = builder.match_kind(MatchKind::LeftmostLongest).build(phrases);
            matcher.expect("the terms fit in memory")
        });
        let stop_words = stop_words.iter().map(fold).collect();
        Self { terms, stop_words }
    }

    /// Every token but white space and step numbers, in order.
    ///
    /// ```
    /// use testsift::text::{Analyzer, Folded};
    ///
    /// let text = Folded::new("2. 长按WiFi图标1.5秒");
    /// let tokens = Analyzer::default().tokens(&text);
    /// let words: Vec<_> = tokens.iter().map(|token| token.folded).collect();
    /// assert_eq!(words, ["长按", "wifi", "图标", "1.5", "秒"]);
    /// ```
    pub fn tokens<'a>(&self, folded: &'a Folded) -> Vec<Token<'a>> {
        let mut tokens = Vec::with_capacity(folded.as_str().len() / 4);
        self.pieces(folded, |piece| self.cut(piece, |token| tokens.push(token)));
        tokens
    }

    /// The first half of `tokens`, which needs no segmenter.
    pub(super) fn pieces<'a>(&self, folded: &'a Folded, mut visit: impl FnMut(Piece<'a>)) {
        let text = folded.as_str();
        let mut emit = |range, kind| visit(Piece { folded, range, kind });
        let mut done = 0;
        for term in self.terms.iter().flat_map(|terms| terms.find_iter(text)) {
            if !inside_word(text, term.start()) && !inside_word(text, term.end()) {
                split(&text[..term.start()], done, &mut emit);
                emit(term.range(), TokenKind::Term);
                done = term.end();
            }
        }
        split(text, done, &mut emit);
    }

    /// The second half.
    pub(super) fn cut<'a>(&self, piece: Piece<'a>, mut visit: impl FnMut(Token<'a>)) {
        let (run, Piece { folded, range, kind }) = (piece.chinese(), piece);
        let mut emit = |range: Range<usize>| {
            let word = &folded.as_str()[range.clone()];
            let stopped = self.stop_words.contains(word)
                || kind == TokenKind::Word && STOP_WORDS.contains(word);
            let kind = if stopped { TokenKind::StopWord } else { kind };
            visit(Token { folded: word, span: folded.source_of(&range), kind });
        };
        let Some(run) = run else { return emit(range) };
        for word in JIEBA.cut(run, true) {
            emit(range.start + word.byte_start..range.start + word.byte_end);
        }
    }
}

/// Visits the tokens with each run of Chinese left whole, which is several times quicker than
/// [`Analyzer::tokens`] and the same in every project.
pub fn unsegmented(folded: &Folded, mut visit: impl FnMut(&str, TokenKind)) {
    let text = folded.as_str();
    split(text, 0, &mut |range, kind| visit(&text[range], kind));
}

/// Emits the tokens of `text[at..]`. What comes before `at` only tells where a step may begin.
fn split(text: &str, mut at: usize, emit: &mut impl FnMut(Range<usize>, TokenKind)) {
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if let Some(length) = step_number(&text[..at], rest) {
            at += length;
            continue;
        }
        let length = if is_han(first) {
            let run = leading(rest, is_han);
            emit(at..at + run.len(), TokenKind::Word);
            run.len()
        } else if first.is_ascii_digit() {
            let number = leading_number(rest);
            emit(at..at + number.len(), TokenKind::Number);
            number.len()
        } else if is_letter(first) {
            let word = leading(rest, |next| is_letter(next) || next == '_');
            emit(at..at + word.len(), TokenKind::Word);
            word.len()
        } else {
            if !first.is_whitespace() {
                emit(at..at + first.len_utf8(), TokenKind::Symbol);
            }
            first.len_utf8()
        };
        at += length;
    }
}

/// The length of the `1.`, `2、`, `(3)`, `[4]`, `1.1.`, `步骤5:` or `step 6:` that `rest` starts with.
fn step_number(before: &str, rest: &str) -> Option<usize> {
    let ends_a_step = |last: char| last.is_whitespace() || matches!(last, ';' | '。');
    if !before.chars().next_back().is_none_or(ends_a_step) {
        return None;
    }
    let labelled =
        ["步骤", "step", "(", "[", "【"].iter().find_map(|label| rest.strip_prefix(label));
    let numbered = labelled.unwrap_or(rest).trim_start_matches(' ');
    let number = match leading_number(numbered) {
        "" => leading(numbered, |numeral| "一二三四五六七八九十".contains(numeral)),
        digits => digits,
    };
    let after = numbered[number.len()..].strip_prefix(['.', '、', ')', ']', '】', ':'])?;
    // Within a line, "retry 3 times; wait for 5." has a number where a step's could stand.
    let starts_line = before.trim_end_matches([' ', '\t']).chars().next_back();
    let starts_line = starts_line.is_none_or(|last| matches!(last, '\n' | '\r'));
    let text_follows = after.trim_start_matches(' ').starts_with(is_han);
    let is_value = after.starts_with(|next: char| next.is_ascii_digit());
    let is_short = number.split('.').all(|part| part.chars().count() <= 3);
    (!number.is_empty() && is_short && !is_value && (starts_line || text_follows))
        .then_some(rest.len() - after.len())
}

/// Digits and the points between them.
fn leading_number(text: &str) -> &str {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_point = |at: usize| at > 0 && bytes[at] == b'.' && is_digit(at + 1);
    let end = (0..bytes.len()).find(|&at| !is_digit(at) && !is_point(at));
    &text[..end.unwrap_or(bytes.len())]
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|next| !belongs(next)).unwrap_or(text.len())]
}

fn is_letter(character: char) -> bool {
    !is_han(character) && character.is_alphanumeric()
}

fn inside_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn written(analyzer: &Analyzer, text: &str) -> String {
        let folded = Folded::new(text);
        let tokens = analyzer.tokens(&folded).into_iter();
        let words: Vec<_> = tokens.map(|token| &text[token.span]).collect();
        words.join("|")
    }

    #[test]
    fn tokens_point_at_the_text_as_written() {
        for (text, expected) in [
            ("金额<100且>0", "金额|<|100|且|>|0"),
            ("1.5秒连接WiFi", "1.5|秒|连接|WiFi"),
            ("<p>長按<b>ＷｉＦｉ</b>，上滑</p>", "長按|ＷｉＦｉ|，|上滑"),
            ("25℃", "25|℃|℃"),
            ("a&lt;gs_dump", "a|&lt;|gs_dump"),
        ] {
            assert_eq!(written(&Analyzer::default(), text), expected);
        }
    }

    #[test]
    fn step_numbers_are_dropped_in_every_style() {
        for text in [
            "1.打开\n2.关闭",
            "１、打开；２、关闭",
            "（1）打开 (2)关闭",
            "[1]打开\r\n[2]关闭",
            "①打开②关闭",
            "一、打开<br>二、关闭",
            "步骤1：打开\nStep 2: 关闭",
            "1.1. 打开\n  1.2. 关闭",
        ] {
            let words = written(&Analyzer::default(), text).replace("；|", "");
            assert_eq!(words, "打开|关闭", "{text}");
        }
    }

    #[test]
    fn values_are_not_step_numbers() {
        for (text, expected) in
            [("10:30", "10|:|30"), ("wait for 5.", "wait|for|5|."), ("2024.", "2024|.")]
        {
            assert_eq!(written(&Analyzer::default(), text), expected);
        }
    }

    #[test]
    fn a_projects_terms_stay_whole_but_never_split_a_word() {
        let analyzer = Analyzer::new(&["U盘".into(), "碰一碰".into(), "log".into()], &[]);
        assert_eq!(written(&analyzer, "碰一碰u盤login"), "碰一碰|u盤|login");
    }

    #[test]
    fn a_projects_stop_words_are_found_whole() {
        let analyzer = Analyzer::new(&[], &["冒烟用例".into()]);
        let text = Folded::new("冒煙用例登录");
        let kinds: Vec<_> = analyzer.tokens(&text).iter().map(|t| t.kind).collect();
        assert_eq!(kinds, [TokenKind::StopWord, TokenKind::Word]);
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn spans_are_whole_characters_in_order(text in "(\\PC|<b>|&amp;|&fjlig;|[ 1.、\n㍿℃İ長])*") {
            let folded = Folded::new(&text);
            let tokens = Analyzer::default().tokens(&folded);
            prop_assert!(tokens.iter().all(|token| text.get(token.span.clone()).is_some_and(|s| !s.is_empty())));
            prop_assert!(tokens.is_sorted_by_key(|token| token.span.start));
        }
    }
}
