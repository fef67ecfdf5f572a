//! Reads a case as a row of words, each with its role and its place in the text as written.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;
use xxhash_rust::xxh3::xxh3_64;

use super::lexicon::{Meaning, Role};
use crate::{
    case::Text,
    text::{Analyzer, Folded, TermKey, Token, TokenKind, is_han, term_key},
};

pub(super) const PUNCTUATION: &str = ",.;:、。-—_'\"“”‘’()[]【】「」《》";
const QUOTES: [(&str, &str); 8] = [
    ("'", "'"),
    ("\"", "\""),
    ("“", "”"),
    ("‘", "’"),
    ("(", ")"),
    ("[", "]"),
    ("【", "】"),
    ("「", "」"),
];
/// Beside a digit these are signs and bounds, as in `-1` and `(0, 9]`.
const SIGNS: &str = "-()[]";
const NUMERALS: &str = "零一二两三四五六七八九十百千万";
const MEASURES: &str = "次个位天秒条张页行年倍级";

/// One of the four fields of a case's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TextField)]
pub enum Field {
    Title,
    Precondition,
    Steps,
    Expected,
}

impl Field {
    pub(super) const ALL: [Self; 4] =
        [Self::Title, Self::Precondition, Self::Steps, Self::Expected];

    pub(super) fn lines(self, text: &Text) -> &[String] {
        match self {
            Self::Title => std::slice::from_ref(&text.title),
            Self::Precondition => std::slice::from_ref(&text.precondition),
            Self::Steps => &text.steps,
            Self::Expected => &text.expected,
        }
    }
}

/// A title, a precondition, a step or an expected result.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub index: u32,
    /// Whether any part of its case is in Chinese.
    pub in_chinese: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Shared by its other forms and its synonyms.
    pub key: TermKey,
    /// Like `key`, but it tells `ABC` from `abc` and `ＡＢＣ`.
    pub spelling: u64,
    pub role: Role,
    /// The index of its line in the field.
    pub line: u32,
    /// Bytes of that line.
    pub span: Range<u32>,
}

/// Calls `visit` with each word of `line` and its folded text.
pub(super) fn read(line: &Line, analyzer: &Analyzer, mut visit: impl FnMut(Word, &str)) {
    let folded = Folded::new(line.text);
    let tokens = analyzer.tokens(&folded);
    for (at, token) in tokens.iter().enumerate() {
        let place = Place {
            token,
            written: &line.text[token.span.clone()],
            before: at.checked_sub(1).map_or("", |before| tokens[before].folded),
            after: tokens.get(at + 1).map_or("", |after| after.folded),
        };
        let own_key = term_key(token.folded);
        let meaning = Meaning::of(own_key);
        let role = place.role(meaning.role, line.in_chinese);
        let key = meaning.same_as.unwrap_or(own_key);
        let spelling = if place.is_literal(role) {
            xxh3_64(place.written.as_bytes())
        } else if place.is_quoted() {
            own_key
        } else {
            key
        };
        let span = token.span.start as u32..token.span.end as u32;
        visit(Word { key, spelling, role, line: line.index, span }, token.folded);
    }
}

/// A token between its neighbours, which are empty at the ends of a line.
struct Place<'a> {
    token: &'a Token<'a>,
    written: &'a str,
    before: &'a str,
    after: &'a str,
}

impl Place<'_> {
    fn role(&self, listed: Option<Role>, in_chinese: bool) -> Role {
        let word = self.token.folded;
        match (self.token.kind, listed) {
            (TokenKind::Number, _) => Role::Number,
            (TokenKind::Symbol, _) if self.is_punctuation() => Role::Filler,
            (TokenKind::Symbol, _) => Role::Symbol,
            (_, Some(Role::Negation)) => Role::Negation,
            _ if matches!((self.before, word), ("'" | "’", "t")) => Role::Negation,
            _ if is_chinese_number(word) => Role::Number,
            _ if self.is_name(in_chinese) => Role::Name,
            // A quoted word is a label or a value, however little it says in prose.
            (_, Some(Role::Filler | Role::Implied)) if self.is_quoted() => Role::Common,
            (_, Some(role)) => role,
            (TokenKind::StopWord, None) => Role::Common,
            (TokenKind::Word | TokenKind::Term, None) => Role::Subject,
        }
    }

    fn is_name(&self, in_chinese: bool) -> bool {
        let word = self.token.folded;
        if in_chinese {
            is_foreign_name(word, in_chinese)
        } else {
            word.contains(|next: char| next == '_' || next.is_numeric())
                || self.written == "A" && !self.starts_sentence()
        }
    }

    fn is_punctuation(&self) -> bool {
        let mark = self.token.folded;
        let is_number = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
        let is_sign = SIGNS.contains(mark) && (is_number(self.before) || is_number(self.after));
        PUNCTUATION.contains(mark) && !is_sign && !self.is_quoted()
    }

    fn is_quoted(&self) -> bool {
        QUOTES.contains(&(self.before, self.after))
    }

    fn starts_sentence(&self) -> bool {
        matches!(self.before, "" | ".")
    }

    /// Whether the word's letter case and width may be what the case tests.
    fn is_literal(&self, role: Role) -> bool {
        let (written, folded) = (self.written, self.token.folded);
        if written.contains(['<', '&']) || written.contains(is_han) {
            return false;
        }
        let has_initial = self.starts_sentence() && written.get(1..) == folded.get(1..);
        match role {
            Role::Name => true,
            Role::Subject | Role::Common | Role::Number => {
                written != folded && !(has_initial && written.is_ascii())
            }
            Role::Symbol => self.is_quoted(),
            Role::Negation | Role::Implied | Role::Filler => false,
        }
    }
}

/// A foreign word in Chinese text names something, and has no other wording.
pub(super) fn is_foreign_name(word: &str, in_chinese: bool) -> bool {
    in_chinese && !word.contains(is_han) && word != "app"
}

/// 三次 and 第一, but not 一个, which is mostly an article.
fn is_chinese_number(word: &str) -> bool {
    let numeral = word.trim_start_matches('第').trim_end_matches(|last| MEASURES.contains(last));
    let is_article = numeral == "一" && !word.starts_with('第');
    !numeral.is_empty() && !is_article && numeral.chars().all(|next| NUMERALS.contains(next))
}
