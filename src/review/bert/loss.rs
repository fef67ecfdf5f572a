//! The [`Objective`] on tensors. Every loss is a sum over texts and labels.

use candle_core::{Result, Tensor, Var};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{batch::Batch, classifier::Classifier, dropout::Dropout};
use crate::review::Objective;

/// Keeps logarithms, powers and quotients finite, and their gradients too.
const TINY: f64 = 1e-30;
/// The length of the perturbation while it is searched for: small beside the hidden states, yet
/// enough to move a logit by more than its rounding.
const PROBE: f64 = 0.1;

pub fn total(
    classifier: &Classifier,
    batch: &Batch,
    targets: &Tensor,
    objective: Objective,
    random: &mut Xoshiro256PlusPlus,
) -> Result<Tensor> {
    // One dropout for every pass, so that their outputs differ by the perturbation alone.
    let dropout = Dropout::On(Xoshiro256PlusPlus::from_rng(random));
    let logits_of = |batch: &Batch| classifier.logits(batch, &dropout);
    let logits = logits_of(batch)?;
    let supervised = asymmetric(&logits, targets, objective)?;
    if objective.adversarial <= 0.0 {
        return Ok(supervised);
    }
    let clean = logits.detach();
    let drift = |shift: &Tensor| divergence(&clean, &logits_of(&batch.shifted(shift)?)?);
    let direction = worst_direction(batch, drift, objective.steps, random)?;
    let adversarial = drift(&(direction * f64::from(objective.epsilon))?)?;
    supervised + adversarial * f64::from(objective.adversarial)
}

/// `−y (1−p)^γ₊ ln p − (1−y) q^γ₋ ln(1−q)`, where `q = max(p − margin, 0)`.
pub fn asymmetric(logits: &Tensor, targets: &Tensor, objective: Objective) -> Result<Tensor> {
    let (ln_p, ln_not_p) = log_probabilities(logits)?;
    let positive = ((&ln_not_p * f64::from(objective.gamma_positive))?.exp()? * ln_p)?;
    let not_q = (ln_not_p.exp()? + f64::from(objective.margin))?.clamp(TINY, 1.0)?;
    let q = (1.0 - &not_q)?.maximum(TINY)?;
    let negative = (q.powf(objective.gamma_negative.into())? * not_q.log()?)?;
    ((targets * positive)? + ((1.0 - targets)? * negative)?)?.sum_all()?.neg()
}

/// The KL divergence between the Bernoulli distributions of two sets of logits.
pub fn divergence(clean: &Tensor, perturbed: &Tensor) -> Result<Tensor> {
    let (ln_p, ln_not_p) = log_probabilities(clean)?;
    let (ln_q, ln_not_q) = log_probabilities(perturbed)?;
    let term = |ln_p: Tensor, ln_q: Tensor| ln_p.exp()? * (ln_p - ln_q)?;
    (term(ln_p, ln_q)? + term(ln_not_p, ln_not_q)?)?.sum_all()
}

/// For each text, the unit shift of its hidden states that `drift` grows fastest along. The drift
/// and its gradient are 0 at no shift, so this is power iteration on its Hessian.
pub fn worst_direction(
    batch: &Batch,
    drift: impl Fn(&Tensor) -> Result<Tensor>,
    steps: u8,
    random: &mut Xoshiro256PlusPlus,
) -> Result<Tensor> {
    let noise = (0..batch.hidden.elem_count()).map(|_| random.random_range(-1f32..1.0)).collect();
    let noise = Tensor::from_vec(noise, batch.hidden.shape(), batch.hidden.device())?;
    let mut direction = unit(&noise.broadcast_mul(&batch.mask)?)?;
    for _ in 0..steps {
        let probe = Var::from_tensor(&(&direction * PROBE)?)?;
        if let Some(gradient) = drift(&probe)?.backward()?.get(&probe) {
            direction = unit(&gradient.detach())?;
        }
    }
    Ok(direction)
}

fn unit(shifts: &Tensor) -> Result<Tensor> {
    shifts.broadcast_div(&(shifts.sqr()?.sum_keepdim((1, 2))? + TINY)?.sqrt()?)
}

/// `ln p` and `ln(1−p)`, in a form that cannot overflow.
fn log_probabilities(logits: &Tensor) -> Result<(Tensor, Tensor)> {
    let softplus = (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
    Ok(((logits - &softplus)?, softplus.neg()?))
}

#[cfg(test)]
mod tests {
    use candle_core::Device;

    use super::*;

    /// The asymmetric loss of one label, and its slope.
    fn at(logit: f32, target: f32, objective: Objective) -> Result<(f32, f32)> {
        let logits = Var::new(logit, &Device::Cpu)?;
        let loss = asymmetric(&logits, &Tensor::new(target, &Device::Cpu)?, objective)?;
        let slope = loss.backward()?.get(&logits).expect("a gradient").to_scalar()?;
        Ok((loss.to_scalar()?, slope))
    }

    #[test]
    fn the_asymmetric_loss_follows_its_formula() -> Result<()> {
        let paper = Objective::default();
        assert!((at(0.0, 1.0, paper)?.0 + 0.5 * 0.5f32.ln()).abs() < 1e-6);
        assert!((at(0.0, 0.0, paper)?.0 + 0.45f32.powi(4) * 0.55f32.ln()).abs() < 1e-6);
        assert_eq!(at(-4.0, 0.0, paper)?, (0.0, 0.0), "a negative under the margin");
        Ok(())
    }

    #[test]
    fn without_gammas_or_margin_it_is_cross_entropy() -> Result<()> {
        let plain =
            Objective { gamma_positive: 0.0, gamma_negative: 0.0, margin: 0.0, ..<_>::default() };
        for logit in [-50f32, -2.0, 0.0, 3.0, 50.0] {
            for target in [0.0, 1.0] {
                let expected = 1.0 / (1.0 + (-logit).exp()) - target;
                assert!((at(logit, target, plain)?.1 - expected).abs() < 1e-5, "{logit} {target}");
            }
        }
        Ok(())
    }
}
