//! A text in a few hundred bits: enough to rule out nearly every pair without reading either case.
//!
//! It is made without the segmenter, at a twentieth of the cost of a [`Profile`](super::Profile).

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    lexicon::Weight,
    outline::Outline,
    words::{Field, PUNCTUATION, is_foreign_name},
};
use crate::{
    case::Text,
    text::{Folded, TokenKind, is_han, term_key, unsegmented},
};

/// A title says what it is about long before this many.
const MAX_TOPICS: usize = 32;
/// About what stays in the processor's cache.
const MAX_KNOWN_LINES: usize = 4096;

/// Equal for texts that are the same character for character. It is stored, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextHash(pub u64);

impl TextHash {
    pub fn of(text: &Text) -> Self {
        let chain = |hash, part: &str| xxh3_64_with_seed(part.as_bytes(), hash);
        Self(text.parts().fold(text.steps.len() as u64, chain))
    }
}

/// Orders texts by how much they say: by the fields that they fill, and then by their length in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fullness {
    fields: u8,
    units: u32,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub(super) hash: TextHash,
    pub(super) fullness: Fullness,
    pub(super) traits: Traits,
    /// The title's words and pairs of characters, of which a duplicate in other words has some.
    /// Its numbers and names take their place as one, since a duplicate has all of those.
    pub(super) topics: Vec<u32>,
}

/// What is kept of a signature to find its text again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    /// Equal for texts with the same words, and for few others.
    pub words: u32,
    /// The same for the title alone.
    pub title_words: u32,
    pub shape: Shape,
    pub outline: Outline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    BareTitle,
    /// A precondition, but no steps or expected results.
    Bodiless,
    WithBody,
}

/// Lines that were read before, by whether their case is in Chinese and by their field. Steps repeat
/// from case to case.
#[derive(Default)]
pub(super) struct KnownLines<'a>(HashMap<(bool, u8, &'a str), Scan>);

impl Signature {
    pub fn new(text: &Text) -> Self {
        Self::with(text, &mut KnownLines::default())
    }

    pub(super) fn with<'a>(text: &'a Text, known: &mut KnownLines<'a>) -> Self {
        let in_chinese = text.parts().any(|part| part.contains(is_han));
        let Scan { mut outline, mut topics, words, units, .. } =
            Scan::of(&text.title, Field::Title, in_chinese);
        let title = (words.0, units);
        if known.0.len() > MAX_KNOWN_LINES {
            known.0.clear();
        }
        let [precondition, steps, expected] = [Field::Precondition, Field::Steps, Field::Expected]
            .map(|field| {
                field.lines(text).iter().filter(|line| !line.is_empty()).fold(
                    (0, 0),
                    |(words, units), line| {
                        let scan = known
                            .0
                            .entry((in_chinese, field as u8, line))
                            .or_insert_with(|| Scan::of(line, field, in_chinese));
                        outline.merge(&scan.outline);
                        (scan.words.after(words), units + scan.units)
                    },
                )
            });
        if let Some(values) = outline.title_values() {
            topics = vec![mix(0, values) as u32];
        }
        topics.sort_unstable();
        topics.dedup();
        let fields = [title, precondition, steps, expected];
        let shape = match (precondition.1, steps.1 + expected.1) {
            (0, 0) => Shape::BareTitle,
            (_, 0) => Shape::Bodiless,
            _ => Shape::WithBody,
        };
        let words = fields.iter().fold(0, |hash, field| mix(hash, field.0)) as u32;
        Self {
            hash: TextHash::of(text),
            fullness: Fullness {
                fields: fields.iter().filter(|field| field.1 > 0).count() as u8,
                units: fields.iter().map(|field| field.1).sum(),
            },
            traits: Traits { words, title_words: mix(0, title.0) as u32, shape, outline },
            topics,
        }
    }
}

/// A polynomial hash with its multiplier, so that where lines break makes no difference.
#[derive(Clone, Copy)]
struct Sequence(u64, u64);

impl Sequence {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    fn push(&mut self, key: u64) {
        *self = Self(Self(key, Self::BASE).after(self.0), self.1.wrapping_mul(Self::BASE));
    }

    /// The hash of this following the sequence with the hash `before`.
    fn after(self, before: u64) -> u64 {
        before.wrapping_mul(self.1).wrapping_add(self.0)
    }
}

/// One line, read unit by unit. A unit is a Chinese character, or any other token.
struct Scan {
    field: Field,
    in_chinese: bool,
    outline: Outline,
    topics: Vec<u32>,
    words: Sequence,
    units: u32,
    /// The last units, nearest first.
    behind: [u64; 2],
}

impl Scan {
    fn of(line: &str, field: Field, in_chinese: bool) -> Self {
        let topics = Vec::with_capacity(if field == Field::Title { MAX_TOPICS } else { 0 });
        let mut scan = Self {
            field,
            in_chinese,
            outline: Outline::default(),
            topics,
            words: Sequence(0, 1),
            units: 0,
            behind: [0; 2],
        };
        unsegmented(&Folded::new(line), |token, kind| scan.token(token, kind));
        scan
    }

    fn token(&mut self, token: &str, kind: TokenKind) {
        match kind {
            TokenKind::Symbol if PUNCTUATION.contains(token) => {}
            TokenKind::Symbol => self.unit(xxh3_64(token.as_bytes()), Weight::Common, false),
            TokenKind::Number => self.value(token),
            _ if token.starts_with(is_han) => self.chinese(token),
            _ if is_foreign_name(token, self.in_chinese) => self.value(token),
            _ => {
                let key = term_key(token);
                let weight = Weight::of_word(key);
                self.unit(key, weight, false);
                if weight == Weight::Telling {
                    self.topic(key);
                }
            }
        }
    }

    fn chinese(&mut self, run: &str) {
        let mut before = None;
        for character in run.chars() {
            let (key, weight) = (mix(0, character.into()), Weight::of_han(character));
            self.unit(key, weight, true);
            if let Some((first, first_weight)) = before.replace((key, weight))
                && (weight == Weight::Telling || first_weight == Weight::Telling)
            {
                self.topic(mix(first, key));
            }
        }
    }

    fn value(&mut self, token: &str) {
        let key = xxh3_64(token.as_bytes());
        self.unit(key, Weight::Telling, false);
        self.outline.add_value(self.field, key);
    }

    /// Two words make a phrase, and so do three Chinese characters.
    fn unit(&mut self, key: u64, weight: Weight, is_character: bool) {
        self.units += 1;
        if weight != Weight::Optional {
            self.words.push(key);
        }
        if weight == Weight::Telling {
            self.outline.add_term(self.field, key);
        }
        let [last, earlier] = self.behind;
        let phrase = mix(mix(last, key), if is_character { earlier } else { 0 });
        self.outline.add_phrase(self.field, phrase);
        self.behind = [key, last];
    }

    fn topic(&mut self, key: u64) {
        if self.field == Field::Title && self.topics.len() < MAX_TOPICS {
            self.topics.push(key as u32);
        }
    }
}

/// A hash of `value` after `hash`, by one wide multiplication.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    let product =
        u128::from(hash.rotate_left(23) ^ value ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
