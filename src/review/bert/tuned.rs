//! A trained model: how it is stored, and how it reads.

use std::fmt::Display;

use candle_core::{Device, safetensors::load_buffer};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::{
    Error, Pretrained, Weights,
    batch::{Batch, PASS_TOKENS, passes},
    classifier::Classifier,
    dropout::Dropout,
    tokens::Tokens,
};
use crate::review::Reading;

/// The key of the [`Header`] in the file's metadata. A new layout gets a new key.
const HEADER: &str = "testsift-bert-1";

/// Only the trained layers and the head. The rest stays in the [`Pretrained`] model.
#[derive(Debug)]
pub struct Tuned {
    header: Header,
    weights: Weights,
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    /// The fingerprint of the pretrained model.
    base: u64,
    frozen: usize,
    labels: usize,
    max_tokens: usize,
}

impl Tuned {
    pub(super) fn new(
        base: &Pretrained,
        frozen: usize,
        labels: usize,
        max_tokens: usize,
        mut weights: Weights,
    ) -> Self {
        // Reading has no use for gradients.
        for weight in weights.values_mut() {
            *weight = weight.detach();
        }
        Self { header: Header { base: base.fingerprint, frozen, labels, max_tokens }, weights }
    }

    /// A safetensors file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let header = serde_json::to_string(&self.header).map_err(damaged)?;
        safetensors::serialize(&self.weights, Some([(HEADER.into(), header)].into()))
            .map_err(damaged)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (_, contents) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let header = (contents.metadata().as_ref())
            .and_then(|metadata| metadata.get(HEADER))
            .ok_or_else(|| damaged("it has no header"))?;
        Ok(Self {
            header: serde_json::from_str(header).map_err(damaged)?,
            weights: load_buffer(bytes, &Device::Cpu).map_err(damaged)?,
        })
    }

    /// A logit is its words' shares, plus those of the markers around the text, plus a bias.
    pub fn read(&self, base: &Pretrained, texts: &[&str]) -> Result<Vec<Reading>, Error> {
        let Header { base: fingerprint, frozen, labels, max_tokens } = self.header;
        if fingerprint != base.fingerprint {
            return Err(Error::OtherBase);
        }
        let classifier = Classifier::load(&base.config, frozen, labels, self.weights.clone())?;
        let texts = (texts.iter().map(|text| base.tokenizer.split(text, max_tokens)))
            .collect::<Result<Vec<_>, _>>()?;
        let mut readings = vec![Reading::default(); texts.len()];
        for pass in passes(&texts, 0..texts.len(), PASS_TOKENS) {
            let chosen: Vec<_> = pass.iter().map(|&text| &texts[text]).collect();
            let batch = Batch::pad(&base.encode(&chosen, frozen)?)?;
            let shares = classifier.shares(&batch, Dropout::Off)?;
            let rows = classifier.total(&shares)?.to_vec2()?.into_iter().zip(shares.to_vec3()?);
            for (text, (logits, shares)) in pass.into_iter().zip(rows) {
                readings[text] = reading(&texts[text], logits, &shares);
            }
        }
        Ok(readings)
    }
}

fn reading(text: &Tokens, logits: Vec<f32>, token_shares: &[Vec<f32>]) -> Reading {
    let shares = (text.words.iter())
        .map(|word| &token_shares[word.tokens.clone()])
        .flat_map(|pieces| {
            (0..logits.len()).map(|label| pieces.iter().map(|piece| piece[label]).sum::<f32>())
        })
        .collect();
    Reading { logits, words: text.words.iter().map(|word| word.bytes.clone()).collect(), shares }
}

fn damaged(reason: impl Display) -> Error {
    Error::Damaged(reason.to_string())
}
