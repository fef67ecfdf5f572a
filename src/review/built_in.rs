//! The model that needs no training by its user. It learns from its examples when it is first used,
//! always to the same result.

use std::{
    ops::ControlFlow,
    sync::{Arc, LazyLock},
};

use super::{Example, Model, Objective, model::Encoder, ngram, prose::prose};

pub const BUILT_IN_NAME: &str = "built-in";

/// An example names each by its first letter.
const LABELS: [&str; 4] = ["negative", "question", "evaluation", "suggestion"];
/// For `negative`. The examples are rude far more often than reviewers are, and a false alarm grades a
/// calm comment as poor.
const BENEFIT_OF_THE_DOUBT: f32 = 0.3;
const EXAMPLES: [&str; 6] = [
    include_str!("data/chinese.tsv"),
    include_str!("data/english_inline.tsv"),
    include_str!("data/english_long.tsv"),
    include_str!("data/english_systems.tsv"),
    include_str!("data/english_tone.tsv"),
    include_str!("data/short.tsv"),
];

pub static BUILT_IN: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let lines =
        EXAMPLES.iter().flat_map(|file| file.lines()).filter_map(|line| line.split_once('\t'));
    let example = |(letters, text): (&str, _)| Example {
        text: prose(text).into(),
        targets: LABELS.map(|label| letters.contains(&label[..1])).into(),
    };
    let examples: Vec<_> = lines.map(example).collect();
    let mut ngrams =
        ngram::train(&examples, Objective::default(), 0, &|_| ControlFlow::Continue(()))
            .expect("nothing stops it");
    ngrams.raise_threshold(0, BENEFIT_OF_THE_DOUBT);
    Arc::new(Model { labels: LABELS.map(String::from).into(), encoder: Encoder::Ngrams(ngrams) })
});
