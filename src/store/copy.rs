//! Bulk writes through binary `COPY`.

use sqlx::{Encode, PgConnection, Postgres, encode::IsNull, postgres::PgArgumentBuffer};

use super::{Error, cases::Version, projects::ProjectId, to_json};
use crate::{case::CaseNumber, cluster::Placement};

/// The signature, no flags and no extension.
const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const TRAILER: i16 = -1;
const NULL: i32 = -1;
/// Small enough for the server to work on one message while the next is encoded.
const MESSAGE_BYTES: usize = 64 * 1024;

type Field<'a> = &'a (dyn Encode<'a, Postgres> + Sync);

pub async fn copy_versions(
    tx: &mut PgConnection,
    project: ProjectId,
    versions: &[Version],
) -> Result<(), Error> {
    let statement = "COPY cases (project, number, revision, created_at, uploaded_at, updated_at, id, title,
                                 precondition, steps, expected, module, extra) FROM STDIN (FORMAT binary)";
    copy(
        tx,
        statement,
        versions.iter(),
        |Version { number, id, revision, uploaded_at, case }, buffer| {
            let (number, revision) = (number.0.cast_signed(), revision.cast_signed());
            let (text, extra) = (&case.text, to_json(&case.extra));
            let fields: [Field; _] = [
                &project,
                &number,
                &revision,
                &case.created_at,
                uploaded_at,
                &case.updated_at,
                id,
                &text.title,
                &text.precondition,
                &text.steps,
                &text.expected,
                &case.module,
                &extra,
            ];
            encode_row(&fields, buffer)
        },
    )
    .await
}

pub async fn copy_placements(
    tx: &mut PgConnection,
    project: ProjectId,
    placements: &[(CaseNumber, Placement)],
) -> Result<(), Error> {
    let statement = "COPY placements (project, number, cluster, score, time_factor, basis) FROM STDIN (FORMAT binary)";
    copy(tx, statement, placements.iter(), |(number, placement), buffer| {
        let (number, cluster) = (number.0.cast_signed(), placement.cluster.0.cast_signed());
        let basis: &str = placement.basis.into();
        encode_row(
            &[&project, &number, &cluster, &placement.score, &placement.time_factor, &basis],
            buffer,
        )
    })
    .await
}

async fn copy<T>(
    tx: &mut PgConnection,
    statement: &str,
    rows: impl ExactSizeIterator<Item = T>,
    encode: impl Fn(T, &mut PgArgumentBuffer) -> sqlx::Result<()>,
) -> Result<(), Error> {
    if rows.len() == 0 {
        return Ok(());
    }
    let mut sink = tx.copy_in_raw(statement).await?;
    let mut buffer = PgArgumentBuffer::default();
    buffer.extend(HEADER);
    for row in rows {
        encode(row, &mut buffer)?;
        if buffer.len() >= MESSAGE_BYTES {
            sink.send(std::mem::take(&mut buffer).as_slice()).await?;
            buffer.reserve(2 * MESSAGE_BYTES);
        }
    }
    buffer.extend(TRAILER.to_be_bytes());
    sink.send(buffer.as_slice()).await?;
    sink.finish().await?;
    Ok(())
}

/// A field has the same encoding in a row as in a query's arguments, after its length.
fn encode_row(fields: &[Field], buffer: &mut PgArgumentBuffer) -> sqlx::Result<()> {
    buffer.extend((fields.len() as u16).to_be_bytes());
    for field in fields {
        buffer.extend(NULL.to_be_bytes());
        let start = buffer.len();
        if let IsNull::No = field.encode_by_ref(buffer).map_err(sqlx::Error::Encode)? {
            let length = (buffer.len() - start) as u32;
            buffer[start - 4..start].copy_from_slice(&length.to_be_bytes());
        }
    }
    Ok(())
}
