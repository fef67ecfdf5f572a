//! Families of variants. Nothing is stored for them: each page is worked out from a block of cases,
//! taken cluster by cluster.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Project, Projects};
use crate::{
    case::CaseNumber,
    cluster::ClusterId,
    cpu, duplicates,
    store::{self, cases::StoredCase},
};

const CASES_PER_BLOCK: u32 = 500;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = VariantFamily)]
pub struct Family {
    /// What the titles have before the slot in which they differ.
    before: String,
    after: String,
    cases: Vec<Variant>,
}

#[derive(Debug, Serialize, ToSchema)]
struct Variant {
    id: String,
    title: String,
    module: String,
    #[schema(required)]
    cluster: Option<ClusterId>,
    /// What its title has in the slot. Where that is the same, the cases differ elsewhere.
    value: String,
}

/// The case before a block, and how many of the block's families have been seen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Position {
    after: Option<(ClusterId, CaseNumber)>,
    seen: usize,
}

impl Projects {
    /// At most `limit` families, maybe none, and where more may be found.
    pub async fn variants(
        &self,
        project: &Project,
        (cluster, module): (Option<ClusterId>, Option<&str>),
        Position { after, seen }: Position,
        limit: usize,
    ) -> Result<(Vec<Family>, Option<Position>), Error> {
        let block = store::cases::by_cluster(
            &self.db,
            project.row.id,
            cluster,
            module,
            after,
            CASES_PER_BLOCK,
        )
        .await?;
        let mut cases = block.items;
        if block.has_more {
            // The last cluster may go on, so it waits for the next block unless it fills most of this.
            let last = cases
                .chunk_by(|a, b| cluster_of(a) == cluster_of(b))
                .next_back()
                .map_or(0, <[_]>::len);
            if 2 * last < cases.len() {
                cases.truncate(cases.len() - last);
            }
        }
        let texts: Vec<_> = cases.iter().map(|stored| &stored.version.case.text).collect();
        let found =
            cpu::run(cpu::HEAVY, || duplicates::families(&texts, &project.analyzer())).await;

        let next = if found.len().saturating_sub(seen) > limit {
            Some(Position { after, seen: seen + limit })
        } else {
            let last = cases.last().and_then(|last| Some((cluster_of(last)?, last.version.number)));
            block.has_more.then_some(Position { after: last, seen: 0 })
        };
        Ok((
            found.into_iter().skip(seen).take(limit).map(|family| show(family, &cases)).collect(),
            next,
        ))
    }
}

fn cluster_of(stored: &StoredCase) -> Option<ClusterId> {
    stored.placement.map(|placement| placement.cluster)
}

fn show(
    duplicates::Family { template: [before, after], members }: duplicates::Family,
    cases: &[StoredCase],
) -> Family {
    let variant = |(at, value): (usize, String)| {
        let version = &cases[at].version;
        Variant {
            id: version.id.clone(),
            title: version.case.text.title.clone(),
            module: version.case.module.clone(),
            cluster: cluster_of(&cases[at]),
            value,
        }
    };
    Family { before, after, cases: members.into_iter().map(variant).collect() }
}
