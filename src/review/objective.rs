//! What both encoders minimise: the asymmetric loss plus the virtual adversarial loss.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The defaults are the paper's. With both gammas and the margin at 0, the first loss is cross-entropy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Objective {
    /// How much less an easy positive counts.
    pub gamma_positive: f32,
    pub gamma_negative: f32,
    /// A negative that scores under this counts for nothing.
    pub margin: f32,
    /// The weight of the adversarial loss. 0 turns it off.
    pub adversarial: f32,
    /// The length of the perturbation.
    pub epsilon: f32,
    /// The steps of the search for the worst one.
    pub steps: u8,
}

impl Default for Objective {
    fn default() -> Self {
        Self {
            gamma_positive: 1.0,
            gamma_negative: 4.0,
            margin: 0.05,
            adversarial: 1.0,
            epsilon: 1.0,
            steps: 1,
        }
    }
}

impl Objective {
    pub(super) fn is_sound(&self) -> bool {
        [self.gamma_positive, self.gamma_negative, self.adversarial, self.epsilon]
            .iter()
            .all(|value| (0.0..=10.0).contains(value))
            && (0.0..0.5).contains(&self.margin)
            && (1..=10).contains(&self.steps)
    }

    /// The derivative of the asymmetric loss by the logit.
    pub(super) fn slope(&self, logit: f32, target: bool) -> f32 {
        const TINY: f32 = 1e-7;
        let chance = sigmoid(logit).clamp(TINY, 1.0 - TINY);
        // The loss is `-wrong^gamma * ln(1 - wrong)` on both sides.
        let (wrong, gamma, sign) = if target {
            (1.0 - chance, self.gamma_positive, -1.0)
        } else {
            (chance - self.margin, self.gamma_negative, 1.0)
        };
        if wrong <= 0.0 {
            return 0.0;
        }
        sign * chance
            * (1.0 - chance)
            * wrong.powf(gamma)
            * (1.0 / (1.0 - wrong) - gamma * (1.0 - wrong).ln() / wrong)
    }
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slope_is_that_of_the_papers_loss() {
        let loss = |logit: f64, target| {
            let chance = 1.0 / (1.0 + (-logit).exp());
            let shifted = (chance - 0.05).max(0.0);
            if target {
                -(1.0 - chance) * chance.ln()
            } else {
                -shifted.powi(4) * (1.0 - shifted).ln()
            }
        };
        for (logit, target) in
            [-4.0, -0.5, 0.3, 2.5].into_iter().flat_map(|logit| [(logit, true), (logit, false)])
        {
            let numeric = (loss(logit + 1e-5, target) - loss(logit - 1e-5, target)) / 2e-5;
            assert!(
                (f64::from(Objective::default().slope(logit as f32, target)) - numeric).abs()
                    < 1e-4,
                "{logit} {target}"
            );
        }
    }
}
