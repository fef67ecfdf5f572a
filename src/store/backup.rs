//! A project's rows as they are stored, in the text format of `COPY`, which all versions share.

use futures_util::{Stream, TryStreamExt};
use sqlx::{PgConnection, postgres::PgCopyIn};

use super::{Error, projects::ProjectId};

/// A table that has a project's rows, and its columns without `project` and the generated.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub name: &'static str,
    columns: &'static str,
}

macro_rules! case_columns {
    () => {
        "number, revision, created_at, uploaded_at, updated_at, deleted_at, id, title, precondition,
         steps, expected, module, extra"
    };
}

/// Backups hold these columns in this order, so a change here makes a new format.
pub const TABLES: [Table; 9] = [
    Table { name: "cases", columns: case_columns!() },
    Table { name: "placements", columns: "number, cluster, score, time_factor, basis" },
    Table {
        name: "old_versions",
        columns: concat!(case_columns!(), ", cluster, score, time_factor, basis"),
    },
    Table { name: "blocks", columns: "block, quarters, cases, sieve" },
    Table {
        name: "clusters",
        columns: "id, size, first_at, last_at, modules, name, keywords, typical, given_name, merged_into",
    },
    Table { name: "links", columns: "seq, a, b, score" },
    Table { name: "decisions", columns: "id, seq, at, action, cases, texts, undone" },
    Table { name: "duplicates", columns: "list, number, keeper, score, caution, confirmed" },
    Table { name: "changes", columns: "seq, at, event, cases, clusters" },
];

macro_rules! project_columns {
    () => {
        "settings, seq, next_case, next_cluster, cases, clusters, groups, removable, confirmed,
         needs_a_look, placed_alone, settings_changed, created_at, updated_at"
    };
}

impl Table {
    /// The project's rows, a line each.
    pub async fn read(
        self,
        tx: &mut PgConnection,
        ProjectId(project): ProjectId,
    ) -> Result<impl Stream<Item = Result<impl AsRef<[u8]>, Error>>, Error> {
        let Self { name, columns } = self;
        let copy =
            format!("COPY (SELECT {columns} FROM {name} WHERE project = {project}) TO STDOUT");
        Ok(tx.copy_out_raw(&copy).await?.map_err(Error::from))
    }

    /// Takes such lines, each after its `row_prefix`.
    pub async fn write(self, tx: &mut PgConnection) -> Result<PgCopyIn<&mut PgConnection>, Error> {
        let Self { name, columns } = self;
        Ok(tx.copy_in_raw(&format!("COPY {name} (project, {columns}) FROM STDIN")).await?)
    }
}

pub fn row_prefix(ProjectId(project): ProjectId) -> String {
    format!("{project}\t")
}

/// The project's own row as JSON, without its id and name.
pub async fn read_project(tx: &mut PgConnection, project: ProjectId) -> Result<String, Error> {
    let query = sqlx::query_scalar(concat!(
        "SELECT to_json(p)::text FROM (SELECT ",
        project_columns!(),
        " FROM projects WHERE id = $1) p"
    ));
    Ok(query.bind(project).fetch_one(tx).await?)
}

pub async fn write_project(
    tx: &mut PgConnection,
    project: ProjectId,
    json: &str,
) -> Result<(), Error> {
    let query = sqlx::query(concat!(
        "UPDATE projects SET (",
        project_columns!(),
        ") = (
             SELECT ",
        project_columns!(),
        " FROM json_populate_record(NULL::projects, $2::json)
         ) WHERE id = $1"
    ));
    query.bind(project).bind(json).execute(tx).await?;
    Ok(())
}
