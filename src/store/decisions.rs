//! What people have decided about duplicates. An undone decision keeps its row.

use serde::Serialize;
use sqlx::{FromRow, PgConnection, PgExecutor, Row, postgres::PgRow};
use utoipa::ToSchema;

use super::{Error, Page, projects::ProjectId, unsigned};
use crate::{
    case::{CaseNumber, Time},
    duplicates::{Action, Decision, DecisionId, TextHash},
};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Decision)]
pub struct Record {
    pub id: DecisionId,
    action: Action,
    keep: String,
    remove: Vec<String>,
    #[schema(value_type = String, format = DateTime)]
    at: Time,
    undone: bool,
}

impl FromRow<'_, PgRow> for Record {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: DecisionId(unsigned(row, "id")?),
            action: action(row)?,
            keep: row.try_get("keep")?,
            remove: row.try_get("remove")?,
            at: row.try_get("at")?,
            undone: row.try_get("undone")?,
        })
    }
}

fn action(row: &PgRow) -> sqlx::Result<Action> {
    row.try_get::<&str, _>("action")?.parse().map_err(sqlx::Error::decode)
}

/// Stores a decision as part of change `seq`. The project must be locked.
pub async fn insert(
    tx: &mut PgConnection,
    project: ProjectId,
    seq: i64,
    decision: &Decision,
) -> Result<DecisionId, Error> {
    let cases = decision.cases().map(|(case, text)| (case.0.cast_signed(), text.0.cast_signed()));
    let (cases, texts): (Vec<_>, Vec<_>) = cases.unzip();
    let query = sqlx::query(
        "INSERT INTO decisions (project, id, seq, action, cases, texts)
         SELECT $1, coalesce(max(id), 0) + 1, $2, $3, $4, $5 FROM decisions WHERE project = $1 RETURNING id",
    );
    let query = query.bind(project).bind(seq).bind(<&str>::from(decision.action));
    Ok(DecisionId(unsigned(&query.bind(cases).bind(texts).fetch_one(tx).await?, "id")?))
}

/// Undoes a decision as part of change `seq`, and says whether there is one with that id.
pub async fn undo(
    tx: &mut PgConnection,
    project: ProjectId,
    seq: i64,
    id: DecisionId,
) -> Result<bool, Error> {
    let query =
        sqlx::query("UPDATE decisions SET undone = true, seq = $2 WHERE project = $1 AND id = $3");
    Ok(query.bind(project).bind(seq).bind(i64::from(id.0)).execute(tx).await?.rows_affected() == 1)
}

/// What was decided or undone after change `seq`.
pub async fn since(
    tx: &mut PgConnection,
    project: ProjectId,
    seq: i64,
) -> Result<Vec<(DecisionId, Option<Decision>)>, Error> {
    let read = |row: PgRow| {
        let (cases, texts): (Vec<i32>, Vec<i64>) = (row.try_get("cases")?, row.try_get("texts")?);
        let mut cases = cases
            .into_iter()
            .zip(texts)
            .map(|(case, text)| (CaseNumber(case.cast_unsigned()), TextHash(text.cast_unsigned())));
        let (action, undone) = (action(&row)?, row.try_get::<bool, _>("undone")?);
        let decision =
            cases.next().map(|keeper| Decision { action, keeper, others: cases.collect() });
        Ok((DecisionId(unsigned(&row, "id")?), decision.filter(|_| !undone)))
    };
    let query = sqlx::query("SELECT * FROM decisions WHERE project = $1 AND seq > $2");
    Ok(query.bind(project).bind(seq).try_map(read).fetch_all(tx).await?)
}

/// Newest first.
pub async fn list(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    before: Option<DecisionId>,
    limit: u32,
) -> Result<Page<Record>, Error> {
    let query = sqlx::query_as(
        "SELECT id, action, at, undone, ids[1] AS keep, ids[2:] AS remove
         FROM decisions d, LATERAL (
             SELECT ARRAY(SELECT (SELECT id FROM cases WHERE project = $1 AND number = named.number)
                          FROM unnest(d.cases) AS named (number)) AS ids OFFSET 0
         ) named
         WHERE project = $1 AND id < $2 ORDER BY id DESC LIMIT $3 + 1",
    );
    let query = query.bind(project).bind(before.map_or(i64::MAX, |id| id.0.into()));
    let bytes = |record: &Record| record.remove.iter().map(|id| id.len() + 3).sum();
    Page::read(query.bind(i64::from(limit)).fetch(db), limit, bytes).await
}
