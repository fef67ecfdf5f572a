//! Truth and predictions as sets of labels, whichever way they were written.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::evaluation::{Column, Error, Name, Names};

pub const MAX_LABELS: usize = 10_000;
/// Samples times labels.
const MAX_CELLS: usize = 2_000_000_000;
const USUAL_THRESHOLD: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ClassificationKind)]
pub enum Kind {
    /// Two classes, of which the second is the positive one.
    Binary,
    MultiClass,
    MultiLabel,
}

/// A score at the threshold is positive.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Threshold {
    All(f64),
    ByLabel(Vec<f64>),
}

/// What one model said.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// Goes before its fields' names in an error.
    pub prefix: &'a str,
    pub predicted: Option<&'a Column<Names>>,
    pub scores: Option<&'a Column<Vec<f64>>>,
    pub threshold: Option<&'a Threshold>,
}

/// A set of labels for each sample, a bit for each label.
#[derive(Debug)]
pub struct Sets {
    words: usize,
    bits: Vec<u64>,
}

impl Sets {
    pub fn of(&self, sample: usize) -> &[u64] {
        &self.bits[sample * self.words..][..self.words]
    }

    pub fn has(&self, sample: usize, label: usize) -> bool {
        self.of(sample)[label / 64] >> (label % 64) & 1 == 1
    }

    fn put(&mut self, sample: usize, label: usize, is_in: bool) {
        self.bits[sample * self.words + label / 64] |= u64::from(is_in) << (label % 64);
    }
}

#[derive(Debug)]
pub struct Labelled {
    pub kind: Kind,
    pub labels: Vec<Name>,
    pub samples: usize,
    pub truth: Sets,
}

impl Labelled {
    /// Without `labels`, they are those that occur, in order, or else the columns' numbers.
    pub fn new(
        truth: &Column<Names>,
        labels: Option<&[Name]>,
        outputs: &[Output],
    ) -> Result<Self, Error> {
        let columns = || outputs.iter().filter_map(|output| output.predicted).chain([truth]);
        let has_lone_scores =
            outputs.iter().any(|output| output.scores.is_some_and(|scores| !scores.has_rows()));
        let labels: Vec<_> = match labels {
            Some(labels) => {
                labels.iter().map(|label| Name::from(label.to_string().as_str())).collect()
            }
            None if is_matrix(truth) => {
                (0..).map(Name::Number).take(truth.range(0).len()).collect()
            }
            None if has_lone_scores && truth.cells.names.len() == 2 => truth.cells.names.clone(),
            None => columns()
                .flat_map(Column::used)
                .cloned()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
        };
        let (samples, mut seen) = (truth.samples(), BTreeSet::new());
        if samples == 0 || labels.is_empty() {
            return Err(Error::invalid("truth", "needs at least one sample and one label"));
        } else if labels.len() > MAX_LABELS || samples.saturating_mul(labels.len()) > MAX_CELLS {
            return Err(Error::invalid(
                "truth",
                format!("may have {MAX_LABELS} labels, and {MAX_CELLS} samples times labels"),
            ));
        } else if let Some(label) = labels.iter().find(|label| !seen.insert(*label)) {
            return Err(Error::invalid("labels", format!("has `{label}` twice")));
        }
        let kind = match labels.len() {
            _ if truth.has_rows() => Kind::MultiLabel,
            2 => Kind::Binary,
            _ => Kind::MultiClass,
        };
        let mut labelled =
            Self { kind, labels, samples, truth: Sets { words: 0, bits: Vec::new() } };
        labelled.truth = labelled.named("truth", truth)?;
        Ok(labelled)
    }

    pub fn predictions(&self, output: Output) -> Result<Sets, Error> {
        let field = |name| format!("{}{name}", output.prefix);
        if let Some(scores) = output.scores {
            self.check_length(&field("scores"), scores.samples())?;
            let is_lone = !scores.has_rows() && self.kind == Kind::Binary;
            if !scores.has_rows() && self.kind == Kind::MultiClass {
                let problem = format!(
                    "has one number for each sample, which needs two `labels`, and there are {}",
                    self.labels.len()
                );
                return Err(Error::invalid(&field("scores"), problem));
            }
            self.check_width(
                &field("scores"),
                scores.ragged(if is_lone { 1 } else { self.labels.len() }),
            )?;
        }
        match (output.predicted, output.scores, output.threshold) {
            (Some(predicted), _, None) => self.named(&field("predicted"), predicted),
            (None, Some(scores), threshold) => self.scored(&field("threshold"), scores, threshold),
            _ => Err(Error::invalid(
                &field("predicted"),
                "is needed, or else `scores` with their `threshold`",
            )),
        }
    }

    pub fn check_length(&self, field: &str, samples: usize) -> Result<(), Error> {
        let unequal = || {
            Error::invalid(
                field,
                format!("has {samples} samples, and `truth` has {}", self.samples),
            )
        };
        (samples == self.samples).then_some(()).ok_or_else(unequal)
    }

    fn check_width(&self, field: &str, ragged: Option<(usize, usize)>) -> Result<(), Error> {
        ragged.map_or(Ok(()), |(sample, width)| {
            Err(Error::invalid(
                &format!("{field}[{sample}]"),
                format!("has {width} values, and there are {} labels", self.labels.len()),
            ))
        })
    }

    fn empty_sets(&self) -> Sets {
        let words = self.labels.len().div_ceil(64);
        Sets { words, bits: vec![0; words * self.samples] }
    }

    fn named(&self, field: &str, column: &Column<Names>) -> Result<Sets, Error> {
        self.check_length(field, column.samples())?;
        if column.has_rows() != (self.kind == Kind::MultiLabel) {
            return Err(Error::invalid(
                field,
                "must have rows if `truth` has, and otherwise a class for each sample",
            ));
        }
        let (mut sets, Names { ids, names, .. }) = (self.empty_sets(), &column.cells);
        if is_matrix(column) {
            self.check_width(field, column.ragged(self.labels.len()))?;
            if let Some(at) = ids.iter().position(|&id| id > 1) {
                let place =
                    format!("{field}[{}][{}]", at / self.labels.len(), at % self.labels.len());
                return Err(Error::invalid(
                    &place,
                    format!(
                        "is `{}`, and a row of numbers holds only 0 and 1",
                        names[ids[at] as usize]
                    ),
                ));
            }
            for (word, flags) in sets
                .bits
                .iter_mut()
                .zip(ids.chunks(self.labels.len()).flat_map(|row| row.chunks(64)))
            {
                *word = flags.iter().rev().fold(0, |word, &flag| word << 1 | u64::from(flag));
            }
            return Ok(sets);
        }
        let places: HashMap<_, _> = self.labels.iter().zip(0..).collect();
        let places: Vec<_> = names.iter().map(|name| places.get(name)).collect();
        for sample in 0..self.samples {
            for id in ids[column.range(sample)].iter().map(|&id| id as usize) {
                let unknown = || {
                    Error::invalid(
                        &format!("{field}[{sample}]"),
                        format!("has `{}`, which is not among the `labels`", names[id]),
                    )
                };
                sets.put(sample, *places[id].ok_or_else(unknown)?, true);
            }
        }
        Ok(sets)
    }

    fn scored(
        &self,
        field: &str,
        scores: &Column<Vec<f64>>,
        threshold: Option<&Threshold>,
    ) -> Result<Sets, Error> {
        let width = scores.range(0).len();
        let is_contest = scores.has_rows() && self.kind != Kind::MultiLabel;
        let thresholds = match threshold {
            Some(_) if is_contest => {
                return Err(Error::invalid(
                    field,
                    "has no use where the class with the highest score wins",
                ));
            }
            None => vec![USUAL_THRESHOLD; width],
            Some(&Threshold::All(threshold)) => vec![threshold; width],
            Some(Threshold::ByLabel(thresholds)) if thresholds.len() == width => thresholds.clone(),
            Some(Threshold::ByLabel(_)) => {
                return Err(Error::invalid(
                    field,
                    format!("must be one number, or a list of {width}"),
                ));
            }
        };
        let mut sets = self.empty_sets();
        for (sample, row) in scores.cells.chunks(width).enumerate() {
            if is_contest {
                let first_best = (0..width)
                    .fold(0, |best, label| if row[label] > row[best] { label } else { best });
                sets.put(sample, first_best, true);
            } else if self.kind == Kind::MultiLabel {
                (0..width)
                    .for_each(|label| sets.put(sample, label, row[label] >= thresholds[label]));
            } else {
                sets.put(sample, usize::from(row[0] >= thresholds[0]), true);
            }
        }
        Ok(sets)
    }
}

/// Rows of numbers are flags, and rows with a text are lists of labels.
fn is_matrix(column: &Column<Names>) -> bool {
    let Names { ids, names, .. } = &column.cells;
    column.has_rows() && !ids.is_empty() && names.iter().all(|name| matches!(name, Name::Number(_)))
}
