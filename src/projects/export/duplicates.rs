//! The keep/remove list: a row for each case of each group, its keeper first.

use serde::Serialize;
use sqlx::PgConnection;

use super::{Error, ROWS_PER_READ};
use crate::{
    cluster::ClusterId,
    cpu,
    duplicates::{Caution, List, Verdict},
    export::{
        Cell::{self, Figure, Number, Text},
        Column, Writer,
    },
    store::{
        self,
        duplicates::{Filter, Group, Member},
        projects::ProjectId,
    },
};

pub(super) const COLUMNS: [Column; 11] = [
    ("group", 8),
    ("action", 10),
    ("id", 16),
    ("title", 50),
    ("module", 20),
    ("cluster", 8),
    ("keep", 16),
    ("verdict", 10),
    ("score", 8),
    ("caution", 20),
    ("confirmed", 10),
];

#[derive(Serialize)]
struct Line {
    group: u32,
    action: &'static str,
    id: String,
    title: String,
    module: String,
    cluster: ClusterId,
    keep: String,
    verdict: Option<Verdict>,
    score: Option<f32>,
    caution: Option<Caution>,
    confirmed: bool,
}

pub(super) async fn write(
    tx: &mut PgConnection,
    project: ProjectId,
    writer: &mut Writer,
) -> Result<(), Error> {
    let mut number = 0;
    for list in List::ALL {
        let (filter, mut after) = (Filter { list, ..Filter::default() }, None);
        loop {
            let page =
                store::duplicates::groups(&mut *tx, project, &filter, after, ROWS_PER_READ).await?;
            after = page.next;
            let mut lines = Vec::new();
            for mut group in page.items {
                let mut has_more = group.removals > i64::from(store::duplicates::MEMBERS_SHOWN);
                while has_more {
                    let (key, last) = (
                        (list, group.position.keeper),
                        group.remove.last().map(|last| last.number),
                    );
                    let more =
                        store::duplicates::members(&mut *tx, project, key, last, ROWS_PER_READ)
                            .await?;
                    group.remove.extend(more.items);
                    has_more = more.has_more;
                }
                number += 1;
                lines.extend(lines_of(number, list, group));
            }
            cpu::run(cpu::HEAVY, || {
                lines.into_iter().try_for_each(|line| writer.write(line, cells))
            })
            .await?;
            if after.is_none() {
                break;
            }
        }
    }
    Ok(())
}

fn lines_of(number: u32, list: List, group: Group) -> impl Iterator<Item = Line> {
    let Group { position, keep, title, module, cluster, confirmed, remove, .. } = group;
    let keeper = Member {
        number: position.keeper,
        id: keep.clone(),
        title,
        module,
        cluster,
        verdict: None,
        score: None,
        caution: None,
        confirmed,
    };
    std::iter::once(keeper).chain(remove).map(move |case| Line {
        group: number,
        action: match list {
            _ if case.number == position.keeper => "keep",
            List::Safe => "remove",
            List::NeedsALook => "look",
        },
        id: case.id,
        title: case.title,
        module: case.module,
        cluster: case.cluster,
        keep: keep.clone(),
        verdict: case.verdict,
        score: case.score,
        caution: case.caution,
        confirmed: case.confirmed,
    })
}

fn cells(line: Line) -> Vec<Cell> {
    let word = |word: Option<&str>| Text(word.unwrap_or_default().to_owned());
    vec![
        Number(line.group),
        word(Some(line.action)),
        Text(line.id),
        Text(line.title),
        Text(line.module),
        Number(line.cluster.0),
        Text(line.keep),
        word(line.verdict.map(Into::into)),
        Figure(line.score.map(|score| format!("{score:.3}")).unwrap_or_default()),
        word(line.caution.map(Into::into)),
        word(Some(if line.confirmed { "yes" } else { "no" })),
    ]
}
