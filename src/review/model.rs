//! A trained model, whichever its encoder.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Error, Reading,
    bert::{Pretrained, Tuned},
    ngram::Ngrams,
};

/// Fewer texts than this are read faster than another thread wakes up.
const TEXTS_PER_TASK: usize = 64;

#[derive(Debug)]
pub struct Model {
    pub labels: Vec<String>,
    pub(super) encoder: Encoder,
}

#[derive(Debug)]
pub(super) enum Encoder {
    Ngrams(Ngrams),
    Bert(Arc<Pretrained>, Box<Tuned>),
}

impl Model {
    /// Without its labels and its pretrained base.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(match &self.encoder {
            Encoder::Ngrams(ngrams) => ngrams.to_bytes(),
            Encoder::Bert(_, tuned) => tuned.to_bytes()?,
        })
    }

    pub fn from_bytes(
        bytes: &[u8],
        labels: Vec<String>,
        base: Option<Arc<Pretrained>>,
    ) -> Result<Self, Error> {
        let encoder = match base {
            None => Encoder::Ngrams(Ngrams::from_bytes(bytes, labels.len()).ok_or(Error::Damaged)?),
            Some(base) => Encoder::Bert(base, Box::new(Tuned::from_bytes(bytes)?)),
        };
        Ok(Self { labels, encoder })
    }

    /// `texts` must be prose already.
    pub(super) fn read(&self, texts: &[&str]) -> Result<Vec<Reading>, Error> {
        Ok(match &self.encoder {
            Encoder::Ngrams(ngrams) => texts
                .par_iter()
                .with_min_len(TEXTS_PER_TASK)
                .map(|text| ngrams.read(text))
                .collect(),
            Encoder::Bert(base, tuned) => tuned.read(base, texts)?,
        })
    }
}
