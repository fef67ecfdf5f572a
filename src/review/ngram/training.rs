//! Trains several models of each label at once, each without one part of the examples. Their mean is
//! the model, and what each makes of the part that it did not see sets the label's threshold.

use std::cmp::Reverse;

use foldhash::HashMap;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{
    Feature, Ngrams, Vocabulary,
    features::{Gram, grams},
};
use crate::{
    review::{Example, Objective, objective::sigmoid},
    watcher::Watcher,
};

const PARTS: usize = 8;
const EPOCHS: usize = 6;
/// The first rate is this over the root of the number of examples, since many need smaller steps.
const RATE: f32 = 4.0;
/// Biases move more slowly, since every example moves them.
const BIAS_PACE: f32 = 0.1;
const PACE_PER_LEAN: f32 = 3.0;
const BALANCE: f32 = 0.25;
/// How gradually a sample counts for a threshold, as a share of the scores' deviation.
const SOFTNESS: f32 = 0.6;
/// The logit of a label that never varies.
const CERTAIN: f32 = 10.0;
const CUTS: usize = 100;
/// What counts as an embedding's length, so that epsilon is about the share that it is of BERT's.
const EMBEDDING_LENGTH: f32 = 40.0;
/// N-grams times labels.
const MAX_WEIGHTS: usize = 8_000_000;

/// A value for each part's model.
type Lanes = [f32; PARTS];

/// Gives nothing if `watcher` stops it.
pub fn train(
    examples: &[Example],
    objective: Objective,
    seed: u64,
    watcher: Watcher,
) -> Option<Ngrams> {
    let labels = examples[0].targets.len();
    let all: Vec<_> = examples.iter().map(|example| grams(&example.text).1).collect();
    let vocabulary = vocabulary(&all, MAX_WEIGHTS / labels);
    let embedded: Vec<_> = all.into_iter().map(|grams| vocabulary.embed(&grams)).collect();
    let mut model = Ngrams {
        biases: Vec::new(),
        weights: vec![0.0; labels * vocabulary.rarities.len()],
        vocabulary,
    };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for label in 0..labels {
        if examples.iter().all(|example| example.targets[label] == examples[0].targets[label]) {
            model.biases.push(if examples[0].targets[label] { CERTAIN } else { -CERTAIN });
            continue;
        }
        let mut samples: Vec<_> = embedded
            .iter()
            .zip(examples)
            .map(|(features, example)| Sample { features, target: example.targets[label], part: 0 })
            .collect();
        samples.shuffle(&mut random);
        samples.sort_by_key(|sample| sample.target);
        samples.iter_mut().zip((0..PARTS).cycle()).for_each(|(sample, part)| sample.part = part);

        let mut learner = Learner::new(&samples, model.vocabulary.rarities.len());
        for epoch in 0..EPOCHS {
            watcher((label * EPOCHS + epoch) as f32 / (labels * EPOCHS) as f32).continue_value()?;
            samples.shuffle(&mut random);
            let rate = RATE / (samples.len() as f32).sqrt() * (1.0 - epoch as f32 / EPOCHS as f32);
            for sample in &samples {
                learner.learn(sample, objective, rate);
            }
        }
        let unseen = samples
            .iter()
            .map(|sample| (learner.respond(sample.features).0[sample.part], sample.target));
        model.biases.push(mean(learner.bias) - threshold(&unseen.collect::<Vec<_>>()));
        for (weight, [learnt, _]) in
            model.weights.iter_mut().skip(label).step_by(labels).zip(learner.rows)
        {
            *weight = mean(learnt);
        }
    }
    Some(model)
}

/// The `limit` n-grams that most texts have.
fn vocabulary(texts: &[Vec<Gram>], limit: usize) -> Vocabulary {
    let mut counts = HashMap::<u64, (usize, usize)>::default();
    for (text, grams) in texts.iter().enumerate() {
        for gram in grams {
            let (count, last) = counts.entry(gram.key).or_insert((1, text));
            *count += usize::from(std::mem::replace(last, text) != text);
        }
    }
    let mut ranked: Vec<_> =
        counts.into_iter().map(|(key, (count, _))| (Reverse(count), key)).collect();
    ranked.sort_unstable();
    ranked.truncate(limit);
    let rarity =
        |&(Reverse(count), _): &_| 1.0 + ((1 + texts.len()) as f32 / (1 + count) as f32).ln();
    Vocabulary {
        ids: ranked.iter().map(|&(_, key)| key).zip(0..).collect(),
        rarities: ranked.iter().map(rarity).collect(),
    }
}

struct Sample<'a> {
    features: &'a [Feature],
    target: bool,
    part: usize,
}

struct Learner {
    /// For each n-gram, its weights and how quickly they move.
    rows: Vec<[Lanes; 2]>,
    bias: Lanes,
    /// What a positive counts for, so that a rare label is not learnt much more slowly.
    balance: f32,
}

impl Learner {
    /// As in naive Bayes, an n-gram that leans to one side is trusted sooner.
    fn new(samples: &[Sample], grams: usize) -> Self {
        let (mut rows, mut totals) = (vec![[[0.0; PARTS]; 2]; grams], [[0.0; PARTS]; 2]);
        for sample in samples {
            let (side, seen) = (usize::from(sample.target), sample.seen_by());
            for feature in sample.features {
                add(&mut rows[feature.id as usize][side], seen, 1.0);
            }
            add(&mut totals[side], seen, 1.0);
        }
        let share =
            lanes(|part| (totals[1][part] + 1.0) / (totals[0][part] + totals[1][part] + 2.0));
        for row in &mut rows {
            let lean = |part: usize| {
                ((row[1][part] / share[part] + 1.0) / (row[0][part] / (1.0 - share[part]) + 1.0))
                    .ln()
                    .abs()
            };
            *row = [[0.0; PARTS], lanes(|part| 1.0 + PACE_PER_LEAN * lean(part))];
        }
        Self { rows, bias: [0.0; PARTS], balance: ((1.0 - share[0]) / share[0]).powf(BALANCE) }
    }

    /// The logits, and the length of the weights behind each.
    fn respond(&self, features: &[Feature]) -> (Lanes, Lanes) {
        let (mut logits, mut squares) = (self.bias, [0.0; PARTS]);
        for feature in features {
            let weights = self.rows[feature.id as usize][0];
            add(&mut logits, weights, feature.value);
            add(&mut squares, weights.map(|weight| weight * weight), 1.0);
        }
        (logits, squares.map(f32::sqrt))
    }

    /// For a linear model the worst perturbation needs no search: it runs along the weights, towards the other answer.
    fn learn(&mut self, sample: &Sample, objective: Objective, rate: f32) {
        let ((logits, lengths), seen) = (self.respond(sample.features), sample.seen_by());
        let shift = lanes(|part| -logits[part].signum() * objective.epsilon / EMBEDDING_LENGTH);
        let swing = lanes(|part| {
            objective.adversarial
                * (sigmoid(logits[part] + shift[part] * lengths[part]) - sigmoid(logits[part]))
        });
        let weight = if sample.target { self.balance } else { 1.0 };
        let along_text = lanes(|part| {
            -rate
                * seen[part]
                * (weight * objective.slope(logits[part], sample.target) + swing[part])
        });
        let along_weights = lanes(|part| {
            -rate * seen[part] * swing[part] * shift[part] / lengths[part].max(f32::EPSILON)
        });
        for feature in sample.features {
            let [weights, paces] = &mut self.rows[feature.id as usize];
            *weights = lanes(|part| {
                weights[part]
                    + paces[part] * along_text[part] * feature.value
                    + along_weights[part] * weights[part]
            });
        }
        add(&mut self.bias, along_text, BIAS_PACE);
    }
}

impl Sample<'_> {
    fn seen_by(&self) -> Lanes {
        lanes(|part| f32::from(part != self.part))
    }
}

/// The cut with the best F1, where each sample counts gradually so that no single one decides.
/// Where the two sides lie apart, it is midway between them.
fn threshold(scored: &[(f32, bool)]) -> f32 {
    let (low, high) = scored
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), &(score, _)| (low.min(score), high.max(score)));
    let centre = scored.iter().map(|it| it.0).sum::<f32>() / scored.len() as f32;
    let spread =
        (scored.iter().map(|it| (it.0 - centre).powi(2)).sum::<f32>() / scored.len() as f32).sqrt();
    let (softness, positives) =
        ((SOFTNESS * spread).max(f32::EPSILON), scored.iter().filter(|it| it.1).count() as f32);
    let f1 = |cut: f32| {
        let (mut hits, mut said) = (0.0, 0.0);
        for &(score, target) in scored {
            let belief = (0.5 + (score - cut) / softness).clamp(0.0, 1.0);
            (hits, said) = (hits + belief * f32::from(target), said + belief);
        }
        hits / (said + positives)
    };
    let cuts = (0..=CUTS).map(|step| low + (high - low) * step as f32 / CUTS as f32);
    let tried: Vec<_> = cuts.map(|cut| (f1(cut), cut)).collect();
    let best = tried.iter().fold(0.0, |best, it| it.0.max(best));
    let equals: Vec<_> = tried.iter().filter(|it| it.0 >= best - 1e-6).map(|it| it.1).collect();
    equals[equals.len() / 2]
}

fn lanes(value: impl FnMut(usize) -> f32) -> Lanes {
    std::array::from_fn(value)
}

fn add(sums: &mut Lanes, values: Lanes, factor: f32) {
    *sums = lanes(|part| sums[part] + factor * values[part]);
}

fn mean(values: Lanes) -> f32 {
    values.iter().sum::<f32>() / PARTS as f32
}
