//! Fine-tuning: Adam on the top layers and the head.

use candle_core::{Device, Tensor, Var, backprop::GradStore};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Error, Pretrained, Settings, Tuned, Weights,
    batch::{PASS_TOKENS, epoch, passes},
    classifier::Classifier,
    frozen::Frozen,
    layer::Layer,
    loss,
};
use crate::{
    review::{Example, Objective},
    watcher::Watcher,
};

/// The most memory spent on the output of the frozen layers.
const CACHE_BYTES: usize = 1 << 30;
/// The head starts from nothing, so it learns this many times faster than the layers.
const HEAD_BOOST: f64 = 20.0;
/// The share of the steps over which the rate rises. It then falls to 0.
const WARM_UP: f64 = 0.1;

/// Tells `progress` the share of the work that is done, after every few hundred tokens.
pub fn train(
    base: &Pretrained,
    examples: &[Example],
    settings: Settings,
    objective: Objective,
    seed: u64,
    progress: Watcher,
) -> Result<Tuned, Error> {
    settings.check(base)?;
    let labels = examples.first().map_or(0, |example| example.targets.len());
    if labels == 0 || examples.iter().any(|example| example.targets.len() != labels) {
        return Err(Error::Examples);
    }
    let frozen_layers = base.config.num_hidden_layers - settings.layers;
    // Work is counted in forward passes of a text through a layer. A backward pass is worth two.
    let rounds = if objective.adversarial > 0.0 { 2 + usize::from(objective.steps) } else { 1 };
    let training_work = 3 * rounds * settings.layers;
    let total = examples.len() * (frozen_layers + settings.epochs * training_work);
    let mut done = 0;
    let mut advance = |work: usize| {
        done += work;
        progress(done as f32 / total as f32).continue_value().ok_or(Error::Stopped)
    };

    let mut texts = Vec::with_capacity(examples.len());
    for some in examples.chunks(settings.batch) {
        advance(0)?;
        for example in some {
            texts.push(base.tokenizer.split(&example.text, settings.max_tokens)?);
        }
    }
    let mut frozen = Frozen::new(base, frozen_layers, &texts, CACHE_BYTES);
    for pass in passes(&texts, 0..texts.len(), PASS_TOKENS) {
        frozen.keep(&pass)?;
        advance(pass.len() * frozen_layers)?;
    }

    let mut learner = Learner::new(base, frozen_layers, labels)?;
    let classifier = Classifier::load(&base.config, frozen_layers, labels, learner.weights())?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let batches: Vec<_> =
        (0..settings.epochs).flat_map(|_| epoch(&texts, settings.batch, &mut random)).collect();
    // The backward pass needs the activations of every trained layer at once.
    let budget = PASS_TOKENS / settings.layers.div_ceil(2);
    for (step, batch) in batches.iter().enumerate() {
        for pass in passes(&texts, batch.iter().copied(), budget) {
            let (input, targets) = (frozen.batch(&pass)?, targets(examples, &pass)?);
            let loss = loss::total(&classifier, &input, &targets, objective, &mut random)?;
            learner.accumulate(&(loss / settings.batch as f64)?)?;
            advance(pass.len() * training_work)?;
        }
        learner.step(settings.learning_rate * schedule(step, batches.len()))?;
    }
    Ok(Tuned::new(base, frozen_layers, labels, settings.max_tokens, learner.weights()))
}

/// `[text, label]`
fn targets(examples: &[Example], pass: &[usize]) -> candle_core::Result<Tensor> {
    let targets = pass.iter().flat_map(|&text| &examples[text].targets).map(|&has| f32::from(has));
    Tensor::from_iter(targets, &Device::Cpu)?.reshape((pass.len(), ()))
}

/// The share of the peak rate at a step.
fn schedule(step: usize, steps: usize) -> f64 {
    let time = (step as f64 + 0.5) / steps as f64;
    (time / WARM_UP).min((1.0 - time) / (1.0 - WARM_UP))
}

/// The weights being trained, and their gradients since the last step.
struct Learner {
    variables: Vec<(String, Var)>,
    gradients: GradStore,
    layers: AdamW,
    head: AdamW,
}

impl Learner {
    fn new(base: &Pretrained, frozen: usize, labels: usize) -> candle_core::Result<Self> {
        let head = Classifier::blank_head(&base.config, labels)?;
        let variables = (base.weights_above(frozen).chain(&head))
            .map(|(name, weight)| Ok((name.clone(), Var::from_tensor(weight)?)))
            .collect::<candle_core::Result<Vec<_>>>()?;
        let adam = |in_layer: bool| {
            let own = variables.iter().filter(|(name, _)| Layer::of(name).is_some() == in_layer);
            let parameters = ParamsAdamW { weight_decay: 0.0, ..ParamsAdamW::default() };
            AdamW::new(own.map(|(_, variable)| variable.clone()).collect(), parameters)
        };
        let (layers, head) = (adam(true)?, adam(false)?);
        Ok(Self { variables, gradients: GradStore::default(), layers, head })
    }

    fn weights(&self) -> Weights {
        self.variables
            .iter()
            .map(|(name, value)| (name.clone(), value.as_tensor().clone()))
            .collect()
    }

    fn accumulate(&mut self, loss: &Tensor) -> Result<(), Error> {
        if !loss.to_scalar::<f32>()?.is_finite() {
            return Err(Error::Diverged);
        }
        let gradients = loss.backward()?;
        for (_, variable) in &self.variables {
            // Detached, or it would keep every activation of its pass alive.
            let Some(gradient) = gradients.get(variable).map(Tensor::detach) else { continue };
            let sum = match self.gradients.remove(variable) {
                Some(sum) => (sum + gradient)?,
                None => gradient,
            };
            self.gradients.insert(variable, sum);
        }
        Ok(())
    }

    fn step(&mut self, rate: f64) -> candle_core::Result<()> {
        let gradients = std::mem::take(&mut self.gradients);
        self.layers.set_learning_rate(rate);
        self.head.set_learning_rate(rate * HEAD_BOOST);
        self.layers.step(&gradients)?;
        self.head.step(&gradients)
    }
}
