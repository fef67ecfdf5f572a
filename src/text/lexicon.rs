//! The word lists and the segmenter that every project shares.

use std::sync::LazyLock;

use foldhash::HashSet;
use jieba_rs::Jieba;

use super::{Analyzer, Folded, tag};

pub(super) static JIEBA: LazyLock<Jieba> = LazyLock::new(|| {
    let mut jieba = Jieba::new();
    for (list, part_of_speech) in [(NOUNS, "n"), (VERBS, "v")] {
        for word in entries(list) {
            jieba.add_word(word, None, Some(part_of_speech));
        }
    }
    jieba
});

const NOUNS: &str = include_str!("data/nouns.txt");
const VERBS: &str = include_str!("data/verbs.txt");

pub(super) static TESTING_NOUNS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(NOUNS).collect());

/// Words that are verbs wherever they stand; tags are repaired around them.
pub(super) static SURE_VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| entries(VERBS).collect());

pub(super) static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("data/stop_words.txt")).collect());

/// Loads the dictionaries, so that the first request does not wait for them.
pub fn warm_up() {
    tag(&Analyzer::default().tokens(&Folded::new("<p>打开设置")));
}

/// The words of a data file: separated by white space, with `#` starting a comment line.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}
