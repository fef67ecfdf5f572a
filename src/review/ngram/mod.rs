//! The fast encoder: a linear model for each label, on the TF-IDF of word and character n-grams.

mod features;
mod training;

use foldhash::HashMap;

use self::features::{Gram, grams, is_of_characters};
pub use self::training::train;
use super::Reading;

#[derive(Clone, Debug, PartialEq)]
pub struct Ngrams {
    vocabulary: Vocabulary,
    biases: Vec<f32>,
    /// N-gram by n-gram, a weight for each label.
    weights: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Vocabulary {
    ids: HashMap<u64, u32>,
    /// By id.
    rarities: Vec<f32>,
}

/// A known n-gram of a text, with the word at which it first ends.
#[derive(Clone, Copy, Debug)]
struct Feature {
    id: u32,
    word: u32,
    value: f32,
}

impl Vocabulary {
    /// The words and the characters each get a length of 1.
    fn embed(&self, grams: &[Gram]) -> Vec<Feature> {
        let known = grams.iter().filter_map(|gram| {
            Some((is_of_characters(gram.key), *self.ids.get(&gram.key)?, gram.word as u32))
        });
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        let mut features = Vec::with_capacity(known.len());
        for half in known.chunk_by(|a, b| a.0 == b.0) {
            let start = features.len();
            features.extend(half.chunk_by(|a, b| a.1 == b.1).map(|repeats| {
                let (_, id, word) = repeats[0];
                Feature {
                    id,
                    word,
                    value: (repeats.len() as f32).sqrt() * self.rarities[id as usize],
                }
            }));
            let length =
                features[start..].iter().map(|feature| feature.value.powi(2)).sum::<f32>().sqrt();
            features[start..].iter_mut().for_each(|feature| feature.value /= length);
        }
        features
    }
}

impl Ngrams {
    pub fn raise_threshold(&mut self, label: usize, by: f32) {
        self.biases[label] -= by;
    }

    pub fn read(&self, text: &str) -> Reading {
        let ((words, grams), labels) = (grams(text), self.biases.len());
        let (mut logits, mut shares) = (self.biases.clone(), vec![0.0; words.len() * labels]);
        for Feature { id, word, value } in self.vocabulary.embed(&grams) {
            for (label, weight) in self.weights[id as usize * labels..][..labels].iter().enumerate()
            {
                logits[label] += value * weight;
                shares[word as usize * labels + label] += value * weight;
            }
        }
        Reading { logits, words, shares }
    }

    /// The biases, and then each n-gram's key, rarity and weights, all little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut keys: Vec<_> =
            self.vocabulary.ids.iter().map(|(&key, &id)| (id as usize, key)).collect();
        keys.sort_unstable();
        let mut bytes: Vec<_> = self.biases.iter().flat_map(|bias| bias.to_le_bytes()).collect();
        for ((id, key), weights) in keys.into_iter().zip(self.weights.chunks(self.biases.len())) {
            bytes.extend(key.to_le_bytes());
            bytes.extend(
                [&self.vocabulary.rarities[id]]
                    .into_iter()
                    .chain(weights)
                    .flat_map(|number| number.to_le_bytes()),
            );
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8], labels: usize) -> Option<Self> {
        fn numbers(bytes: &[u8]) -> impl Iterator<Item = f32> {
            bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number))
        }
        let (biases, rows) = bytes.split_at_checked(4 * labels)?;
        let mut model = Self {
            vocabulary: Vocabulary::default(),
            biases: numbers(biases).collect(),
            weights: Vec::new(),
        };
        for (row, id) in rows.chunks(12 + 4 * labels).zip(0..) {
            let (key, rest) = row.split_first_chunk()?;
            let mut rest = numbers(rest);
            model.vocabulary.ids.insert(u64::from_le_bytes(*key), id);
            model.vocabulary.rarities.push(rest.next()?);
            model.weights.extend(rest);
        }
        (model.weights.len() == labels * model.vocabulary.rarities.len()).then_some(model)
    }
}
