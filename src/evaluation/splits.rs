//! Seeded k-fold splits within each group.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Column, Error, Name, Names};

const MAX_SAMPLES: usize = 10_000_000;
const USUAL_FOLDS: usize = 5;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SplitRequest)]
pub struct Splitting {
    /// Each sample's group. Its class will do, for stratified folds.
    #[schema(value_type = Option<Vec<Name>>)]
    pub groups: Option<Column<Names>>,
    /// How many there are, if they are one group.
    pub samples: Option<usize>,
    /// 5 by default.
    pub folds: Option<usize>,
    #[serde(default)]
    pub seed: u64,
}

impl Splitting {
    /// Each sample's fold, from 0. The folds' sizes differ by one at most, in each group and in all.
    pub fn folds(&self) -> Result<Vec<usize>, Error> {
        let groups = match (&self.groups, self.samples) {
            (Some(groups), None) if !groups.has_rows() => groups.groups(),
            (None, Some(samples @ ..=MAX_SAMPLES)) => {
                vec![(Name::Number(0), (0..samples).collect())]
            }
            _ => {
                return Err(Error::invalid(
                    "groups",
                    format!(
                        "needs a name for each sample, unless `samples` gives their number, up to {MAX_SAMPLES}"
                    ),
                ));
            }
        };
        let (samples, count) =
            (groups.iter().map(|group| group.1.len()).sum(), self.folds.unwrap_or(USUAL_FOLDS));
        if !(2..=samples).contains(&count) {
            return Err(Error::invalid(
                "folds",
                format!("must be between 2 and the number of samples, {samples}"),
            ));
        }
        let (mut folds, mut turns) = (vec![0; samples], (0..count).cycle());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for (_, mut members) in groups {
            members.shuffle(&mut random);
            members.into_iter().zip(&mut turns).for_each(|(sample, fold)| folds[sample] = fold);
        }
        Ok(folds)
    }
}
