//! Finding cases. Each page looks at a bounded number of them, whatever the project's size.

use sqlx::{PgConnection, PgPool};

use super::{
    Error, Page, Stretch,
    blocks::{self, Candidates},
    cases::{StoredCase, select_cases},
    projects::{ProjectId, ProjectRow},
};
use crate::{
    case::{CaseNumber, Time},
    cluster::ClusterId,
};

/// Searching this many of a cluster's cases takes about 20 ms.
const MEMBERS_PER_PAGE: i64 = 4096;

/// Each part that is given must hold.
#[derive(Debug, Default)]
pub struct Filter {
    pub cluster: Option<ClusterId>,
    /// This module or one below it.
    pub module: Option<String>,
    pub created_from: Option<Time>,
    pub created_before: Option<Time>,
    pub text: Option<String>,
}

/// Whether a row is in the module that a parameter names, if it names one, or below that.
macro_rules! in_module {
    ($name:literal) => {
        concat!(
            "(",
            $name,
            "::text IS NULL OR module = ",
            $name,
            " OR starts_with(module, rtrim(",
            $name,
            ", '/') || '/') AND ",
            $name,
            " <> '')"
        )
    };
}
pub(super) use in_module;

/// Placed cases, read through their placements.
macro_rules! select_placed {
    () => {
        "SELECT p.*, c.revision, c.created_at, c.uploaded_at, c.updated_at, c.deleted_at, c.id, c.title,
                c.precondition, c.steps, c.expected, c.module, c.extra
         FROM placements p, LATERAL (SELECT * FROM cases WHERE project = $1 AND number = p.number OFFSET 0) c
         WHERE p.project = $1 "
    };
}

/// The cases of `$source` in the ranges from `$2` to `$3`.
macro_rules! matching {
    ($source:expr) => {
        concat!(
            "SELECT found.* FROM unnest($2, $3) WITH ORDINALITY AS range (first, beyond, turn), LATERAL (
                 SELECT * FROM (", $source, ") c
                 WHERE number >= range.first AND number < range.beyond AND deleted_at IS NULL
                   AND ", in_module!("$5"), "
                   AND ($6::timestamptz IS NULL OR created_at >= $6)
                   AND ($7::timestamptz IS NULL OR created_at < $7)
                   AND ($8::text IS NULL OR strpos(lower(
                       array_to_string(ARRAY[title, precondition] || steps || expected, E'\n') COLLATE \"C\"
                   ), lower($8 COLLATE \"C\")) > 0)
                 ORDER BY number LIMIT $9 + 1
             ) found ORDER BY turn, number LIMIT $9 + 1"
        )
    };
}

/// Cases that are not deleted, by number.
pub async fn cases(
    db: &PgPool,
    project: &ProjectRow,
    filter: &Filter,
    after: Option<CaseNumber>,
    limit: u32,
) -> Result<Stretch<StoredCase, CaseNumber>, Error> {
    let (mut db, first) = (db.acquire().await?, after.map_or(0, |after| after.0.saturating_add(1)));
    let (sql, Candidates { numbers, end }) = match filter.cluster {
        None => (
            matching!(select_cases!("WHERE c.project = $1 AND $4::bigint IS NULL")),
            blocks::candidates(&mut *db, project, filter, CaseNumber(first)).await?,
        ),
        Some(cluster) => (
            matching!(concat!(
                select_placed!(),
                "AND p.cluster = (SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = $4)"
            )),
            members(&mut db, project.id, cluster, first).await?,
        ),
    };
    let (firsts, beyonds): (Vec<_>, Vec<_>) = numbers
        .iter()
        .map(|range| (i64::from(range.start.max(first)), i64::from(range.end)))
        .unzip();
    let query = sqlx::query_as(sql)
        .bind(project.id)
        .bind(firsts)
        .bind(beyonds)
        .bind(filter.cluster.map(|cluster| i64::from(cluster.0)))
        .bind(&filter.module)
        .bind(filter.created_from)
        .bind(filter.created_before)
        .bind(&filter.text)
        .bind(i64::from(limit));
    let page = Page::read(query.fetch(&mut *db), limit, StoredCase::bytes).await?;
    Ok(page.up_to(end, |stored| stored.version.number))
}

async fn members(
    db: &mut PgConnection,
    project: ProjectId,
    cluster: ClusterId,
    first: u32,
) -> Result<Candidates, Error> {
    let query = sqlx::query_scalar(
        "SELECT number FROM placements WHERE project = $1 AND number >= $3
           AND cluster = (SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = $2)
         ORDER BY number OFFSET $4 - 1 LIMIT 1",
    );
    let query = query.bind(project).bind(i64::from(cluster.0)).bind(i64::from(first));
    let last: Option<i32> = query.bind(MEMBERS_PER_PAGE).fetch_optional(db).await?;
    let end = last.map(|last| CaseNumber(last.cast_unsigned()));
    let range = first..end.map_or(u32::MAX, |end| end.0 + 1);
    Ok(Candidates { numbers: vec![range], end })
}

/// All cases that are not deleted, by cluster and then by number.
pub async fn by_cluster(
    db: &PgPool,
    project: ProjectId,
    after: Option<(ClusterId, CaseNumber)>,
    limit: u32,
) -> Result<Page<StoredCase>, Error> {
    let (cluster, number) = after.unwrap_or((ClusterId(0), CaseNumber::MAX));
    let query = sqlx::query_as(concat!(
        select_placed!(),
        "AND p.cluster IS NOT NULL AND (p.cluster, p.number) > ($2, $3) ORDER BY p.cluster, p.number LIMIT $4 + 1"
    ));
    let query = query.bind(project).bind(i64::from(cluster.0)).bind(i64::from(number.0));
    Page::read(query.bind(i64::from(limit)).fetch(db), limit, StoredCase::bytes).await
}
