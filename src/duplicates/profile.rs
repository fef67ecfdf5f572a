//! One case, read once so that it can be compared many times.

use xxhash_rust::xxh3::Xxh3Default;

use super::{
    lexicon::{Meaning, Poles, Role},
    words::{self, Field, Line, Word},
};
use crate::{
    case::Text,
    text::{Analyzer, TermKey, character_pairs, is_han, term_key},
};

/// A case made ready for [`compare`](super::compare) and [`judge`](super::judge).
#[derive(Clone, Debug)]
pub struct Profile {
    pub(super) text: Text,
    passages: [Passage; 4],
    /// Ordered by key.
    pub(super) terms: Vec<Term>,
}

/// What one field says.
#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    /// Without the fillers.
    pub words: Vec<Word>,
    /// Every two neighbouring words, fillers included. Sorted and distinct.
    pub phrases: Vec<u64>,
    /// Stays the same when white space makes the segmenter cut Chinese elsewhere.
    pub fingerprint: u64,
    pub poles: Poles,
    pub tells_of_failure: bool,
}

/// Something that a case mentions, and how.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub key: TermKey,
    /// A bit for each field that has it.
    fields: u8,
    /// A number, name or symbol.
    pub is_value: bool,
    pub is_denied: bool,
}

impl Term {
    pub fn is_in(self, field: Field) -> bool {
        self.fields & (1 << field as u8) != 0
    }
}

impl Profile {
    pub fn new(text: &Text, analyzer: &Analyzer) -> Self {
        let in_chinese = text.parts().any(|part| part.contains(is_han));
        let mut terms = Vec::new();
        let passages = Field::ALL.map(|field| {
            let mut reader = Reader::new(field, &mut terms);
            for (text, index) in field.lines(text).iter().zip(0..) {
                let line = Line { text, index, in_chinese };
                words::read(&line, analyzer, |word, folded| reader.push(word, folded));
                reader.is_denying = false;
            }
            reader.finish()
        });
        terms.sort_unstable_by_key(|term| term.key);
        terms.dedup_by(|repeat, first| {
            let is_repeat = repeat.key == first.key;
            if is_repeat {
                first.fields |= repeat.fields;
                first.is_value |= repeat.is_value;
                first.is_denied |= repeat.is_denied;
            }
            is_repeat
        });
        Self { text: text.clone(), passages, terms }
    }

    pub(super) fn passage(&self, field: Field) -> &Passage {
        &self.passages[field as usize]
    }

    pub(super) fn term(&self, key: TermKey) -> Option<Term> {
        self.terms.binary_search_by_key(&key, |term| term.key).ok().map(|at| self.terms[at])
    }

    pub(super) fn has(&self, field: Field) -> bool {
        !self.passage(field).words.is_empty()
    }

    /// Whether it has steps or expected results.
    pub(super) fn has_body(&self) -> bool {
        self.has(Field::Steps) || self.has(Field::Expected)
    }

    pub(super) fn is_bare_title(&self) -> bool {
        !self.has_body() && !self.has(Field::Precondition)
    }
}

/// Gathers one field's passage, and adds to the case's terms.
struct Reader<'a> {
    field: Field,
    terms: &'a mut Vec<Term>,
    passage: Passage,
    fingerprint: Xxh3Default,
    previous: TermKey,
    /// A negation reaches the next subject, unless punctuation comes first.
    is_denying: bool,
}

impl<'a> Reader<'a> {
    fn new(field: Field, terms: &'a mut Vec<Term>) -> Self {
        let (passage, fingerprint) = (Passage::default(), Xxh3Default::new());
        Self { field, terms, passage, fingerprint, previous: 0, is_denying: false }
    }

    fn push(&mut self, word: Word, folded: &str) {
        let is_chinese = folded.chars().all(is_han);
        let spelling = word.spelling.to_le_bytes();
        self.fingerprint.update(if is_chinese { folded.as_bytes() } else { &spelling });
        self.passage.phrases.push(self.previous.rotate_left(1) ^ word.key);
        self.previous = word.key;

        let meaning = Meaning::of(word.key);
        if !self.is_denying {
            self.passage.poles = self.passage.poles.and(meaning.poles);
            self.passage.tells_of_failure |= meaning.is_failure;
        }
        match word.role {
            // Pairs of characters survive another segmentation.
            Role::Subject if let Some(pairs) = character_pairs(folded) => {
                for pair in pairs {
                    self.push_term(term_key(pair), false);
                }
            }
            Role::Subject => self.push_term(word.key, false),
            Role::Name | Role::Number | Role::Symbol => self.push_term(word.spelling, true),
            Role::Negation | Role::Common | Role::Implied | Role::Filler => {}
        }
        self.is_denying = match word.role {
            Role::Negation => true,
            Role::Common | Role::Implied | Role::Filler => {
                self.is_denying && folded.contains(char::is_alphabetic)
            }
            Role::Subject | Role::Name | Role::Number | Role::Symbol => false,
        };
        if word.role != Role::Filler {
            self.passage.words.push(word);
        }
    }

    fn push_term(&mut self, key: TermKey, is_value: bool) {
        let fields = 1 << self.field as u8;
        self.terms.push(Term { key, fields, is_value, is_denied: self.is_denying });
    }

    fn finish(mut self) -> Passage {
        self.passage.phrases.sort_unstable();
        self.passage.phrases.dedup();
        Passage { fingerprint: self.fingerprint.digest(), ..self.passage }
    }
}
