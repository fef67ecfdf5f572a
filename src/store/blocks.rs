//! Digests of the cases in blocks of consecutive numbers. They spare a search most of the cases.
//!
//! Indexes would do that too, at several times the cost of an upload. Only full blocks are stored,
//! so most posts write none.

use std::ops::Range;

use sqlx::{Encode, PgExecutor};

use super::{
    Error,
    projects::{ProjectId, ProjectRow},
    search::Filter,
};
use crate::{
    case::{CaseNumber, Time},
    text::{Probe, Sieve},
};

const CASES_PER_BLOCK: u32 = 128;
/// Searching this many takes about 20 ms.
const BLOCKS_PER_PAGE: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block(u32);

impl Block {
    pub fn of(case: CaseNumber) -> Self {
        Self(case.0 / CASES_PER_BLOCK)
    }

    pub fn numbers(self) -> Range<u32> {
        self.0 * CASES_PER_BLOCK..(self.0 + 1) * CASES_PER_BLOCK
    }
}

/// A quarter of an hour, counted from 1970. Every time zone's days are made of whole ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quarter(i32);

impl Quarter {
    const SECONDS: i64 = 15 * 60;

    pub fn of(time: Time) -> Self {
        Self(time.timestamp().div_euclid(Self::SECONDS) as i32)
    }

    pub fn start(self) -> Time {
        Time::from_timestamp_secs(i64::from(self.0) * Self::SECONDS).unwrap_or_default()
    }
}

/// A block's row, in which the sieve is only what is to be added to the stored one.
#[derive(Debug, Encode)]
pub struct Digest {
    block: i32,
    quarters: Vec<i32>,
    cases: Vec<i32>,
    sieve: Vec<u8>,
}

impl Digest {
    /// `times` are when the block's cases were created, without the deleted.
    pub fn new(block: Block, times: impl Iterator<Item = Time>, sieve: &Sieve) -> Self {
        let mut quarters: Vec<_> = times.map(Quarter::of).collect();
        quarters.sort_unstable();
        let runs = quarters.chunk_by(Quarter::eq);
        let (quarters, cases) =
            runs.map(|run| (run[0].0, (run.len() as u32).cast_signed())).unzip();
        Self { block: block.0.cast_signed(), quarters, cases, sieve: sieve.to_bytes() }
    }
}

/// Where to look for one page of cases.
pub(super) struct Candidates {
    /// In order.
    pub numbers: Vec<Range<u32>>,
    /// The last of them, if there may be more.
    pub end: Option<CaseNumber>,
}

/// The next blocks that may have a case which passes `filter`, from the one that has `first`.
pub(super) async fn candidates(
    db: impl PgExecutor<'_>,
    project: &ProjectRow,
    filter: &Filter,
    first: CaseNumber,
) -> Result<Candidates, Error> {
    let in_module = filter.module.iter().flat_map(|module| Probe::of_module(module));
    let probes = in_module.chain(filter.text.iter().flat_map(|text| Probe::of_text(text)));
    let bits: Vec<_> = probes.flat_map(Probe::positions).map(i64::from).collect();
    let query = sqlx::query_scalar(
        "SELECT block FROM blocks
         WHERE project = $1 AND block >= $2 AND block < $3
           AND quarters[cardinality(quarters)] >= $4 AND quarters[1] <= $5
           AND NOT EXISTS (SELECT FROM unnest($6) AS probe WHERE get_bit(sieve, probe) = 0 OFFSET 0)
         ORDER BY block LIMIT $7",
    );
    let open = Block::of(project.counts.next_case);
    let query = query
        .bind(project.id)
        .bind(Block::of(first).0.cast_signed())
        .bind(open.0.cast_signed())
        .bind(filter.created_from.map_or(i32::MIN, |time| Quarter::of(time).0))
        .bind(filter.created_before.map_or(i32::MAX, |time| Quarter::of(time).0))
        .bind(bits)
        .bind(i64::from(BLOCKS_PER_PAGE));
    let blocks: Vec<i32> = query.fetch_all(db).await?;
    let mut numbers: Vec<_> =
        blocks.iter().map(|block| Block(block.cast_unsigned()).numbers()).collect();
    let end = numbers.get(BLOCKS_PER_PAGE as usize - 1).map(|last| CaseNumber(last.end - 1));
    numbers.extend(end.is_none().then(|| open.numbers()));
    Ok(Candidates { numbers, end })
}

/// Counts of the cases that were created in each quarter, in no order and with repeats.
pub async fn case_times(
    db: impl PgExecutor<'_>,
    project: ProjectId,
) -> Result<Vec<(Quarter, u32)>, Error> {
    let query = sqlx::query_as(
        "SELECT quarters, cases FROM blocks WHERE project = $1
         UNION ALL
         SELECT ARRAY[floor(date_part('epoch', created_at) / $3)::integer], '{1}' FROM cases
         WHERE project = $1 AND deleted_at IS NULL
           AND number >= (SELECT next_case / $2 * $2 FROM projects WHERE id = $1)",
    );
    let query = query.bind(project).bind(CASES_PER_BLOCK.cast_signed()).bind(Quarter::SECONDS);
    let rows: Vec<(Vec<i32>, Vec<i32>)> = query.fetch_all(db).await?;
    let counts = rows.into_iter().flat_map(|(quarters, cases)| quarters.into_iter().zip(cases));
    Ok(counts.map(|(quarter, cases)| (Quarter(quarter), cases.cast_unsigned())).collect())
}
