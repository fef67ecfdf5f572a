//! Families of variants. Nothing is stored for them: each page is worked out from a batch of cases,
//! taken cluster by cluster.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Project, Projects};
use crate::{
    case::CaseNumber,
    cluster::ClusterId,
    cpu, duplicates,
    store::{
        Stretch,
        cases::StoredCase,
        search::{self, Filter},
    },
};

const CASES_PER_BATCH: u32 = 500;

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

type Key = (ClusterId, CaseNumber);

/// The case before a batch, and how many of the batch's families have been seen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Position {
    after: Option<Key>,
    seen: usize,
}

impl Projects {
    /// At most `limit` families, and maybe none.
    pub async fn variants(
        &self,
        project: &Project,
        filter: &Filter,
        Position { after, seen }: Position,
        limit: usize,
    ) -> Result<Stretch<Family, Position>, Error> {
        let Stretch { items: cases, next: end } = self.batch(project, filter, after).await?;
        let texts: Vec<_> = cases.iter().map(|stored| &stored.version.case.text).collect();
        let found =
            cpu::run(cpu::HEAVY, || duplicates::families(&texts, &project.analyzer())).await;

        let next = if found.len().saturating_sub(seen) > limit {
            Some(Position { after, seen: seen + limit })
        } else {
            end.map(|end| Position { after: Some(end), seen: 0 })
        };
        let families = found.into_iter().skip(seen).take(limit);
        Ok(Stretch { items: families.map(|family| show(family, &cases)).collect(), next })
    }

    async fn batch(
        &self,
        Project { row, .. }: &Project,
        filter: &Filter,
        after: Option<Key>,
    ) -> Result<Stretch<StoredCase, Key>, Error> {
        // The cases of one cluster or module belong together as they are.
        if filter.cluster.is_some() || filter.module.is_some() {
            let after = after.map(|(_, number)| number);
            let Stretch { items, next } =
                search::cases(&self.db, row, filter, after, CASES_PER_BATCH).await?;
            return Ok(Stretch { items, next: next.map(|number| (ClusterId(0), number)) });
        }
        let mut page = search::by_cluster(&self.db, row.id, after, CASES_PER_BATCH).await?;
        if page.has_more {
            // The last cluster may go on, so it waits for the next batch unless it fills most of this.
            let cases = &mut page.items;
            let clusters = cases.chunk_by(|a, b| cluster_of(a) == cluster_of(b));
            let last = clusters.rev().map(<[_]>::len).next().unwrap_or(0);
            if 2 * last < cases.len() {
                cases.truncate(cases.len() - last);
            }
        }
        Ok(page.up_to(None, |last| (cluster_of(last).unwrap_or(ClusterId(0)), last.version.number)))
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
