//! The backward pass, checked against the forward one.

use std::collections::BTreeMap;

use candle_core::{Device, Result, Tensor, Var};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::review::{
    Objective,
    bert::{batch::Batch, classifier::Classifier, dropout::Dropout, loss, tiny::noise},
};

/// The top layer of the tiny model under a random head, and two texts of unequal length.
fn network(random: &mut Xoshiro256PlusPlus) -> Result<(Classifier, BTreeMap<String, Var>, Batch)> {
    let base = super::tiny();
    let mut variables = BTreeMap::new();
    for (name, weight) in base.weights_above(1).chain(&Classifier::blank_head(&base.config, 2)?) {
        variables.insert(name.clone(), Var::from_tensor(weight)?);
    }
    let head = &variables["head.weight"];
    head.set(&(noise(head.dims(), random) * 2.0)?)?;
    let weights = variables.iter().map(|(name, value)| (name.clone(), value.as_tensor().clone()));
    let classifier = Classifier::load(&base.config, 1, 2, weights.collect())?;
    let mut text = |tokens| noise(&[tokens, base.config.hidden_size], random) * 3.0;
    Ok((classifier, variables, Batch::pad(&[text(5)?, text(3)?])?))
}

#[test]
fn gradients_agree_with_finite_differences() -> Result<()> {
    const STEP: f32 = 1e-2;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (classifier, mut variables, mut batch) = network(&mut random)?;
    let input = Var::from_tensor(&batch.hidden)?;
    batch.hidden = input.as_tensor().clone();
    variables.insert("input".into(), input);

    let targets = Tensor::new(&[[1f32, 0.0], [0.0, 1.0]], &Device::Cpu)?;
    let dropout = Dropout::On(random.clone());
    let loss =
        || loss::asymmetric(&classifier.logits(&batch, &dropout)?, &targets, Objective::default());
    let gradients = loss()?.backward()?;
    for (name, variable) in &variables {
        let (start, direction) = (variable.detach().copy()?, noise(variable.dims(), &mut random));
        let loss_at = |distance: f32| {
            variable.set(&(&start + (&direction * f64::from(distance))?)?)?;
            loss()?.to_scalar::<f32>()
        };
        let measured = (loss_at(STEP)? - loss_at(-STEP)?) / (2.0 * STEP);
        variable.set(&start)?;
        let gradient = gradients.get(variable).expect("every weight has a gradient");
        let derived: f32 = (gradient * direction)?.sum_all()?.to_scalar()?;
        let tolerance = 3e-5 + 0.01 * measured.abs();
        assert!((derived - measured).abs() < tolerance, "{name}: {derived} against {measured}");
    }
    Ok(())
}

#[test]
fn a_power_step_finds_a_unit_shift_far_worse_than_a_random_one() -> Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (classifier, _, batch) = network(&mut random)?;
    let clean = classifier.logits(&batch, &Dropout::Off)?.detach();
    let drift = |shift: &Tensor| {
        loss::divergence(&clean, &classifier.logits(&batch.shifted(shift)?, &Dropout::Off)?)
    };
    let aimless = loss::worst_direction(&batch, drift, 0, &mut random)?;
    let worst = loss::worst_direction(&batch, drift, 1, &mut random)?;
    assert!(drift(&worst)?.to_scalar::<f32>()? > 5.0 * drift(&aimless)?.to_scalar::<f32>()?);

    let lengths = worst.broadcast_mul(&batch.mask)?.sqr()?.sum((1, 2))?.to_vec1()?;
    super::assert_close(&lengths, &[1.0, 1.0]);
    Ok(())
}
