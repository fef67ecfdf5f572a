//! Texts as the pieces that a model knows, and those pieces as words.

use std::ops::Range;

use tokenizers::{PostProcessor, Result, TruncationDirection};

/// Far more than a token takes on average. Bounds the work spent on text that will be cut anyway.
const BYTES_PER_TOKEN: usize = 64;
/// From here up, Unicode's scripts are mostly written without spaces.
const FIRST_CJK: char = '\u{2E80}';

pub struct Tokenizer {
    pieces: tokenizers::Tokenizer,
    /// How many tokens, such as `[CLS]`, are put around every text.
    markers: usize,
}

impl Tokenizer {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut pieces = tokenizers::Tokenizer::from_bytes(bytes)?;
        pieces.with_padding(None).with_truncation(None)?;
        // A comment that says `[SEP]` is only text.
        pieces.set_encode_special_tokens(true);
        match pieces.get_post_processor().map_or(0, |processor| processor.added_tokens(false)) {
            0 => Err("it puts no markers around a text".into()),
            markers => Ok(Self { pieces, markers }),
        }
    }

    pub fn split(&self, text: &str, max_tokens: usize) -> Result<Tokens> {
        let text = &text[..text.floor_char_boundary(max_tokens.saturating_mul(BYTES_PER_TOKEN))];
        let mut encoding = self.pieces.encode(text, false)?;
        encoding.truncate(max_tokens.saturating_sub(self.markers), 0, TruncationDirection::Right);
        encoding.take_overflowing();
        let encoding = self.pieces.post_process(encoding, None, true)?;
        Ok(Tokens { ids: encoding.get_ids().to_vec(), words: words(text, encoding.get_offsets()) })
    }
}

pub struct Tokens {
    /// Never empty, since it includes the markers.
    pub ids: Vec<u32>,
    pub words: Vec<Word>,
}

pub struct Word {
    pub bytes: Range<usize>,
    pub tokens: Range<usize>,
}

/// Some tokenizers call everything between two spaces a word, even a Chinese sentence. So pieces
/// are joined here, where they overlap or split a run of letters in a script that has spaces.
fn words(text: &str, offsets: &[(usize, usize)]) -> Vec<Word> {
    let is_letter = |c: char| c.is_alphanumeric() && c < FIRST_CJK;
    let splits_letters = |at| text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter);

    let mut words: Vec<Word> = Vec::new();
    for (token, &(start, end)) in offsets.iter().enumerate() {
        let piece = text.get(start..end).unwrap_or_default().trim_start();
        if piece.is_empty() {
            continue;
        }
        let start = end - piece.len();
        match words.last_mut() {
            Some(word) if start < word.bytes.end || splits_letters(start) => {
                word.bytes.end = word.bytes.end.max(end);
                word.tokens.end = token + 1;
            }
            _ => words.push(Word { bytes: start..end, tokens: token..token + 1 }),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_words_but_not_into_sentences() {
        let text = "unsafe code, 为什么改";
        // A marker, un, safe, " code", a comma, a word's opening sign, 为什么, 改 and a marker.
        let offsets =
            [(0, 0), (0, 2), (2, 6), (6, 11), (11, 12), (13, 16), (13, 22), (22, 25), (0, 0)];
        let found: Vec<_> = words(text, &offsets)
            .into_iter()
            .map(|word| (&text[word.bytes], word.tokens))
            .collect();
        assert_eq!(
            found,
            [("unsafe", 1..3), ("code", 3..4), (",", 4..5), ("为什么", 5..7), ("改", 7..8)]
        );
    }
}
