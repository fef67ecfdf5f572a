//! One transformer layer.
//!
//! candle's fused softmax and layer norm have no backward pass, and silently cut the gradient. They
//! serve only where none is wanted.

use candle_core::{D, Module, Result, Tensor};
use candle_nn::{Linear, VarBuilder, linear, ops};

use super::{dropout::Dropout, pretrained::Config};

const PREFIX: &str = "encoder.layer.";
/// Added to the attention scores of padding, whose weight then rounds to exactly 0.
const IGNORED: f64 = -1e9;

pub struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    after_attention: Residual,
    expand: Linear,
    after_expansion: Residual,
}

impl Layer {
    /// The layers from number `first` to the top.
    pub fn load_from(first: usize, config: &Config, source: &VarBuilder) -> Result<Vec<Self>> {
        (first..config.num_hidden_layers)
            .map(|number| Self::load(config, &source.pp(format!("{PREFIX}{number}"))))
            .collect()
    }

    /// The number of the layer that a weight belongs to.
    pub fn of(weight: &str) -> Option<usize> {
        weight.strip_prefix(PREFIX)?.split_once('.')?.0.parse().ok()
    }

    fn load(config: &Config, source: &VarBuilder) -> Result<Self> {
        let (narrow, wide) = (config.hidden_size, config.intermediate_size);
        Ok(Self {
            heads: config.num_attention_heads.get(),
            query: linear(narrow, narrow, source.pp("attention.self.query"))?,
            key: linear(narrow, narrow, source.pp("attention.self.key"))?,
            value: linear(narrow, narrow, source.pp("attention.self.value"))?,
            after_attention: Residual::load(narrow, config, &source.pp("attention.output"))?,
            expand: linear(narrow, wide, source.pp("intermediate.dense"))?,
            after_expansion: Residual::load(wide, config, &source.pp("output"))?,
        })
    }

    /// Takes the two parts of a `Batch`, and gives the next `hidden`.
    pub fn forward(&self, hidden: &Tensor, mask: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let attended = self.attend(hidden, mask, dropout)?;
        let hidden = self.after_attention.forward(&attended, hidden, dropout)?;
        let expanded = self.expand.forward(&hidden)?.gelu_erf()?;
        self.after_expansion.forward(&expanded, &hidden, dropout)
    }

    fn attend(&self, hidden: &Tensor, mask: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let (texts, tokens, width) = hidden.dims3()?;
        let head_width = width / self.heads;
        let by_head = |projection: &Linear| {
            let shape = (texts, tokens, self.heads, head_width);
            projection.forward(hidden)?.reshape(shape)?.transpose(1, 2)?.contiguous()
        };
        let queries = (by_head(&self.query)? / (head_width as f64).sqrt())?;
        let padding = ((1.0 - mask)? * IGNORED)?.reshape((texts, 1, 1, tokens))?;
        let scores = queries.matmul(&by_head(&self.key)?.t()?)?.broadcast_add(&padding)?;
        let attention = dropout.apply(softmax(&scores)?)?;
        attention.matmul(&by_head(&self.value)?)?.transpose(1, 2)?.reshape(hidden.shape())
    }
}

fn softmax(scores: &Tensor) -> Result<Tensor> {
    if !scores.track_op() {
        return ops::softmax_last_dim(scores);
    }
    // The shift cancels out, so no gradient need be sent through it.
    let powers = scores.broadcast_sub(&scores.detach().max_keepdim(D::Minus1)?)?.exp()?;
    powers.broadcast_mul(&powers.sum_keepdim(D::Minus1)?.recip()?)
}

/// The end of each half of a layer: project, add the half's input, normalise.
struct Residual {
    dense: Linear,
    norm: Norm,
}

impl Residual {
    fn load(inputs: usize, config: &Config, source: &VarBuilder) -> Result<Self> {
        Ok(Self {
            dense: linear(inputs, config.hidden_size, source.pp("dense"))?,
            norm: Norm::load(config, source)?,
        })
    }

    fn forward(&self, branch: &Tensor, input: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        self.norm.forward(&(dropout.apply(self.dense.forward(branch)?)? + input)?)
    }
}

pub struct Norm {
    weight: Tensor,
    bias: Tensor,
    epsilon: f32,
}

impl Norm {
    pub fn load(config: &Config, source: &VarBuilder) -> Result<Self> {
        Ok(Self {
            weight: source.get(config.hidden_size, "LayerNorm.weight")?,
            bias: source.get(config.hidden_size, "LayerNorm.bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    pub fn forward(&self, hidden: &Tensor) -> Result<Tensor> {
        let tracked = hidden.track_op() || self.weight.track_op();
        let normalise = if tracked { ops::layer_norm_slow } else { ops::layer_norm };
        normalise(hidden, &self.weight, &self.bias, self.epsilon)
    }
}
