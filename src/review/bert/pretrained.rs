//! A BERT checkpoint in the layout of the Hugging Face hub.

use std::{fmt, num::NonZeroUsize, path::Path};

use candle_core::{DType, Device, Module, Tensor, safetensors::load_buffer};
use candle_nn::{Embedding, VarBuilder, embedding};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Error, Weights,
    batch::Batch,
    dropout::Dropout,
    layer::{Layer, Norm},
    tokens::{Tokenizer, Tokens},
};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// What the folder of a pretrained model must hold.
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub struct Pretrained {
    pub(super) config: Config,
    pub(super) tokenizer: Tokenizer,
    /// A hash of the three files.
    pub(super) fingerprint: u64,
    /// Shares its storage with `embeddings` and `layers`.
    weights: Weights,
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl Pretrained {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let mut fingerprint = 0;
        let mut read = |file| {
            fs_err::read(folder.join(file))
                .inspect(|bytes| fingerprint = xxh3_64_with_seed(bytes, fingerprint))
        };
        let config = Config::parse(&read(CONFIG)?).map_err(unsupported(CONFIG))?;
        let tokenizer = Tokenizer::parse(&read(TOKENIZER)?).map_err(unsupported(TOKENIZER))?;
        let weights = parse_weights(&read(WEIGHTS)?).map_err(unsupported(WEIGHTS))?;

        let source = VarBuilder::from_tensors(weights.clone(), DType::F32, &Device::Cpu);
        let embeddings =
            Embeddings::load(&config, &source.pp("embeddings")).map_err(unsupported(WEIGHTS))?;
        let layers = Layer::load_from(0, &config, &source).map_err(unsupported(WEIGHTS))?;
        Ok(Self { config, tokenizer, fingerprint, weights, embeddings, layers })
    }

    /// The weights of the layers above the lowest `frozen`.
    pub(super) fn weights_above(&self, frozen: usize) -> impl Iterator<Item = (&String, &Tensor)> {
        self.weights.iter().filter(move |(name, _)| Layer::of(name).is_some_and(|n| n >= frozen))
    }

    /// The output of the lowest `frozen` layers for each text, as `[token, hidden]`.
    pub(super) fn encode(
        &self,
        texts: &[&Tokens],
        frozen: usize,
    ) -> candle_core::Result<Vec<Tensor>> {
        let embedded: Result<Vec<_>, _> =
            texts.iter().map(|text| self.embeddings.of(&text.ids)).collect();
        let mut batch = Batch::pad(&embedded?)?;
        for layer in self.layers.iter().take(frozen) {
            batch.hidden = layer.forward(&batch.hidden, &batch.mask, &mut Dropout::Off)?;
        }
        // Copies, so that keeping one text does not keep the whole batch.
        let unpad = |(row, text): (usize, &&Tokens)| {
            batch.hidden.get(row)?.narrow(0, 0, text.ids.len())?.force_contiguous()
        };
        texts.iter().enumerate().map(unpad).collect()
    }
}

impl fmt::Debug for Pretrained {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pretrained").field("config", &self.config).finish_non_exhaustive()
    }
}

fn unsupported<E: fmt::Display>(file: &'static str) -> impl Fn(E) -> Error {
    move |reason| Error::Unsupported { file, reason: reason.to_string() }
}

/// Checkpoints with a task's head prefix the encoder's names, and old ones keep TensorFlow's.
fn parse_weights(bytes: &[u8]) -> candle_core::Result<Weights> {
    let mut weights = Weights::new();
    for (name, tensor) in load_buffer(bytes, &Device::Cpu)? {
        let name = name.strip_prefix("bert.").unwrap_or(&name);
        if name.starts_with("embeddings.") || name.starts_with("encoder.") {
            let name = name.replace(".gamma", ".weight").replace(".beta", ".bias");
            weights.insert(name, tensor.to_dtype(DType::F32)?);
        }
    }
    Ok(weights)
}

#[derive(Debug, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: NonZeroUsize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    vocab_size: usize,
    type_vocab_size: usize,
    model_type: String,
    hidden_act: String,
    position_embedding_type: Option<String>,
}

impl Config {
    /// Refuses the relatives of BERT whose weights would load and then give nonsense.
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let config: Self = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        let positions = config.position_embedding_type.as_deref().unwrap_or("absolute");
        for (name, found, expected) in [
            ("model_type", config.model_type.as_str(), "bert"),
            ("hidden_act", config.hidden_act.as_str(), "gelu"),
            ("position_embedding_type", positions, "absolute"),
        ] {
            if found != expected {
                return Err(format!("`{name}` must be `{expected}`, not `{found}`"));
            }
        }
        Ok(config)
    }
}

struct Embeddings {
    words: Embedding,
    /// With the first segment's vector added, as every text is a single segment.
    positions: Tensor,
    norm: Norm,
}

impl Embeddings {
    fn load(config: &Config, source: &VarBuilder) -> candle_core::Result<Self> {
        let table = |rows, name| embedding(rows, config.hidden_size, source.pp(name));
        let positions = table(config.max_position_embeddings, "position_embeddings")?;
        let segments = table(config.type_vocab_size, "token_type_embeddings")?;
        Ok(Self {
            words: table(config.vocab_size, "word_embeddings")?,
            positions: positions.embeddings().broadcast_add(&segments.embeddings().get(0)?)?,
            norm: Norm::load(config, source)?,
        })
    }

    fn of(&self, ids: &[u32]) -> candle_core::Result<Tensor> {
        let words = self.words.forward(&Tensor::new(ids, &Device::Cpu)?)?;
        self.norm.forward(&(words + self.positions.narrow(0, 0, ids.len())?)?)
    }
}
