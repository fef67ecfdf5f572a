//! Mean B-cubed F1 of each algorithm on labelled corpora, as the table in `docs/clustering.md`.
//!
//!     cargo bench --bench quality -- CORPUS.ndjson...
//!
//! A corpus has one case a line, each with a `label`.

use std::{env, fs, ops::ControlFlow};

use anyhow::{Context, Result};
use chrono::DateTime;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;
use testsift::{
    cluster::{Algorithm, Settings},
    experiment::{LabelledCase, Outcome, Plan, read_cases},
};

/// How a corpus arrives.
struct Schedule {
    name: &'static str,
    first_share: f64,
    upload_size: usize,
    /// Shuffle the cases in blocks of this many, and forget their dates.
    shuffle: Option<usize>,
}

const fn schedule(
    name: &'static str,
    first_share: f64,
    upload_size: usize,
    shuffle: Option<usize>,
) -> Schedule {
    Schedule { name, first_share, upload_size, shuffle }
}

const SCHEDULES: [Schedule; 7] = [
    schedule("one upload", 1.0, 1, None),
    schedule("74% at once, then one by one", 800.0 / 1080.0, 1, None),
    schedule("uploads of 20", 0.0, 20, None),
    schedule("one by one from empty", 0.0, 1, None),
    schedule("one upload, shuffled in blocks of 4", 1.0, 1, Some(4)),
    schedule("one upload, shuffled", 1.0, 1, Some(1)),
    schedule("one by one, shuffled", 0.0, 1, Some(1)),
];

fn main() -> Result<()> {
    let paths: Vec<_> =
        env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let read = |path: &String| read_cases(&fs::read(path)?).with_context(|| path.clone());
    let corpora = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
    anyhow::ensure!(!corpora.is_empty(), "name at least one corpus");

    println!("| arrival | {:?} | each corpus, {:?} |", Algorithm::ALL, Algorithm::ALL[0]);
    for schedule in &SCHEDULES {
        let results = corpora.par_iter().map(|cases| run(cases.clone(), schedule));
        let results = results.collect::<Result<Vec<_>>>()?;
        print!("| {} |", schedule.name);
        for algorithm in 0..Algorithm::ALL.len() {
            let scores = results.iter().map(|outcomes| outcomes[algorithm].agreement.b_cubed.f1);
            print!(" {:.3} |", scores.sum::<f64>() / results.len() as f64);
        }
        for agreement in results.iter().map(|outcomes| &outcomes[0].agreement) {
            print!(" {:.2} ({})", agreement.b_cubed.f1, agreement.clusters);
        }
        println!(" |");
    }
    Ok(())
}

fn run(mut cases: Vec<LabelledCase>, schedule: &Schedule) -> Result<Vec<Outcome>> {
    if let Some(block) = schedule.shuffle {
        for case in &mut cases {
            case.created_at = DateTime::UNIX_EPOCH;
        }
        let mut blocks: Vec<_> = cases.chunks(block).collect();
        blocks.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
        cases = blocks.concat();
    }
    let plan = Plan {
        first_share: schedule.first_share,
        later_uploads: cases.len().div_ceil(schedule.upload_size).try_into()?,
        thresholds: Vec::new(),
        ..Plan::default()
    };
    Ok(plan.run(cases, &Settings::default(), |_| ControlFlow::Continue(()))?.algorithms)
}
