//! Training on a team's own labels, and cross-validating that.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Error, Example, Model, Objective,
    bert::{self, Pretrained},
    model::Encoder,
    ngram,
    objective::sigmoid,
    prose::prose,
};
use crate::{
    evaluation::{Cells, Classification, Column, Evaluation, Name, Names, Splitting},
    watcher::Watcher,
};

const MAX_EXAMPLES: usize = 200_000;
const MAX_LABELS: usize = 100;
const MAX_LABEL_BYTES: usize = 200;
const MAX_FOLDS: usize = 20;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TrainingRequest)]
pub struct Training {
    examples: Vec<LabelledComment>,
    /// A BERT that the operator allows. Without it, the fast n-gram encoder.
    encoder: Option<String>,
    #[serde(default)]
    objective: Objective,
    bert: Option<bert::Settings>,
    #[serde(default)]
    seed: u64,
    /// For cross-validation, unless the examples have a `fold`. 5 by default.
    folds: Option<usize>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LabelledComment {
    text: String,
    /// Each 0 or 1. A label that is left out is 0.
    labels: BTreeMap<String, u8>,
    /// For cross-validation: its project.
    group: Option<Name>,
    fold: Option<usize>,
}

/// How a model is trained.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = TrainingPlan)]
pub struct Plan {
    /// Null for the n-gram encoder.
    #[schema(required)]
    pub encoder: Option<String>,
    objective: Objective,
    #[serde(skip_serializing_if = "Option::is_none")]
    bert: Option<bert::Settings>,
    seed: u64,
    pub labels: Vec<String>,
    examples: usize,
}

impl Training {
    /// Checks all that can be checked without training.
    pub fn plan(&self) -> Result<Plan, Error> {
        let mut positives = BTreeMap::<&String, usize>::new();
        for (at, example) in self.examples.iter().enumerate() {
            for (label, &flag) in &example.labels {
                if flag > 1 || label.len() > MAX_LABEL_BYTES {
                    let problem = format!(
                        "has `{label:.50}`: a label has at most {MAX_LABEL_BYTES} bytes, and is 0 or 1"
                    );
                    return Err(Error::invalid(&format!("examples[{at}].labels"), problem));
                }
                *positives.entry(label).or_default() += usize::from(flag);
            }
        }
        let examples = self.examples.len();
        if !(2..=MAX_EXAMPLES).contains(&examples) || !(1..=MAX_LABELS).contains(&positives.len()) {
            return Err(Error::invalid(
                "examples",
                format!("must be 2 to {MAX_EXAMPLES}, with 1 to {MAX_LABELS} labels"),
            ));
        } else if positives.values().all(|&count| count == 0 || count == examples) {
            return Err(Error::invalid(
                "examples",
                "all have the same labels, so there is nothing to learn",
            ));
        } else if !self.objective.is_sound() {
            return Err(Error::invalid(
                "objective",
                "needs a `margin` under 0.5, 1 to 10 `steps`, and other values from 0 to 10",
            ));
        } else if self.bert.is_some() && self.encoder.is_none() {
            return Err(Error::invalid("bert", "needs an `encoder`"));
        }
        let (encoder, labels) = (self.encoder.clone(), positives.into_keys().cloned().collect());
        let bert = encoder.as_ref().map(|_| self.bert.unwrap_or_default());
        Ok(Plan { encoder, objective: self.objective, bert, seed: self.seed, labels, examples })
    }

    /// `base` is the plan's encoder.
    pub fn train(
        &self,
        plan: &Plan,
        base: Option<&Arc<Pretrained>>,
        watcher: Watcher,
    ) -> Result<Model, Error> {
        plan.train(&self.read(plan), base, watcher)
    }

    /// Each example is judged by a model of the other folds. The slices are the groups, or else the folds.
    pub fn cross_validate(
        &self,
        plan: &Plan,
        base: Option<&Arc<Pretrained>>,
        watcher: Watcher,
    ) -> Result<Evaluation, Error> {
        let (examples, folds) = (self.read(plan), self.folds()?);
        let mut distinct = folds.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let mut logits = vec![Vec::new(); examples.len()];
        for (turn, &fold) in distinct.iter().enumerate() {
            let (unseen, seen): (Vec<_>, Vec<_>) =
                (0..examples.len()).partition(|&at| folds[at] == fold);
            let seen: Vec<_> = seen.into_iter().map(|at| examples[at].clone()).collect();
            let model = plan.train(&seen, base, &|done| {
                watcher((turn as f32 + done) / distinct.len() as f32)
            })?;
            let readings = model
                .read(&unseen.iter().map(|&at| examples[at].text.as_str()).collect::<Vec<_>>())?;
            unseen.into_iter().zip(readings).for_each(|(at, reading)| logits[at] = reading.logits);
        }

        let (mut truth, mut scores) = (Column::<Names>::default(), Column::<Vec<f64>>::default());
        for (example, logits) in examples.iter().zip(logits) {
            truth.cells.ids.extend(example.targets.iter().map(|&target| u32::from(target)));
            scores.cells.extend(logits.into_iter().map(|logit| f64::from(sigmoid(logit))));
            truth.end_row();
            scores.end_row();
        }
        let has_groups = self.examples.iter().any(|example| example.group.is_some());
        let groups =
            if has_groups { self.groups() } else { names(folds.iter().map(usize::to_string)) };
        let labels = Some(plan.labels.iter().map(|label| Name::from(label.as_str())).collect());
        Ok(Classification {
            truth,
            scores: Some(scores),
            labels,
            groups: Some(groups),
            ..Classification::default()
        }
        .evaluate()?)
    }

    /// Each example's fold: as given, or else drawn within its group.
    pub fn folds(&self) -> Result<Vec<usize>, Error> {
        let given: Vec<_> = self.examples.iter().filter_map(|example| example.fold).collect();
        let folds = match given.len() {
            0 => Splitting {
                groups: Some(self.groups()),
                samples: None,
                folds: self.folds,
                seed: self.seed,
            }
            .folds()?,
            count if count == self.examples.len() && self.folds.is_none() => given,
            _ => {
                return Err(Error::invalid(
                    "examples",
                    "must all have a `fold`, or else none, with `folds` saying how many to draw",
                ));
            }
        };
        let is_sound = folds.iter().any(|&fold| fold != folds[0])
            && folds.iter().all(|&fold| fold <= MAX_FOLDS);
        is_sound.then_some(folds).ok_or_else(|| {
            Error::invalid("folds", format!("must be at least two, numbered up to {MAX_FOLDS}"))
        })
    }

    fn groups(&self) -> Column<Names> {
        names(
            self.examples
                .iter()
                .map(|example| example.group.as_ref().map(Name::to_string).unwrap_or_default()),
        )
    }

    fn read(&self, plan: &Plan) -> Vec<Example> {
        let example = |LabelledComment { text, labels, .. }: &LabelledComment| Example {
            text: prose(text).into(),
            targets: plan.labels.iter().map(|label| labels.get(label) == Some(&1)).collect(),
        };
        self.examples.iter().map(example).collect()
    }
}

impl Plan {
    fn train(
        &self,
        examples: &[Example],
        base: Option<&Arc<Pretrained>>,
        watcher: Watcher,
    ) -> Result<Model, Error> {
        let encoder = match base.zip(self.bert) {
            None => Encoder::Ngrams(
                ngram::train(examples, self.objective, self.seed, watcher).ok_or(Error::Stopped)?,
            ),
            Some((base, settings)) => {
                let tuned =
                    bert::train(base, examples, settings, self.objective, self.seed, watcher)?;
                Encoder::Bert(base.clone(), Box::new(tuned))
            }
        };
        Ok(Model { labels: self.labels.clone(), encoder })
    }
}

fn names(all: impl Iterator<Item = String>) -> Column<Names> {
    let mut column = Column::<Names>::default();
    for name in all {
        column.cells.push_text(&name).expect("any text is a name");
    }
    column
}
