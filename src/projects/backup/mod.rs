//! A whole project as a file, and back. Only its name, its keys and its jobs are left out.

mod archive;

use std::{
    fs::File,
    io::{self, BufRead},
    pin::pin,
};

pub use archive::Invalid as InvalidBackup;
use futures_util::TryStreamExt;

use self::archive::{Reader, Writer};
use super::{Error, Name, Project, Projects};
use crate::{
    cpu,
    store::{
        self, Transaction,
        backup::{TABLES, Table},
        projects::ProjectId,
    },
};

const PROJECT: &str = "project.json";
const CHUNK_BYTES: usize = 256 * 1024;

impl Projects {
    /// A temporary file with the project as of one moment. Writes go on meanwhile.
    pub async fn back_up(&self, name: &Name) -> Result<File, Error> {
        let (mut tx, Project { row, .. }) = super::snapshot(&self.db, name).await?;
        let mut writer = Writer::new(tempfile::tempfile()?);
        writer.begin(PROJECT)?;
        writer.write(store::backup::read_project(&mut tx, row.id).await?.as_bytes())?;
        let mut chunk = Vec::new();
        for table in TABLES {
            writer.begin(&member(table))?;
            let mut rows = pin!(table.read(&mut tx, row.id).await?);
            loop {
                while chunk.len() < CHUNK_BYTES
                    && let Some(row) = rows.try_next().await?
                {
                    chunk.extend_from_slice(row.as_ref());
                }
                cpu::run(chunk.len(), || writer.write(&chunk)).await?;
                let is_last = chunk.len() < CHUNK_BYTES;
                chunk.clear();
                if is_last {
                    break;
                }
            }
        }
        Ok(writer.finish()?)
    }

    /// Makes a project of a backup, wholly or not at all. No project may have the name yet.
    pub async fn restore_backup(&self, name: &Name, file: File) -> Result<Project, Error> {
        let members = [PROJECT.into()].into_iter().chain(TABLES.map(member));
        let mut reader = cpu::aside(move |_| Reader::open(file, members)).await?;
        let (db, turn) = (self.db.clone(), self.turn(name).await);
        self.see_through(async move {
            let (name, mut tx) = (&turn.slot.name, db.begin().await?);
            let (row, true) = store::projects::lock_or_create(&mut tx, name).await? else {
                return Err(Error::Exists(name.clone()));
            };
            let json = io::read_to_string(reader.member(PROJECT)?)?;
            store::backup::write_project(&mut tx, row.id, &json).await?;
            for table in TABLES {
                restore_table(&mut tx, row.id, table, reader.member(&member(table))?).await?;
            }
            let project = super::lock(&mut tx, name).await?;
            tx.commit().await?;
            Ok(project)
        })
        .await
    }
}

async fn restore_table(
    tx: &mut Transaction,
    project: ProjectId,
    table: Table,
    mut lines: impl BufRead + Send,
) -> Result<(), Error> {
    let (prefix, mut sink) = (store::backup::row_prefix(project), table.write(tx).await?);
    let mut next_chunk = || {
        let mut chunk = Vec::new();
        while chunk.len() < CHUNK_BYTES && lines.fill_buf().map(|rest| !rest.is_empty())? {
            chunk.extend_from_slice(prefix.as_bytes());
            lines.read_until(b'\n', &mut chunk)?;
        }
        io::Result::Ok(chunk)
    };
    loop {
        let chunk = cpu::run(CHUNK_BYTES, &mut next_chunk).await?;
        if chunk.is_empty() {
            return Ok(sink.finish().await.map(drop)?);
        }
        sink.send(chunk).await?;
    }
}

fn member(table: Table) -> String {
    format!("{}.tsv", table.name)
}
