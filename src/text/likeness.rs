//! A quick likeness of two texts that needs no dictionary and no other text.

use xxhash_rust::xxh3::xxh3_64;

use super::{Folded, TokenKind, character_pairs, unsegmented};

/// Dice's coefficient of the words and pairs of Chinese characters, unless a text has none.
pub fn likeness<'a>(texts: [impl IntoIterator<Item = &'a str>; 2]) -> Option<f32> {
    let [a, b] = texts.map(|lines| {
        let mut pieces = Vec::new();
        for line in lines {
            unsegmented(&Folded::new(line), |token, kind| match character_pairs(token) {
                Some(pairs) => pieces.extend(pairs.map(|pair| xxh3_64(pair.as_bytes()))),
                None if kind == TokenKind::Symbol => {}
                None => pieces.push(xxh3_64(token.as_bytes())),
            });
        }
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    });
    let shared = a.iter().filter(|piece| b.binary_search(piece).is_ok()).count();
    (!a.is_empty() && !b.is_empty()).then(|| (2 * shared) as f32 / (a.len() + b.len()) as f32)
}
