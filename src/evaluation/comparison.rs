//! Ranks several models, and tests each pair over groups and over samples.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Column, Error, Name, Names,
    classification::{
        Labelled, Measure, Metrics, Output, Sets, Threshold, ZeroDivision, by_measure, slices,
    },
    statistics::{self, ChiSquaredTest, Correction, McNemar, SignedRanks, Spread, Wilcoxon},
};

const MAX_MODELS: usize = 30;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ModelComparisonRequest)]
pub struct Contest {
    pub models: Vec<Contestant>,
    /// As for one model. It is left out if the models have `values`.
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub truth: Option<Column<Names>>,
    pub labels: Option<Vec<Name>>,
    #[schema(value_type = Option<Vec<Name>>)]
    pub groups: Option<Column<Names>>,
    #[serde(default)]
    pub zero_division: ZeroDivision,
    /// What to rank and test by. For a loss, lower is better.
    #[serde(default)]
    pub measure: Measure,
    #[serde(default)]
    pub correction: Correction,
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Contestant {
    pub name: String,
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub predicted: Option<Column<Names>>,
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub scores: Option<Column<Vec<f64>>>,
    pub threshold: Option<Threshold>,
    /// In place of predictions: the measure in each group.
    pub values: Option<Vec<f64>>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ModelComparison)]
pub struct Standings {
    pub measure: Measure,
    /// Best first.
    pub models: Vec<Standing>,
    pub pairs: Vec<Pair>,
    /// Over the groups, for three models or more.
    #[schema(required)]
    pub friedman: Option<ChiSquaredTest>,
    pub notes: BTreeSet<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Standing {
    pub name: String,
    /// 1 for the best, as the mean over the groups if there are any.
    pub rank: f64,
    /// On all the samples.
    pub overall: BTreeMap<Measure, f64>,
    /// Of the measure.
    #[schema(required)]
    pub over_groups: Option<Spread>,
    /// The measure in each group, in the order of the groups' names.
    pub values: Vec<f64>,
    #[serde(skip)]
    predicted: Option<Sets>,
}

/// `a` ranks before `b`. Each `adjusted` p-value allows for the number of pairs.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ModelPair)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// With groups.
    #[schema(required)]
    pub wilcoxon: Option<SignedRanks>,
    #[schema(required)]
    pub wilcoxon_adjusted: Option<f64>,
    /// With predictions.
    #[schema(required)]
    pub mcnemar: Option<McNemar>,
    #[schema(required)]
    pub mcnemar_adjusted: Option<f64>,
}

impl Contest {
    pub fn compare(&self) -> Result<Standings, Error> {
        let names: BTreeSet<_> = self.models.iter().map(|model| &model.name).collect();
        if !(2..=MAX_MODELS).contains(&self.models.len()) || names.len() < self.models.len() {
            return Err(Error::invalid(
                "models",
                format!("needs 2 to {MAX_MODELS} models, each with a name of its own"),
            ));
        }
        let (data, mut models) = match &self.truth {
            Some(truth) => self.evaluated(truth).map(|(data, models)| (Some(data), models))?,
            None => (None, self.given()?),
        };
        if models.iter().any(|model| {
            model.values.iter().chain(model.overall.get(&self.measure)).any(|value| value.is_nan())
        }) {
            return Err(Error::invalid(
                "zero_division",
                format!("leaves {} undefined: make it 0 or 1", self.measure),
            ));
        }
        let (sign, groups) =
            (if self.measure.is_loss() { 1.0 } else { -1.0 }, models[0].values.len());
        let block = |group| {
            models
                .iter()
                .map(|model| {
                    sign * model.values.get(group).unwrap_or_else(|| &model.overall[&self.measure])
                })
                .collect()
        };
        let (ranks, friedman) =
            statistics::friedman(&(0..groups.max(1)).map(block).collect::<Vec<_>>());
        models.iter_mut().zip(ranks).for_each(|(model, rank)| model.rank = rank);
        models.sort_by(|a, b| a.rank.total_cmp(&b.rank));

        let (pairs, mut notes) = (self.pairs(&models, data.as_ref()), BTreeSet::new());
        let least = 2.0
            * 0.5_f64.powf(groups as f64)
            * if matches!(self.correction, Correction::FdrBh) { 1.0 } else { pairs.len() as f64 };
        if groups == 0 {
            notes.insert("without `groups` there are no signed ranks and no Friedman test".into());
        } else if least > 0.05 {
            notes.insert(format!("with {groups} groups no adjusted p-value of the signed ranks can be under {}: use more groups", least.min(1.0)));
        }
        Ok(Standings {
            measure: self.measure,
            models,
            pairs,
            friedman: friedman.filter(|_| groups > 1),
            notes,
        })
    }

    fn evaluated(&self, truth: &Column<Names>) -> Result<(Labelled, Vec<Standing>), Error> {
        let prefixes: Vec<_> = (0..self.models.len()).map(|at| format!("models[{at}].")).collect();
        let outputs: Vec<_> = (self.models.iter().zip(&prefixes))
            .map(|(model, prefix)| Output {
                prefix,
                predicted: model.predicted.as_ref(),
                scores: model.scores.as_ref(),
                threshold: model.threshold.as_ref(),
            })
            .collect();
        let data = Labelled::new(truth, self.labels.as_deref(), &outputs)?;
        let standing = |(model, &output): (&Contestant, &Output)| {
            let (predicted, zero) = (data.predictions(output)?, self.zero_division);
            let groups = self
                .groups
                .as_ref()
                .map(|groups| slices(&data, &predicted, groups, zero))
                .transpose()?;
            let values =
                groups.iter().flatten().map(|slice| self.measure.of(&slice.metrics)).collect();
            let metrics = Metrics::of(&data, &predicted, 0..data.samples, zero);
            Ok(Standing {
                overall: by_measure(|measure| Some(measure.of(&metrics))),
                predicted: Some(predicted),
                ..Standing::new(model, values)
            })
        };
        let models =
            self.models.iter().zip(&outputs).map(standing).collect::<Result<_, Error>>()?;
        Ok((data, models))
    }

    fn given(&self) -> Result<Vec<Standing>, Error> {
        let groups = self.models[0].values.as_ref().map_or(0, Vec::len);
        let standing = |(at, model): (usize, &Contestant)| match &model.values {
            Some(values) if values.len() == groups && groups > 0 => {
                Ok(Standing::new(model, values.clone()))
            }
            _ => Err(Error::invalid(
                &format!("models[{at}].values"),
                "needs as many values as each other model, unless there is a `truth`",
            )),
        };
        self.models.iter().enumerate().map(standing).collect()
    }

    fn pairs(&self, models: &[Standing], data: Option<&Labelled>) -> Vec<Pair> {
        let pair = |(a, b): (&Standing, &Standing)| Pair {
            a: a.name.clone(),
            b: b.name.clone(),
            wilcoxon: Wilcoxon { a: a.values.clone(), b: b.values.clone(), ..Wilcoxon::default() }
                .test()
                .ok(),
            wilcoxon_adjusted: None,
            mcnemar: data.zip(a.predicted.as_ref()).zip(b.predicted.as_ref()).map(
                |((data, a), b)| {
                    let is_right = |sets: &Sets, sample| sets.of(sample) == data.truth.of(sample);
                    let only = |one, other| {
                        (0..data.samples)
                            .filter(|&sample| is_right(one, sample) && !is_right(other, sample))
                            .count() as u64
                    };
                    McNemar::new(only(a, b), only(b, a))
                },
            ),
            mcnemar_adjusted: None,
        };
        let all = models
            .iter()
            .enumerate()
            .flat_map(|(at, a)| models[at + 1..].iter().map(move |b| (a, b)));
        let mut pairs: Vec<_> = all.map(pair).collect();
        let adjusted = |p_value: fn(&Pair) -> Option<f64>| {
            self.correction.adjust(&pairs.iter().filter_map(p_value).collect::<Vec<_>>())
        };
        let wilcoxon = adjusted(|pair| Some(pair.wilcoxon.as_ref()?.p_value));
        let mcnemar = adjusted(|pair| Some(pair.mcnemar.as_ref()?.p_value));
        for (at, pair) in pairs.iter_mut().enumerate() {
            (pair.wilcoxon_adjusted, pair.mcnemar_adjusted) =
                (wilcoxon.get(at).copied(), mcnemar.get(at).copied());
        }
        pairs
    }
}

impl Standing {
    fn new(model: &Contestant, values: Vec<f64>) -> Self {
        Self {
            name: model.name.clone(),
            rank: 0.0,
            overall: BTreeMap::new(),
            over_groups: Spread::of(&values),
            values,
            predicted: None,
        }
    }
}
