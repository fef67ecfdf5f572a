//! Reading cases, and taking versions of them out of use.

use sqlx::{FromRow, PgConnection, PgExecutor, PgPool, Row, postgres::PgRow};

use super::{Error, Page, from_json, projects::ProjectId, signed, unsigned};
use crate::{
    case::{self, Case, CaseNumber, Text, Time},
    cluster::{Arrival, ClusterId, Placement},
    duplicates::Entrant,
};

/// One version of a case, with what the service knows about it.
#[derive(Clone, Debug)]
pub struct Version {
    pub number: CaseNumber,
    pub id: String,
    /// Counts from 1.
    pub revision: u32,
    pub uploaded_at: Time,
    pub case: Case,
}

impl Version {
    pub fn entrant(&self) -> Entrant<'_> {
        Entrant::new(self.number, &self.case)
    }

    pub fn arrival(&self) -> Arrival<'_> {
        Arrival {
            number: self.number,
            text: &self.case.text,
            created_at: self.case.created_at,
            uploaded_at: self.uploaded_at,
        }
    }
}

/// A version has a placement unless it was deleted.
#[derive(Clone, Debug)]
pub struct StoredCase {
    pub version: Version,
    pub placement: Option<Placement>,
    pub deleted_at: Option<Time>,
}

impl StoredCase {
    /// About its size in an answer.
    pub(super) fn bytes(&self) -> usize {
        let case = &self.version.case;
        300 + case.bytes() + 3 * case.text.parts().count()
    }
}

impl FromRow<'_, PgRow> for StoredCase {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let case = Case {
            text: text(row)?,
            module: row.try_get("module")?,
            created_at: row.try_get("created_at")?,
            updated_at: row.try_get("updated_at")?,
            extra: from_json(row, "extra")?,
        };
        let placement = |basis: &str| -> sqlx::Result<_> {
            Ok(Placement {
                cluster: ClusterId(unsigned(row, "cluster")?),
                basis: basis.parse().map_err(sqlx::Error::decode)?,
                score: row.try_get("score")?,
                time_factor: row.try_get("time_factor")?,
            })
        };
        Ok(Self {
            version: Version {
                number: CaseNumber(unsigned(row, "number")?),
                id: row.try_get("id")?,
                revision: unsigned(row, "revision")?,
                uploaded_at: row.try_get("uploaded_at")?,
                case,
            },
            placement: row.try_get::<Option<&str>, _>("basis")?.map(placement).transpose()?,
            deleted_at: row.try_get("deleted_at")?,
        })
    }
}

fn text(row: &PgRow) -> sqlx::Result<Text> {
    Ok(Text {
        title: row.try_get("title")?,
        precondition: row.try_get("precondition")?,
        steps: row.try_get("steps")?,
        expected: row.try_get("expected")?,
    })
}

/// A query on `cases` with their placements. `OFFSET 0` keeps the join a lookup by key, which the
/// planner gives up when its statistics date from before an upload.
macro_rules! select_cases {
    ($rest:literal) => {
        concat!(
            "SELECT c.*, p.cluster, p.score, p.time_factor, p.basis FROM cases c LEFT JOIN LATERAL (
                 SELECT * FROM placements WHERE project = c.project AND number = c.number OFFSET 0
             ) p ON true ",
            $rest
        )
    };
}
pub(super) use select_cases;

pub async fn find(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    id: &str,
) -> Result<Option<StoredCase>, Error> {
    let query = sqlx::query_as(select_cases!("WHERE c.project = $1 AND c.id = $2"));
    Ok(query.bind(project).bind(id).fetch_optional(db).await?)
}

/// Those of `numbers` that exist, deleted or not, in order.
pub async fn load(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    numbers: &[CaseNumber],
) -> Result<Vec<StoredCase>, Error> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as(concat!(
        "SELECT found.* FROM unnest($2) AS wanted (number), LATERAL (",
        select_cases!("WHERE c.project = $1 AND c.number = wanted.number OFFSET 0) found")
    ));
    let mut cases: Vec<StoredCase> =
        query.bind(project).bind(signed(numbers)).fetch_all(db).await?;
    cases.sort_unstable_by_key(|case| case.version.number);
    Ok(cases)
}

/// The texts of those of `numbers` that exist, in no order.
pub async fn texts(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    numbers: &[CaseNumber],
) -> Result<Vec<Text>, Error> {
    let query = sqlx::query(
        "SELECT found.* FROM unnest($2) AS wanted (number), LATERAL (
             SELECT title, precondition, steps, expected FROM cases WHERE project = $1 AND number = wanted.number OFFSET 0
         ) found",
    );
    Ok(query.bind(project).bind(signed(numbers)).try_map(|row| text(&row)).fetch_all(db).await?)
}

/// Cases that are not deleted, by number.
pub async fn list(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    after: Option<CaseNumber>,
    limit: u32,
) -> Result<Page<StoredCase>, Error> {
    let query = sqlx::query_as(select_cases!(
        "WHERE c.project = $1 AND c.number > $2 AND deleted_at IS NULL ORDER BY c.number LIMIT $3 + 1"
    ));
    let query = query.bind(project).bind(after.map_or(-1, |number| i64::from(number.0)));
    Page::read(query.bind(i64::from(limit)).fetch(db), limit, StoredCase::bytes).await
}

/// A case's versions below revision `before`, the current one included, newest first.
pub async fn history(
    db: &PgPool,
    project: ProjectId,
    number: CaseNumber,
    before: Option<u32>,
    limit: u32,
) -> Result<Page<StoredCase>, Error> {
    let query = sqlx::query_as(concat!(
        "SELECT * FROM (SELECT * FROM old_versions UNION ALL ",
        select_cases!(") AS versions WHERE project = $1 AND number = $2 AND revision < $3 "),
        "ORDER BY revision DESC LIMIT $4 + 1"
    ));
    let query = query.bind(project).bind(number.0.cast_signed());
    let rows = query.bind(before.map_or(i64::MAX, i64::from)).bind(i64::from(limit)).fetch(db);
    Page::read(rows, limit, StoredCase::bytes).await
}

/// Moves the current versions into history, to make room for new ones.
pub async fn retire(
    tx: &mut PgConnection,
    project: ProjectId,
    numbers: &[CaseNumber],
) -> Result<(), Error> {
    if numbers.is_empty() {
        return Ok(());
    }
    let query = sqlx::query(concat!(
        "WITH unplaced AS (DELETE FROM placements WHERE project = $1 AND number = ANY($2)),
              removed AS (DELETE FROM cases WHERE project = $1 AND number = ANY($2))
         INSERT INTO old_versions ",
        select_cases!("WHERE c.project = $1 AND c.number = ANY($2)")
    ));
    // Planned anew each time, since there may be one case or all of them.
    query.persistent(false).bind(project).bind(signed(numbers)).execute(tx).await?;
    Ok(())
}

/// Records that unchanged cases were sent with a later `updated_at`.
pub async fn touch(
    tx: &mut PgConnection,
    project: ProjectId,
    touched: &[(CaseNumber, Time)],
) -> Result<(), Error> {
    if touched.is_empty() {
        return Ok(());
    }
    let (numbers, times): (Vec<_>, Vec<_>) = touched.iter().copied().unzip();
    let query = sqlx::query(
        "UPDATE cases SET updated_at = touched.at FROM unnest($2, $3) AS touched (number, at)
         WHERE project = $1 AND cases.number = touched.number",
    );
    query.persistent(false).bind(project).bind(signed(&numbers)).bind(times).execute(tx).await?;
    Ok(())
}

pub async fn delete(
    tx: &mut PgConnection,
    project: ProjectId,
    numbers: &[CaseNumber],
) -> Result<(), Error> {
    if numbers.is_empty() {
        return Ok(());
    }
    let query = sqlx::query(
        "WITH unplaced AS (DELETE FROM placements WHERE project = $1 AND number = ANY($2))
         UPDATE cases SET deleted_at = $3 WHERE project = $1 AND number = ANY($2)",
    );
    query
        .persistent(false)
        .bind(project)
        .bind(signed(numbers))
        .bind(case::now())
        .execute(tx)
        .await?;
    Ok(())
}
