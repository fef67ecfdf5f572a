//! Parts of speech, with the paper's repair around verbs that are sure.
//!
//! The dictionary gives a word one tag whatever its context. In a test step, though, words pair up
//! as verb + noun, noun + noun or noun + verb, so a verb that follows a verb is its object.

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Token, TokenKind,
    fold::is_han,
    lexicon::{JIEBA, SURE_VERBS, TESTING_NOUNS},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartOfSpeech {
    Noun,
    Verb,
    Other,
}

use PartOfSpeech::{Noun, Other, Verb};

/// The part of speech of each token. Punctuation ends a clause, and no repair reaches across it.
pub fn tag(tokens: &[Token]) -> Vec<PartOfSpeech> {
    let mut follows_sure_verb = false;
    let repaired = tokens.iter().map(|token| {
        let is_sure = SURE_VERBS.contains(token.folded);
        let is_object = std::mem::replace(&mut follows_sure_verb, is_sure) && !is_sure;
        match dictionary_tag(token) {
            Verb if is_object => Noun,
            tag => tag,
        }
    });
    repaired.collect()
}

fn dictionary_tag(token: &Token) -> PartOfSpeech {
    match token.kind {
        TokenKind::Term => Noun,
        TokenKind::Word => part_of_speech(token.folded),
        TokenKind::StopWord | TokenKind::Number | TokenKind::Symbol => Other,
    }
}

/// A folded word's part of speech out of context.
pub fn part_of_speech(word: &str) -> PartOfSpeech {
    if SURE_VERBS.contains(word) {
        return Verb;
    }
    // Foreign words and words that the dictionary lacks are nearly always names of things.
    if TESTING_NOUNS.contains(word) || !word.starts_with(is_han) || !JIEBA.has_word(word) {
        return Noun;
    }
    match JIEBA.tag(word, false).last().map(|tagged| tagged.tag) {
        Some(tag) if tag.starts_with('n') => Noun,
        Some(tag) if tag.starts_with('v') => Verb,
        _ => Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Analyzer, Folded};

    fn tags(text: &str) -> Vec<PartOfSpeech> {
        tag(&Analyzer::default().tokens(&Folded::new(text)))
    }

    #[test]
    fn the_papers_example_has_a_noun_and_then_a_verb() {
        // 进入 | 设置 | , | 设置 | 页面 | 中 | 的 | 个人信息
        let expected = [Verb, Noun, Other, Verb, Noun, Other, Other, Noun];
        assert_eq!(tags("进入设置,设置页面中的个人信息"), expected);
    }

    #[test]
    fn testing_words_outrank_the_general_dictionary() {
        assert_eq!(tags("长按相机"), [Verb, Noun]);
        assert_eq!(tags("点击打开WiFi"), [Verb, Verb, Noun]);
    }
}
