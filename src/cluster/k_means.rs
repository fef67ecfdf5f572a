//! K-Means on cosines, the paper's second baseline. Cases never move once placed, so only the first
//! upload is iterated; later cases join the nearest centroid.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{
    Basis, ClusterId, Index, Placement, accumulator::Accumulator, centroids::Centroids,
    single_pass, vocabulary::Vocabulary,
};
use crate::{case::CaseNumber, text::Feature};

const MAX_ROUNDS: usize = 20;
/// First centres are drawn from about this many cases.
const SEED_SAMPLE: usize = 4000;
/// While there are fewer than `k` clusters, a case this like one of them still joins it.
const ALIKE: f32 = 0.5;

pub(super) fn place(index: &mut Index, waiting: &[CaseNumber], scratch: &mut Accumulator) {
    let by_size = (f64::from(index.words.cases()) / 2.0).sqrt().ceil() as usize;
    let k = index.settings.k.map_or(by_size, |k| k as usize);
    if index.cases() == 0 && waiting.len() > 1 {
        return place_together(index, waiting, k);
    }
    for &number in waiting {
        let nearest = single_pass::nearest(index, number, scratch);
        let choice = if index.clusters() < k {
            nearest.filter(|nearest| nearest.score >= ALIKE)
        } else {
            // A case that shares no word is equally far from all.
            let oldest = index.timeline.first().and_then(|&(_, first)| index.placement(first));
            nearest.or(oldest.map(|oldest| Placement::by_text(oldest.cluster, Basis::Nearest, 0.0)))
        };
        index.join_or_found(number, choice);
    }
}

fn place_together(index: &mut Index, waiting: &[CaseNumber], k: usize) {
    let bags: Vec<&[Feature]> = waiting.iter().map(|&number| &*index.entry(number).bag).collect();
    let words = &index.words;
    let mut centroids = first_centres(&bags, k, words);
    let mut nearest: Vec<(ClusterId, f32)> = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let assign = |scratch: &mut _, bag: &&[Feature]| {
            centroids.nearest(bag, words, scratch).unwrap_or((ClusterId(0), 0.0))
        };
        let next: Vec<_> = bags.par_iter().map_init(Accumulator::default, assign).collect();
        let before = std::mem::replace(&mut nearest, next);
        if before.iter().map(|(group, _)| group).eq(nearest.iter().map(|(group, _)| group)) {
            break;
        }
        centroids = Centroids::default();
        for (bag, &(group, _)) in bags.iter().zip(&nearest) {
            centroids.count(group, bag, 1, words);
        }
    }

    let mut ids = vec![None; k];
    for (&number, (group, cosine)) in waiting.iter().zip(nearest) {
        let cluster = *ids[group.index()].get_or_insert(index.next_cluster());
        index.settle(number, Placement::by_text(cluster, Basis::Grouped, cosine));
    }
}

/// K-Means++: each centre is drawn with a chance that grows with its distance from the earlier ones.
fn first_centres(bags: &[&[Feature]], k: usize, words: &Vocabulary) -> Centroids {
    let sample = bags.iter().step_by(bags.len().div_ceil(SEED_SAMPLE));
    let mut distances: Vec<_> = sample.map(|&bag| (bag, 1.0_f32)).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut centres = Centroids::default();
    for group in 0..k as u32 {
        let total: f32 = distances.iter().map(|(_, distance)| distance).sum();
        let mut left = random.random::<f32>() * total;
        let drawn = distances.iter().find(|(_, distance)| {
            left -= distance;
            left < 0.0
        });
        let Some(&(centre, _)) = drawn else { break };
        centres.count(ClusterId(group), centre, 1, words);
        for (bag, distance) in &mut distances {
            *distance = distance.min(1.0 - words.cosine(bag, centre)).max(0.0);
        }
    }
    centres
}
