//! As many cases as are wanted, from a corpus that is repeated.

use std::fs;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

/// 1 January 2020.
pub const FIRST_SECOND: usize = 1_577_836_800;
pub const SECONDS_APART: usize = 180;
/// One case in this many repeats the one before it.
const COPY_EVERY: usize = 30;

pub struct Corpus {
    cases: Vec<Value>,
    /// Each case has the next number as its id, from 0.
    pub made: usize,
    pub random: Xoshiro256PlusPlus,
}

impl Corpus {
    pub fn read(path: &str) -> Result<Self> {
        let lines = fs::read_to_string(path)?;
        let cases: Vec<_> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        ensure!(!cases.is_empty(), "the corpus is empty");
        Ok(Self { cases, made: 0, random: Xoshiro256PlusPlus::seed_from_u64(1) })
    }

    pub fn next(&mut self) -> Value {
        let at = self.made - usize::from(self.made % COPY_EVERY == 1);
        self.vary(at % self.cases.len(), at)
    }

    pub fn lines(&mut self, count: usize) -> String {
        (0..count).map(|_| self.next().to_string() + "\n").collect()
    }

    /// From anywhere in the corpus, so that one after another they touch many clusters.
    pub fn any(&mut self) -> String {
        let at = self.random.random_range(..self.cases.len());
        self.vary(at, self.made).to_string()
    }

    /// Exact copies are placed by a shortcut, so each title gets a number.
    fn vary(&mut self, at: usize, serial: usize) -> Value {
        let (case, id) = (&self.cases[at], self.made);
        let text = |field| case[field].as_str().unwrap_or_default();
        self.made += 1;
        json!({
            "id": id,
            "title": format!("{} {}", text("title"), serial % 997),
            "precondition": case["precondition"],
            "steps": case["steps"],
            "expected": case["expected"],
            "module": format!("{}/{}", serial / self.cases.len(), text("label")),
            "created_at": FIRST_SECOND + id * SECONDS_APART,
        })
    }
}
