//! The part of the network that is trained: the top layers and the head.

use candle_core::{DType, Device, Module, Result, Tensor};
use candle_nn::{Linear, VarBuilder};

use super::{Weights, batch::Batch, dropout::Dropout, layer::Layer, pretrained::Config};

const HEAD_WEIGHT: &str = "head.weight";
const HEAD_BIAS: &str = "head.bias";

pub struct Classifier {
    layers: Vec<Layer>,
    head: Linear,
    bias: Tensor,
}

impl Classifier {
    /// Shares the storage of `weights`, and so follows them as they are trained.
    pub fn load(config: &Config, frozen: usize, labels: usize, weights: Weights) -> Result<Self> {
        let source = VarBuilder::from_tensors(weights, DType::F32, &Device::Cpu);
        Ok(Self {
            layers: Layer::load_from(frozen, config, &source)?,
            head: Linear::new(source.get((labels, config.hidden_size), HEAD_WEIGHT)?, None),
            bias: source.get(labels, HEAD_BIAS)?,
        })
    }

    /// Zeros, so that no gradient from a random head disturbs the pretrained layers.
    pub fn blank_head(config: &Config, labels: usize) -> Result<Weights> {
        let weight = Tensor::zeros((labels, config.hidden_size), DType::F32, &Device::Cpu)?;
        let bias = Tensor::zeros(labels, DType::F32, &Device::Cpu)?;
        Ok([(HEAD_WEIGHT.into(), weight), (HEAD_BIAS.into(), bias)].into())
    }

    /// What each token adds to each logit, as `[text, token, label]`.
    pub fn shares(&self, batch: &Batch, mut dropout: Dropout) -> Result<Tensor> {
        let mut hidden = batch.hidden.clone();
        for layer in &self.layers {
            hidden = layer.forward(&hidden, &batch.mask, &mut dropout)?;
        }
        let pooling = batch.mask.broadcast_div(&batch.mask.sum_keepdim(1)?)?;
        self.head.forward(&hidden)?.broadcast_mul(&pooling)
    }

    /// The logits that `shares` add up to, as `[text, label]`.
    pub fn total(&self, shares: &Tensor) -> Result<Tensor> {
        shares.sum(1)?.broadcast_add(&self.bias)
    }

    pub fn logits(&self, batch: &Batch, dropout: &Dropout) -> Result<Tensor> {
        self.total(&self.shares(batch, dropout.clone())?)
    }
}
