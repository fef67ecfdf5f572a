//! A project's cases, clusters or duplicates as a file, all as of one moment.

mod duplicates;

use std::fs::File;

use chrono_tz::Tz;
use foldhash::HashMap;
use serde::Deserialize;
use sqlx::PgConnection;
use utoipa::ToSchema;

use super::{CaseView, Error, Name, Projects};
use crate::{
    cluster::ClusterId,
    cpu,
    export::{
        self, CASE_COLUMNS,
        Cell::{self, Number, Text},
        Column, Format, Writer,
    },
    store::{
        self,
        clusters::{Cluster, Order},
        projects::ProjectId,
    },
};

const ROWS_PER_READ: u32 = 5000;

const CLUSTER_COLUMNS: [Column; 8] = [
    ("id", 8),
    ("name", 24),
    ("size", 8),
    ("keywords", 40),
    ("typical_cases", 50),
    ("modules", 30),
    ("first_at", 26),
    ("last_at", 26),
];

#[derive(Clone, Copy, Debug, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ExportContent)]
pub enum Content {
    Cases,
    Clusters,
    /// The keep/remove list.
    Duplicates,
}

/// A temporary file, so that a slow client holds no connection to the database.
pub struct Export {
    pub file: File,
    pub cut_cells: usize,
}

impl From<export::Error> for Error {
    fn from(error: export::Error) -> Self {
        match error {
            export::Error::TooManyRows => Self::TooManyRows,
            export::Error::Io(error) => error.into(),
        }
    }
}

impl Projects {
    pub async fn export(
        &self,
        name: &Name,
        content: Content,
        format: Format,
    ) -> Result<Export, Error> {
        let (mut tx, project) = super::snapshot(&self.db, name).await?;
        let (id, zone) = (project.row.id, project.settings.timezone);
        let clusters = all_clusters(&mut tx, id).await?;

        let file = tempfile::tempfile()?;
        let columns = match content {
            Content::Cases => &CASE_COLUMNS[..],
            Content::Clusters => &CLUSTER_COLUMNS,
            Content::Duplicates => &duplicates::COLUMNS,
        };
        let mut writer = Writer::new(format, columns, file.try_clone()?)?;
        match content {
            Content::Cases => write_cases(&mut tx, id, zone, &clusters, &mut writer).await?,
            Content::Duplicates => duplicates::write(&mut tx, id, &mut writer).await?,
            Content::Clusters => {
                let mut clusters = clusters.into_iter();
                cpu::run(cpu::HEAVY, || {
                    clusters.try_for_each(|cluster| {
                        writer.write(cluster, |cluster| cluster_cells(cluster, zone))
                    })
                })
                .await?;
            }
        }
        drop(tx);
        let cut_cells = cpu::run(cpu::HEAVY, || writer.finish()).await?;
        Ok(Export { file, cut_cells })
    }
}

async fn all_clusters(tx: &mut PgConnection, project: ProjectId) -> Result<Vec<Cluster>, Error> {
    let mut clusters: Vec<Cluster> = Vec::new();
    loop {
        let after = clusters.last().map(|last| (Order::Size.rank(last), last.id));
        let page =
            store::clusters::list(&mut *tx, project, Order::Size, after, ROWS_PER_READ).await?;
        clusters.extend(page.items);
        if !page.has_more {
            return Ok(clusters);
        }
    }
}

async fn write_cases(
    tx: &mut PgConnection,
    project: ProjectId,
    zone: Tz,
    clusters: &[Cluster],
    writer: &mut Writer,
) -> Result<(), Error> {
    let names: HashMap<_, _> =
        clusters.iter().map(|cluster| (cluster.id, cluster.name.as_str())).collect();
    let mut after = None;
    loop {
        let page = store::cases::list(&mut *tx, project, after, ROWS_PER_READ).await?;
        after = page.items.last().map(|last| last.version.number);
        let mut cases = page.items.into_iter().map(CaseView::from);
        cpu::run(cpu::HEAVY, || {
            cases.try_for_each(|case| writer.write(case, |case| case_cells(case, &names, zone)))
        })
        .await?;
        if !page.has_more {
            return Ok(());
        }
    }
}

fn case_cells(
    CaseView { id, content: case, cluster, .. }: CaseView,
    names: &HashMap<ClusterId, &str>,
    zone: Tz,
) -> Vec<Cell> {
    let cluster = cluster.unwrap_or(ClusterId(0));
    let name = names.get(&cluster).copied().unwrap_or_default();
    export::case_cells(id, case, (cluster, name), zone)
}

fn cluster_cells(cluster: Cluster, zone: Tz) -> Vec<Cell> {
    let typical = cluster.typical_cases.iter().map(|case| format!("{}: {}", case.id, case.title));
    let modules =
        cluster.modules.iter().map(|module| format!("{} ({})", module.name, module.cases));
    vec![
        Number(cluster.id.0),
        Text(cluster.name),
        Number(cluster.size),
        Text(cluster.keywords.join(" ")),
        lines(typical),
        lines(modules),
        Cell::time(cluster.first_at, zone),
        Cell::time(cluster.last_at, zone),
    ]
}

fn lines(lines: impl Iterator<Item = String>) -> Cell {
    Text(lines.collect::<Vec<_>>().join("\n"))
}
