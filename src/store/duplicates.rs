//! The review lists, and the links that they follow from.

use serde::{Deserialize, Serialize};
use sqlx::{
    FromRow, PgConnection, PgExecutor, Postgres, Row,
    postgres::{PgArguments, PgRow},
    query::Query,
    types::Json,
};
use utoipa::ToSchema;

use super::{Error, Page, Stretch, projects::ProjectId, search::in_module, unsigned};
use crate::{
    case::CaseNumber,
    cluster::ClusterId,
    duplicates::{Caution, Link, List, TextHash, Verdict},
};

/// How many of its other cases a group comes with.
pub const MEMBERS_SHOWN: u32 = 100;
/// Looking for a cluster or a module in this many takes about 20 ms.
const GROUPS_PER_PAGE: i64 = 4096;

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
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Position {
    doubt: f32,
    pub keeper: CaseNumber,
}

impl Position {
    const START: Self = Self { doubt: -1.0, keeper: CaseNumber(0) };
    const AFTER_EXACT: Self = Self { doubt: 0.0, keeper: CaseNumber::MAX };
    const END: Self = Self { doubt: 1.0, keeper: CaseNumber::MAX };
}

impl FromRow<'_, PgRow> for Position {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self { doubt: row.try_get("doubt")?, keeper: CaseNumber(unsigned(row, "keeper")?) })
    }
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
            position: Position::from_row(row)?,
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

/// Whether a row sums up a group in the `Span` of the first eight parameters.
macro_rules! in_span {
    () => {
        "doubt IS NOT NULL AND (doubt, keeper) > ($3, $4) AND (doubt, keeper) <= ($5, $6)
         AND confirmed BETWEEN $7 AND $8"
    };
}

/// The groups that the index alone can pick out.
#[derive(Clone, Copy)]
struct Span {
    project: ProjectId,
    list: List,
    after: Position,
    last: Position,
    confirmed: Option<bool>,
}

impl Span {
    fn query(self, sql: &'static str) -> Query<'static, Postgres, PgArguments> {
        let mut query = sqlx::query(sql).bind(self.project).bind(<&str>::from(self.list));
        for Position { doubt, keeper } in [self.after, self.last] {
            query = query.bind(doubt).bind(i64::from(keeper.0));
        }
        query.bind(self.confirmed.unwrap_or(false)).bind(self.confirmed.unwrap_or(true))
    }
}

/// Surest first.
pub async fn groups(
    db: &mut PgConnection,
    project: ProjectId,
    filter: &Filter,
    after: Option<Position>,
    limit: u32,
) -> Result<Stretch<Group, Position>, Error> {
    let (start, last) = match filter.is_exact {
        None => (Position::START, Position::END),
        Some(true) => (Position::START, Position::AFTER_EXACT),
        Some(false) => (Position::AFTER_EXACT, Position::END),
    };
    let after = after.filter(|&after| after > start).unwrap_or(start);
    let span = Span { project, list: filter.list, after, last, confirmed: filter.confirmed };
    let mut end = None;
    if filter.cluster.is_some() || filter.module.is_some() {
        let query = span.query(concat!(
            "SELECT doubt, keeper FROM duplicates WHERE project = $1 AND list = $2 AND ",
            in_span!(),
            " ORDER BY doubt, keeper OFFSET $9 - 1 LIMIT 1"
        ));
        let query = query.bind(GROUPS_PER_PAGE).try_map(|row| Position::from_row(&row));
        end = query.fetch_optional(&mut *db).await?;
    }

    let query = Span { last: end.unwrap_or(last), ..span }.query(concat!(
        "SELECT g.*,
                (SELECT count(*) - 1 FROM duplicates WHERE project = $1 AND list = $2 AND keeper = g.keeper) AS removals,
                ARRAY(SELECT to_json(m) FROM ", listed!(), " m
                      WHERE m.keeper = g.keeper AND m.number <> g.keeper ORDER BY m.number LIMIT $11) AS members
         FROM ", listed!(), " g
         WHERE ", in_span!(), "
           AND ($9::bigint IS NULL AND $10::text IS NULL OR EXISTS (
               SELECT FROM ", listed!(), " m
               WHERE m.keeper = g.keeper AND ", in_module!("$10"), " AND ($9 IS NULL OR cluster = (
                   SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = $9))
               OFFSET 0))
         ORDER BY doubt, keeper LIMIT $12 + 1"
    ));
    let query = query
        .bind(filter.cluster.map(|cluster| i64::from(cluster.0)))
        .bind(&filter.module)
        .bind(i64::from(MEMBERS_SHOWN))
        .bind(i64::from(limit));
    let bytes =
        |group: &Group| group.title.len() + group.remove.iter().map(Member::bytes).sum::<usize>();
    let page =
        Page::read(query.try_map(|row| Group::from_row(&row)).fetch(db), limit, bytes).await?;
    Ok(page.up_to(end, |group| group.position))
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
