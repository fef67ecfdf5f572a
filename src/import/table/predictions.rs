//! A CSV of predictions: a row for each sample, and columns named `truth`, `predicted`, `score`,
//! `group` or after a model, each maybe followed by a colon and a label.

use super::{grid::Row, sources::delimited};
use crate::{
    evaluation::{Cells, Classification, Column, Contest, Contestant, Name},
    import::{Error, Hints, file},
};

/// Between the labels of one cell.
const LIST_SEPARATOR: char = '|';
const TRUTH: [&str; 3] = ["truth", "y_true", "label"];
const PREDICTED: [&str; 2] = ["predicted", "y_pred"];
const SCORES: [&str; 3] = ["score", "scores", "y_score"];
const GROUPS: [&str; 2] = ["group", "groups"];
const IGNORED: [&str; 3] = ["id", "text", ""];

pub fn read_classification(bytes: &[u8]) -> Result<Classification, Error> {
    with_table(bytes, |table| {
        Ok(Classification {
            truth: table.truth()?,
            predicted: table.classes(&PREDICTED)?,
            scores: table.column(&SCORES, false)?,
            groups: table.column(&GROUPS, false)?,
            labels: table.labels(),
            ..Classification::default()
        })
    })
}

pub fn read_contest(bytes: &[u8]) -> Result<Contest, Error> {
    with_table(bytes, |table| {
        let is_model = |source: &&str| {
            ![&TRUTH[..], &GROUPS, &IGNORED].iter().any(|names| is_among(source, names))
        };
        let mut models: Vec<Contestant> = Vec::new();
        for name in table.headings.iter().map(|heading| heading.source).filter(is_model) {
            if models.iter().all(|model| model.name != name) {
                models.push(Contestant {
                    name: name.into(),
                    predicted: table.classes(&[name])?,
                    ..Contestant::default()
                });
            }
        }
        Ok(Contest {
            models,
            truth: Some(table.truth()?),
            groups: table.column(&GROUPS, false)?,
            labels: table.labels(),
            ..Contest::default()
        })
    })
}

fn with_table<T>(bytes: &[u8], read: impl FnOnce(&Table) -> Result<T, Error>) -> Result<T, Error> {
    let grid = delimited::read(&file::decode(bytes, None)?.0, &Hints::default())?;
    let rows = grid.rows();
    let has_truth =
        |row: &Row| headings(*row).iter().any(|heading| is_among(heading.source, &TRUTH));
    let header = rows.iter().position(has_truth).ok_or_else(|| {
        Error::Shape("the body is no JSON object, nor a CSV with a `truth` column".into())
    })?;
    let mut table =
        Table { headings: headings(rows[header]), rows: &rows[header + 1..], has_lists: false };
    let is_text = |column| {
        table
            .headings
            .iter()
            .any(|heading| heading.column == column && is_among(heading.source, &IGNORED))
    };
    table.has_lists = table
        .rows
        .iter()
        .flat_map(|row| row.cells())
        .any(|cell| cell.text.contains(LIST_SEPARATOR) && !is_text(cell.column));
    read(&table)
}

struct Heading<'a> {
    column: u32,
    source: &'a str,
    label: Option<&'a str>,
}

fn headings(row: Row<'_>) -> Vec<Heading<'_>> {
    let split = row.cells().map(|cell| (cell.column, cell.text.split_once(':').unzip(), cell.text));
    split
        .map(|(column, (source, label), whole)| Heading {
            column,
            source: source.unwrap_or(whole).trim(),
            label: label.map(str::trim),
        })
        .collect()
}

fn is_among(source: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(source))
}

struct Table<'a> {
    headings: Vec<Heading<'a>>,
    rows: &'a [Row<'a>],
    has_lists: bool,
}

impl Table<'_> {
    fn of<'s>(&'s self, sources: &'s [&str]) -> impl Iterator<Item = &'s Heading<'s>> {
        self.headings.iter().filter(|heading| is_among(heading.source, sources))
    }

    /// Those of the truth's columns, or else of the scores'.
    fn label_names(&self) -> Vec<&str> {
        let [truth, scores] = [&TRUTH, &SCORES].map(|sources| {
            self.of(sources).filter_map(|heading| heading.label).collect::<Vec<_>>()
        });
        if truth.is_empty() { scores } else { truth }
    }

    fn labels(&self) -> Option<Vec<Name>> {
        Some(self.label_names().into_iter().map(Name::from).collect::<Vec<_>>())
            .filter(|labels| !labels.is_empty())
    }

    fn truth<C: Cells>(&self) -> Result<Column<C>, Error> {
        Ok(self.classes(&TRUTH)?.unwrap_or_default())
    }

    fn classes<C: Cells>(&self, sources: &[&str]) -> Result<Option<Column<C>>, Error> {
        self.column(sources, self.has_lists)
    }

    fn column<C: Cells>(
        &self,
        sources: &[&str],
        are_lists: bool,
    ) -> Result<Option<Column<C>>, Error> {
        let Some(first) = self.of(sources).next() else { return Ok(None) };
        let of_label = |label| {
            let missing =
                || Error::Shape(format!("the CSV has no column `{}:{label}`", first.source));
            self.of(sources).find(|heading| heading.label == Some(label)).ok_or_else(missing)
        };
        let headings = if first.label.is_some() {
            self.label_names().into_iter().map(of_label).collect::<Result<_, _>>()?
        } else {
            vec![first]
        };
        let mut column = Column::<C>::default();
        for row in self.rows {
            for heading in &headings {
                let text = row.exact_text(heading.column).trim();
                let pushed = if are_lists {
                    text.split(LIST_SEPARATOR)
                        .map(str::trim)
                        .filter(|label| !label.is_empty())
                        .try_for_each(|label| column.cells.push_text(label))
                } else {
                    push(&mut column.cells, text)
                };
                pushed.map_err(|problem| {
                    Error::Shape(format!("row {} of `{}`: {problem}", row.line(), heading.source))
                })?;
            }
            if are_lists || first.label.is_some() {
                column.end_row();
            }
        }
        Ok(Some(column))
    }
}

/// Spreadsheets write 1 as `1.0` or `TRUE`.
fn push(cells: &mut impl Cells, text: &str) -> Result<(), String> {
    match (text.parse::<f64>(), text.to_ascii_lowercase().parse::<bool>()) {
        _ if text.is_empty() => Err("the cell is empty".into()),
        (Ok(number), _) if text.contains('.') || number.is_nan() => cells.push_number(number),
        (_, Ok(flag)) => cells.push_whole(flag.into()),
        _ => cells.push_text(text),
    }
}
