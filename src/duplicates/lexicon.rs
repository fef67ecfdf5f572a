//! What the general language says about a word. The lists hold nothing of any one product.

use std::{iter::Sum, sync::LazyLock};

use foldhash::HashMap;

use crate::text::{TermKey, entries, is_han, term_key};

const COMMON_WORDS: &str = include_str!("data/common_words.txt");
const IMPLIED_WORDS: &str = include_str!("data/implied_words.txt");
const FILLERS: &str = include_str!("data/fillers.txt");
const SYNONYMS: &str = include_str!("data/synonyms.txt");

static MEANINGS: LazyLock<HashMap<TermKey, Meaning>> = LazyLock::new(|| {
    let mut meanings = HashMap::<TermKey, Meaning>::default();
    let mut mark = |words, change: &dyn Fn(&mut Meaning)| {
        for word in entries(words) {
            change(meanings.entry(term_key(word)).or_default());
        }
    };
    mark(COMMON_WORDS, &|word| word.role = Some(Role::Common));
    mark(IMPLIED_WORDS, &|word| word.role = Some(Role::Implied));
    mark(include_str!("data/numbers.txt"), &|word| word.role = Some(Role::Number));
    mark(FILLERS, &|word| word.role = Some(Role::Filler));
    mark(include_str!("data/negations.txt"), &|word| word.role = Some(Role::Negation));
    mark(include_str!("data/failures.txt"), &|word| word.is_failure = true);
    for line in SYNONYMS.lines() {
        mark(line, &|word| word.same_as = entries(line).next().map(term_key));
    }
    let opposites = include_str!("data/opposites.txt").lines();
    for (pair, (one, other)) in opposites.filter_map(|line| line.split_once('/')).enumerate() {
        mark(one, &|word| word.poles.one |= 1 << pair);
        mark(other, &|word| word.poles.other |= 1 << pair);
    }
    meanings
});

/// By code point.
static CHARACTERS: LazyLock<Vec<Weight>> = LazyLock::new(|| {
    let mut weights = vec![Weight::Telling; 1 << 16];
    for (list, weight) in [
        (COMMON_WORDS, Weight::Common),
        (IMPLIED_WORDS, Weight::Optional),
        (FILLERS, Weight::Optional),
        (SYNONYMS, Weight::Optional),
    ] {
        for character in entries(list).flat_map(str::chars).filter(|&next| is_han(next)) {
            weights[character as usize] = weight;
        }
    }
    weights
});

/// How much a word says. Unsegmented, a Chinese character says as little as any listed word that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    /// Two cases may differ in it and still have the same words.
    Optional,
    Common,
    Telling,
}

impl Weight {
    pub fn of_han(character: char) -> Self {
        CHARACTERS[character as usize]
    }

    pub fn of_word(key: TermKey) -> Self {
        match Meaning::of(key) {
            Meaning { same_as: Some(_), .. }
            | Meaning { role: Some(Role::Implied | Role::Filler), .. } => Self::Optional,
            Meaning { role: Some(_), .. } => Self::Common,
            Meaning { role: None, .. } => Self::Telling,
        }
    }
}

/// What a word does in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Says what the case is about.
    Subject,
    /// An identifier, or a foreign word in Chinese text. It has no other wording.
    Name,
    Number,
    Symbol,
    Negation,
    /// Could stand in any case.
    Common,
    /// Could be left out, but not exchanged for another.
    Implied,
    /// Says no more than punctuation does.
    Filler,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meaning {
    pub role: Option<Role>,
    pub same_as: Option<TermKey>,
    pub is_failure: bool,
    pub poles: Poles,
}

impl Meaning {
    pub fn of(key: TermKey) -> Self {
        MEANINGS.get(&key).copied().unwrap_or_default()
    }
}

/// The sides that some words take, with a bit for each pair of opposites.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Poles {
    one: u128,
    other: u128,
}

impl Poles {
    pub fn and(self, that: Self) -> Self {
        Self { one: self.one | that.one, other: self.other | that.other }
    }

    /// A text that names both sides of a pair takes neither.
    pub fn oppose(self, that: Self) -> bool {
        let face = |a: Self, b: Self| a.one & !a.other & b.other & !b.one != 0;
        face(self, that) || face(that, self)
    }
}

impl Sum for Poles {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::and)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_names_both_sides_opposes_neither() {
        let [up, down] = ["升序", "descending"].map(|word| Meaning::of(term_key(word)).poles);
        assert!(up.oppose(down) && down.oppose(up));
        assert!(!up.and(down).oppose(down));
    }
}
