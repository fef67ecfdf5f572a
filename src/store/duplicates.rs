//! The review lists, and the links that they follow from.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, PgConnection, PgExecutor, Row, postgres::PgRow, types::Json};
use utoipa::ToSchema;

use super::{Error, Page, cases::in_module, projects::ProjectId, unsigned};
use crate::{
    case::CaseNumber,
    cluster::ClusterId,
    duplicates::{Caution, Link, List, TextHash, Verdict},
};

/// How many of its other cases a group comes with.
pub const MEMBERS_SHOWN: u32 = 100;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DuplicateGroup)]
pub struct Group {
    #[serde(skip)]
    pub position: Position,
    /// The id of the case to keep. The title, module and cluster are its own.
    pub keep: String,
    pub title: String,
    pub module: String,
    pub cluster: ClusterId,
    /// The lowest of the others' scores.
    #[schema(required)]
    pub score: Option<f32>,
    /// Whether a person has confirmed all the others.
    pub confirmed: bool,
    /// How many others there are.
    pub removals: i64,
    /// The first 100 of them.
    pub remove: Vec<Member>,
}

/// Where a group stands in its list.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position {
    doubt: f32,
    pub keeper: CaseNumber,
}

/// A duplicate of its group's keeper.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = GroupMember)]
pub struct Member {
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub number: CaseNumber,
    pub id: String,
    pub title: String,
    pub module: String,
    pub cluster: ClusterId,
    /// Null, like the score, where only a person calls it a duplicate.
    #[schema(required)]
    pub verdict: Option<Verdict>,
    #[schema(required)]
    pub score: Option<f32>,
    #[schema(required)]
    pub caution: Option<Caution>,
    pub confirmed: bool,
}

impl Member {
    fn read(Json(member): Json<Self>) -> Self {
        Self { verdict: member.score.map(Verdict::of_redundant), ..member }
    }

    fn bytes(&self) -> usize {
        150 + self.id.len() + self.title.len() + self.module.len()
    }
}

impl FromRow<'_, PgRow> for Group {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let members: Vec<Json<Member>> = row.try_get("members")?;
        Ok(Self {
            position: Position {
                doubt: row.try_get("doubt")?,
                keeper: CaseNumber(unsigned(row, "keeper")?),
            },
            keep: row.try_get("id")?,
            title: row.try_get("title")?,
            module: row.try_get("module")?,
            cluster: ClusterId(unsigned(row, "cluster")?),
            score: row.try_get("score")?,
            confirmed: row.try_get("confirmed")?,
            removals: row.try_get("removals")?,
            remove: members.into_iter().map(Member::read).collect(),
        })
    }
}

/// Each part that is given must hold: the cluster and the module, for one of a group's cases.
#[derive(Debug, Default)]
pub struct Filter {
    pub list: List,
    pub cluster: Option<ClusterId>,
    pub module: Option<String>,
    /// Whether all its cases have one text.
    pub is_exact: Option<bool>,
    pub confirmed: Option<bool>,
}

/// The rows of list `$2` with their cases.
macro_rules! listed {
    () => {
        "(SELECT d.*, c.id, c.title, c.module, p.cluster FROM duplicates d,
              LATERAL (SELECT * FROM cases WHERE project = $1 AND number = d.number OFFSET 0) c,
              LATERAL (SELECT * FROM placements WHERE project = $1 AND number = d.number OFFSET 0) p
          WHERE d.project = $1 AND d.list = $2)"
    };
}

/// Surest first.
pub async fn groups(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    filter: &Filter,
    after: Option<Position>,
    limit: u32,
) -> Result<Page<Group>, Error> {
    let query = sqlx::query_as(concat!(
        "SELECT g.*,
                (SELECT count(*) - 1 FROM duplicates WHERE project = $1 AND list = $2 AND keeper = g.keeper) AS removals,
                ARRAY(SELECT to_json(m) FROM ", listed!(), " m
                      WHERE m.keeper = g.keeper AND m.number <> g.keeper ORDER BY m.number LIMIT $10) AS members
         FROM ", listed!(), " g
         WHERE doubt IS NOT NULL AND (doubt, keeper) > ($3, $4)
           AND ($6::boolean IS NULL OR $6 = (doubt = 0)) AND ($7::boolean IS NULL OR $7 = confirmed)
           AND ($8::bigint IS NULL AND $9::text IS NULL OR EXISTS (
               SELECT FROM ", listed!(), " m
               WHERE m.keeper = g.keeper AND ", in_module!("$9"), " AND ($8 IS NULL OR cluster = (
                   SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = $8))
               OFFSET 0))
         ORDER BY doubt, keeper LIMIT $5 + 1"
    ));
    let after = after.unwrap_or(Position { doubt: -1.0, keeper: CaseNumber(0) });
    let query = query
        .bind(project)
        .bind(<&str>::from(filter.list))
        .bind(after.doubt)
        .bind(after.keeper.0.cast_signed())
        .bind(i64::from(limit))
        .bind(filter.is_exact)
        .bind(filter.confirmed)
        .bind(filter.cluster.map(|cluster| i64::from(cluster.0)))
        .bind(&filter.module)
        .bind(i64::from(MEMBERS_SHOWN));
    let bytes =
        |group: &Group| group.title.len() + group.remove.iter().map(Member::bytes).sum::<usize>();
    Page::read(query.fetch(db), limit, bytes).await
}

/// The other cases of a keeper's group, by number.
pub async fn members(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    (list, keeper): (List, CaseNumber),
    after: Option<CaseNumber>,
    limit: u32,
) -> Result<Page<Member>, Error> {
    let query = sqlx::query(concat!(
        "SELECT to_json(m) FROM ",
        listed!(),
        " m
         WHERE keeper = $3 AND number <> $3 AND number > $4 ORDER BY number LIMIT $5 + 1"
    ));
    let query = query.bind(project).bind(<&str>::from(list)).bind(keeper.0.cast_signed());
    let query = query.bind(after.map_or(-1, |number| i64::from(number.0))).bind(i64::from(limit));
    let rows = query.try_map(|row: PgRow| row.try_get(0).map(Member::read)).fetch(db);
    Page::read(rows, limit, Member::bytes).await
}

#[derive(Debug, FromRow, Serialize, ToSchema)]
#[schema(as = DuplicateCounts)]
pub struct Tally {
    /// In the safe list.
    pub groups: i64,
    /// Their cases without the keepers.
    pub removable: i64,
    /// How many of those a person has confirmed.
    pub confirmed: i64,
    /// Groups in the other list.
    pub needs_a_look: i64,
}

pub async fn tally(db: impl PgExecutor<'_>, project: ProjectId) -> Result<Tally, Error> {
    let query = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE list = 'safe' AND number = keeper) AS groups,
                count(*) FILTER (WHERE list = 'safe' AND number <> keeper) AS removable,
                count(*) FILTER (WHERE confirmed AND number <> keeper) AS confirmed,
                count(*) FILTER (WHERE list <> 'safe' AND number = keeper) AS needs_a_look
         FROM duplicates WHERE project = $1",
    );
    Ok(query.bind(project).fetch_one(db).await?)
}

/// The links that were stored after change `seq`.
pub async fn links_since(
    tx: &mut PgConnection,
    project: ProjectId,
    seq: i64,
) -> Result<Vec<Link>, Error> {
    let query = sqlx::query_as("SELECT a, b, score FROM links WHERE project = $1 AND seq > $2");
    let rows: Vec<(i64, i64, f32)> = query.bind(project).bind(seq).fetch_all(tx).await?;
    let link = |(a, b, score): (i64, i64, f32)| Link {
        texts: [a, b].map(|text| TextHash(text.cast_unsigned())),
        score,
    };
    Ok(rows.into_iter().map(link).collect())
}
