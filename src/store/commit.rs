//! Writes a change: its cases, their placements, the clusters and groups that they touch, and its log entry.

use sqlx::{
    Encode, PgConnection, PgExecutor, Postgres, Type,
    postgres::{PgHasArrayType, PgTypeInfo},
};

pub use super::copy::{copy_placements, copy_versions};
use super::{
    Error,
    blocks::Digest,
    cases::Version,
    changes::Event,
    clusters::ModuleCount,
    projects::{Counts, ProjectId},
    signed, to_json,
};
use crate::{
    case::{CaseNumber, Time},
    cluster::{ClusterId, Description, Extent, Placement},
    duplicates::{self, Link, List, Row, Tally},
};

#[derive(Debug)]
pub struct Change {
    pub project: ProjectId,
    /// The change that this one follows.
    pub after_seq: i64,
    pub event: Event,
    pub counts: Counts,
    /// Each with its cluster, unless it was deleted.
    pub cases: Vec<(CaseNumber, Option<ClusterId>)>,
    pub clusters: Vec<ClusterUpdate>,
    pub blocks: Vec<Digest>,
    pub duplicates: duplicates::Changes,
}

#[derive(Debug)]
pub struct ClusterUpdate {
    pub id: ClusterId,
    /// Absent where it has no cases left.
    pub extent: Option<Extent>,
    pub modules: Vec<ModuleCount>,
    /// Absent where the stored one still holds.
    pub description: Option<Description>,
}

/// Makes a struct's slices bindable as arrays of the composite type with the same fields.
macro_rules! composite {
    ($rust:ty, $sql:literal) => {
        impl Type<Postgres> for $rust {
            fn type_info() -> PgTypeInfo {
                PgTypeInfo::with_name($sql)
            }
        }

        impl PgHasArrayType for $rust {
            fn array_type_info() -> PgTypeInfo {
                PgTypeInfo::array_of($sql)
            }
        }
    };
}

#[derive(Encode)]
struct NewCase<'a> {
    number: i32,
    created_at: Time,
    uploaded_at: Time,
    updated_at: Option<Time>,
    id: &'a str,
    title: &'a str,
    precondition: &'a str,
    steps: &'a [String],
    expected: &'a [String],
    module: &'a str,
    extra: String,
    cluster: i32,
    score: f32,
    time_factor: f32,
    basis: &'a str,
}
composite!(NewCase<'_>, "new_case");

impl<'a> From<&'a (Version, Placement)> for NewCase<'a> {
    fn from((version, placement): &'a (Version, Placement)) -> Self {
        let case = &version.case;
        Self {
            number: version.number.0.cast_signed(),
            created_at: case.created_at,
            uploaded_at: version.uploaded_at,
            updated_at: case.updated_at,
            id: &version.id,
            title: &case.text.title,
            precondition: &case.text.precondition,
            steps: &case.text.steps,
            expected: &case.text.expected,
            module: &case.module,
            extra: to_json(&case.extra),
            cluster: placement.cluster.0.cast_signed(),
            score: placement.score,
            time_factor: placement.time_factor,
            basis: placement.basis.into(),
        }
    }
}

#[derive(Encode)]
struct ClusterState<'a> {
    id: i32,
    size: i32,
    first_at: Option<Time>,
    last_at: Option<Time>,
    modules: String,
    name: Option<&'a str>,
    keywords: Option<&'a [String]>,
    typical: Option<Vec<i32>>,
}
composite!(ClusterState<'_>, "cluster_state");

impl<'a> From<&'a ClusterUpdate> for ClusterState<'a> {
    fn from(ClusterUpdate { id, extent, modules, description }: &'a ClusterUpdate) -> Self {
        let description = description.as_ref();
        Self {
            id: id.0.cast_signed(),
            size: extent.map_or(0, |extent| extent.size as u32).cast_signed(),
            first_at: extent.map(|extent| extent.first_at),
            last_at: extent.map(|extent| extent.last_at),
            modules: to_json(modules),
            name: description.map(|description| description.name.as_str()),
            keywords: description.map(|description| description.keywords.as_slice()),
            typical: description.map(|description| signed(&description.typical)),
        }
    }
}

#[derive(Encode)]
struct NewLink {
    a: i64,
    b: i64,
    score: f32,
}
composite!(NewLink, "new_link");

impl From<&Link> for NewLink {
    fn from(&Link { texts: [a, b], score }: &Link) -> Self {
        Self { a: a.0.cast_signed(), b: b.0.cast_signed(), score }
    }
}

/// Without a keeper, the case has left the list.
#[derive(Encode)]
struct DuplicateState {
    list: &'static str,
    number: i32,
    keeper: Option<i32>,
    score: Option<f32>,
    caution: Option<&'static str>,
    confirmed: Option<bool>,
}
composite!(DuplicateState, "duplicate_state");

impl From<&(List, CaseNumber, Option<Row>)> for DuplicateState {
    fn from(&(list, number, row): &(List, CaseNumber, Option<Row>)) -> Self {
        Self {
            list: list.into(),
            number: number.0.cast_signed(),
            keeper: row.map(|row| row.keeper.0.cast_signed()),
            score: row.and_then(|row| row.score),
            caution: row.and_then(|row| row.caution).map(Into::into),
            confirmed: row.map(|row| row.confirmed),
        }
    }
}

composite!(Digest, "block_digest");

macro_rules! commit_sql {
    (in_full) => {
        commit_sql!(
            ", new_links AS (
             INSERT INTO links SELECT $1, guard.seq, link.* FROM guard, unnest($14) AS link
         ), touched_rows AS (
             SELECT touched.* FROM guard, unnest($15) AS touched
         ), unlisted AS (
             DELETE FROM duplicates WHERE ctid = ANY(ARRAY(
                 SELECT (SELECT ctid FROM duplicates WHERE project = $1 AND list = t.list AND number = t.number)
                 FROM touched_rows t WHERE keeper IS NULL
             ))
         ), listed AS (
             INSERT INTO duplicates SELECT $1, * FROM touched_rows WHERE keeper IS NOT NULL
             ON CONFLICT (project, list, number) DO UPDATE SET
                 keeper = excluded.keeper, score = excluded.score, caution = excluded.caution,
                 confirmed = excluded.confirmed
         ), touched_blocks AS (
             INSERT INTO blocks AS stored SELECT $1, digest.* FROM guard, unnest($16) AS digest
             ON CONFLICT (project, block) DO UPDATE SET
                 quarters = excluded.quarters, cases = excluded.cases,
                 sieve = bytes_or(stored.sieve, excluded.sieve)
         )",
            ", groups = $17, removable = $18, confirmed = $19, needs_a_look = $20"
        )
    };
    ($tables:literal, $columns:literal) => {
        concat!(
        "WITH guard AS (
             UPDATE projects
             SET seq = seq + 1, next_case = $3, next_cluster = $4, cases = $5, clusters = $6,
                 placed_alone = $7, settings_changed = $8, updated_at = now()", $columns, "
             WHERE id = $1 AND seq = $2
             RETURNING seq
         ), sent AS (
             SELECT sent.* FROM guard, unnest($12) AS sent
         ), new_cases AS (
             INSERT INTO cases (project, number, revision, created_at, uploaded_at, updated_at, id, title,
                                precondition, steps, expected, module, extra)
             SELECT $1, number, 1, created_at, uploaded_at, updated_at, id, title,
                    precondition, steps, expected, module, extra FROM sent
         ), new_placements AS (
             INSERT INTO placements SELECT $1, number, cluster, score, time_factor, basis FROM sent
         ), touched_clusters AS (
             INSERT INTO clusters AS stored (project, id, size, first_at, last_at, modules, name, keywords, typical)
             SELECT $1, touched.* FROM guard, unnest($13) AS touched
             ON CONFLICT (project, id) DO UPDATE SET
                 size = excluded.size, first_at = excluded.first_at, last_at = excluded.last_at,
                 modules = excluded.modules, name = coalesce(excluded.name, stored.name),
                 keywords = coalesce(excluded.keywords, stored.keywords),
                 typical = coalesce(excluded.typical, stored.typical)
         )",
            $tables,
            " INSERT INTO changes (project, seq, event, cases, clusters) SELECT $1, seq, $9, $10, $11 FROM guard"
        )
    };
}

/// Writes the change with `new_cases`, in one statement so that a post needs one round trip and no
/// transaction. Returns false, having written nothing, if another change came first.
pub async fn write(
    db: impl PgExecutor<'_>,
    change: &Change,
    new_cases: &[(Version, Placement)],
) -> Result<bool, Error> {
    let duplicates::Changes { links, rows } = &change.duplicates;
    // Each table that a statement may write slows it down, and most posts need none of these.
    let is_in_full = !(links.is_empty() && rows.is_empty() && change.blocks.is_empty());
    let query = sqlx::query(if is_in_full { commit_sql!(in_full) } else { commit_sql!("", "") });
    let counts = change.counts;
    let mut query = query.bind(change.project).bind(change.after_seq);
    for count in [
        counts.next_case.0,
        counts.next_cluster.0,
        counts.cases,
        counts.clusters,
        counts.drift.placed_alone,
    ] {
        query = query.bind(count.cast_signed());
    }
    let logged = change
        .cases
        .iter()
        .map(|(number, cluster)| (number.0.cast_signed(), cluster.map(|id| id.0.cast_signed())));
    let (numbers, clusters): (Vec<_>, Vec<_>) = logged.unzip();
    let query = query
        .bind(counts.drift.settings_changed)
        .bind(to_json(&change.event))
        .bind(numbers)
        .bind(clusters);
    let query = query.bind(new_cases.iter().map(NewCase::from).collect::<Vec<_>>());
    let mut query = query.bind(change.clusters.iter().map(ClusterState::from).collect::<Vec<_>>());
    if is_in_full {
        query = query.bind(links.iter().map(NewLink::from).collect::<Vec<_>>());
        query = query.bind(rows.iter().map(DuplicateState::from).collect::<Vec<_>>());
        query = query.bind(&change.blocks);
        let Tally { groups, removable, confirmed, needs_a_look } = counts.duplicates;
        for count in [groups, removable, confirmed, needs_a_look] {
            query = query.bind(count.cast_signed());
        }
    }
    Ok(query.execute(db).await?.rows_affected() == 1)
}

/// Gives placed cases other placements.
pub async fn replace_placements(
    tx: &mut PgConnection,
    project: ProjectId,
    placements: &[(CaseNumber, Placement)],
) -> Result<(), Error> {
    let numbers: Vec<_> = placements.iter().map(|&(number, _)| number).collect();
    let query = sqlx::query("DELETE FROM placements WHERE project = $1 AND number = ANY($2)");
    query.persistent(false).bind(project).bind(signed(&numbers)).execute(&mut *tx).await?;
    copy_placements(tx, project, placements).await
}
