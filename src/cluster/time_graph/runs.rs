//! Cuts an upload's timeline into runs of cases on one topic.
//!
//! A run with link weight `w` inside it, where chance would give `e`, is worth `w · ln(w/e)`. That
//! favours no particular length. Each cut has a price, and dynamic programming finds the best cuts.

use std::ops::Range;

use rayon::prelude::*;

use super::{neighbours::Neighbours, rhythm::Rhythm};

/// The price of a cut where topics always last; it falls quickly where they do not.
const CUT_PRICE: f32 = 1.5;
/// Longer topics are cut anyway and merged again later, as are the cuts between tasks.
const LONGEST_RUN: Range<f32> = 16.0..176.0;
const CASES_PER_TASK: usize = 4096;

/// Each case's run, counted from 0. Without runs in the order, each case is its own.
pub(super) fn cut(neighbours: &Neighbours, rhythm: &Rhythm) -> Vec<u32> {
    let cases = neighbours.cases();
    if !rhythm.has_runs() {
        return (0..cases as u32).collect();
    }
    let tasks = (0..cases).into_par_iter().step_by(CASES_PER_TASK);
    let lengths = tasks.flat_map_iter(|start| {
        run_lengths(neighbours, rhythm, start..cases.min(start + CASES_PER_TASK))
    });
    let lengths: Vec<usize> = lengths.collect();
    lengths
        .into_iter()
        .zip(0..)
        .flat_map(|(length, run)| std::iter::repeat_n(run, length))
        .collect()
}

fn run_lengths(neighbours: &Neighbours, rhythm: &Rhythm, cases: Range<usize>) -> Vec<usize> {
    let lasting = rhythm.long_range();
    let longest = (LONGEST_RUN.start + (LONGEST_RUN.end - LONGEST_RUN.start) * lasting) as usize;
    let price = CUT_PRICE * lasting * lasting;
    let log_chance: Vec<f32> = (0..=longest)
        .map(|length| ((length * length) as f32 / neighbours.cases() as f32).ln())
        .collect();

    // Row `later % longest` holds the link weight between that case and each one before it.
    let mut links_back = vec![vec![0.0; longest]; longest];
    // For each start: the weight inside the run from there to the current case, and its logarithm.
    let mut inside = vec![(0.0_f32, 0.0_f32); cases.len()];
    // For each count of cases: the best value of cutting them, and the length of their last run.
    let mut best = vec![(0.0, 0)];
    for (end, case) in cases.clone().enumerate() {
        for &(other, weight) in neighbours.of(case) {
            let distance = case.abs_diff(other as usize);
            if distance < longest {
                links_back[case.max(other as usize) % longest][distance] += weight;
            }
        }
        let links = &mut links_back[case % longest];
        let (mut added, mut choice) = (0.0, (f32::MIN, 1));
        for (length, start) in (1..=longest).zip((0..=end).rev()) {
            let (weight, log_weight) = &mut inside[start];
            added += links[length - 1];
            if added > 0.0 {
                *weight += added;
                *log_weight = weight.ln();
            }
            let worth = *weight * (*log_weight - log_chance[length]);
            let value = best[start].0 + worth - price * rhythm.bonds[cases.start + start];
            if value > choice.0 {
                choice = (value, length);
            }
        }
        links.fill(0.0);
        best.push(choice);
    }

    let ends = std::iter::successors(Some(cases.len()), |&end| {
        Some(end - best[end].1).filter(|&end| end > 0)
    });
    let mut lengths: Vec<_> = ends.map(|end| best[end].1).collect();
    lengths.reverse();
    lengths
}
