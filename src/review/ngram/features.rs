//! A text as n-grams of words and of characters.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::text::{Analyzer, Folded, TokenKind, is_han};

const CHARACTER_GRAMS: Range<usize> = 3..6;
/// Longer words are identifiers, paths and hashes.
const MAX_SPELT_BYTES: usize = 24;

/// These keys are stored: the bytes that are hashed must never change.
#[derive(Clone, Copy)]
enum Kind {
    Spelling = 1,
    Opening,
    InQuestion,
    Shouted,
    Length,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gram {
    /// Its lowest bit says whether it is of characters.
    pub key: u64,
    /// The word at which it ends.
    pub word: usize,
}

pub(super) fn is_of_characters(key: u64) -> bool {
    key & 1 == 1
}

/// The bytes of each word, and the n-grams.
pub(super) fn grams(text: &str) -> (Vec<Range<usize>>, Vec<Gram>) {
    let folded = Folded::new(text);
    let tokens = Analyzer::default().tokens(&folded);
    let mut grams = Vec::with_capacity(12 * tokens.len());
    let (mut word, mut padded) = (0, String::new());
    for sentence in
        tokens.split_inclusive(|token| matches!(token.folded, "." | "?" | "!" | "。" | ";"))
    {
        let is_question = sentence.last().is_some_and(|last| last.folded == "?");
        let mut before = Kind::Opening as u64;
        for (place, token) in sentence.iter().enumerate() {
            let bytes =
                if token.kind == TokenKind::Number { b"0" } else { token.folded.as_bytes() };
            let after = |seed: u64| xxh3_64_with_seed(bytes, seed);
            let (own, written) = (xxh3_64(bytes), &text[token.span.clone()]);
            let is_shouted =
                written.len() > 2 && written.bytes().all(|byte| byte.is_ascii_uppercase());
            let keys = [
                Some(own),
                Some(after(before)),
                (is_question && place < 3).then(|| after(before ^ Kind::InQuestion as u64)),
                is_shouted.then_some(xxh3_64(&[Kind::Shouted as u8])),
                (word > 3 && usize::is_power_of_two(word))
                    .then(|| xxh3_64(&[Kind::Length as u8, word.ilog2() as u8])),
            ];
            grams.extend(keys.into_iter().flatten().map(|key| Gram { key: key & !1, word }));

            let mut spelt = |part: &[u8]| {
                grams.push(Gram { key: xxh3_64_with_seed(part, Kind::Spelling as u64) | 1, word });
            };
            if token.folded.starts_with(is_han) {
                bytes.chunks(3).for_each(spelt);
            } else if token.kind != TokenKind::Number && bytes.len() <= MAX_SPELT_BYTES {
                padded.clear();
                padded.extend([" ", token.folded, " "]);
                CHARACTER_GRAMS
                    .flat_map(|length| padded.as_bytes().windows(length))
                    .for_each(&mut spelt);
            }
            (before, word) = (own, word + 1);
        }
    }
    (tokens.into_iter().map(|token| token.span).collect(), grams)
}
