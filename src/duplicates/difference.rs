//! Where two cases differ, and in what way.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Profile, Verdict,
    alignment::changes,
    lexicon::{Meaning, Poles, Role},
    words::{Field, Word},
};

/// Nobody reads more, and two long cases may have thousands.
pub const MAX_DIFFERENCES: usize = 50;

/// One place where two cases differ. A side is null if the words are only in the other case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Difference {
    pub kind: DifferenceKind,
    #[schema(required)]
    pub a: Option<Span>,
    #[schema(required)]
    pub b: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Number,
    Negation,
    Opposite,
    Symbol,
    OtherObject,
    Rewording,
}

/// A stretch of a case's text as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TextSpan)]
pub struct Span {
    pub field: Field,
    /// Which step or expected result, from 0. It is 0 in the title and the precondition.
    pub index: usize,
    /// In characters (Unicode code points), from 0.
    pub start: usize,
    /// Just after the last character.
    pub end: usize,
    pub text: String,
}

/// The first differences in reading order, and how many there are in all.
pub(super) fn list(a: &Profile, b: &Profile, verdict: Verdict) -> (Vec<Difference>, usize) {
    let (mut listed, mut count) = (Vec::new(), 0);
    for field in Field::ALL {
        let changes = changes(&a.passage(field).words, &b.passage(field).words);
        count += changes.len();
        for (in_a, in_b) in changes.into_iter().take(MAX_DIFFERENCES - listed.len()) {
            // One word in the place of another fills a slot, whatever else the cases mention.
            let is_slot = in_a.len() == 1 && in_b.len() == 1;
            let is_reworded =
                verdict.is_redundant() || !is_slot && mentions(b, in_a) && mentions(a, in_b);
            listed.push(Difference {
                kind: kind(in_a, in_b, is_reworded),
                a: span(a, field, in_a),
                b: span(b, field, in_b),
            });
        }
    }
    (listed, count)
}

/// Whether `case` has all the subjects and names among `words`, wherever that may be.
fn mentions(case: &Profile, words: &[Word]) -> bool {
    words.iter().all(|word| match word.role {
        Role::Subject => case.term(word.key).is_some(),
        Role::Name => case.term(word.spelling).is_some(),
        _ => true,
    })
}

fn kind(a: &[Word], b: &[Word], is_reworded: bool) -> DifferenceKind {
    let has = |words: &[Word], role| words.iter().any(|word| word.role == role);
    let either_has = |role| has(a, role) || has(b, role);
    if poles(a).oppose(poles(b)) {
        DifferenceKind::Opposite
    } else if has(a, Role::Negation) != has(b, Role::Negation) {
        DifferenceKind::Negation
    } else if either_has(Role::Number) {
        DifferenceKind::Number
    } else if either_has(Role::Symbol) {
        DifferenceKind::Symbol
    } else if is_reworded {
        DifferenceKind::Rewording
    } else {
        DifferenceKind::OtherObject
    }
}

fn poles(words: &[Word]) -> Poles {
    words.iter().map(|word| Meaning::of(word.key).poles).sum()
}

fn span(case: &Profile, field: Field, words: &[Word]) -> Option<Span> {
    let (first, last) = (words.first()?, words.last()?);
    let index = first.line as usize;
    let line = &field.lines(&case.text)[index];
    let text = &line[first.span.start as usize..last.span.end as usize];
    let start = line[..first.span.start as usize].chars().count();
    Some(Span { field, index, start, end: start + text.chars().count(), text: text.to_owned() })
}
