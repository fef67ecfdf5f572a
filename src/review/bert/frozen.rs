//! The output of the frozen layers, which is the same in every epoch.

use candle_core::{Result, Tensor};

use super::{Pretrained, batch::Batch, tokens::Tokens};

/// Keeps outputs while there is room, and computes the others again each time.
pub struct Frozen<'a> {
    base: &'a Pretrained,
    layers: usize,
    texts: &'a [Tokens],
    kept: Vec<Option<Tensor>>,
    /// In bytes.
    room: usize,
}

impl<'a> Frozen<'a> {
    pub fn new(base: &'a Pretrained, layers: usize, texts: &'a [Tokens], room: usize) -> Self {
        Self { base, layers, texts, kept: vec![None; texts.len()], room }
    }

    /// Computes and keeps the outputs for `pass`, unless they do not fit.
    pub fn keep(&mut self, pass: &[usize]) -> Result<()> {
        let tokens: usize = pass.iter().map(|&text| self.texts[text].ids.len()).sum();
        let bytes = tokens * self.base.config.hidden_size * size_of::<f32>();
        if let Some(room) = self.room.checked_sub(bytes) {
            self.room = room;
            for (&text, output) in pass.iter().zip(self.compute(pass)?) {
                self.kept[text] = Some(output);
            }
        }
        Ok(())
    }

    pub fn batch(&self, pass: &[usize]) -> Result<Batch> {
        let kept: Option<Vec<_>> = pass.iter().map(|&text| self.kept[text].clone()).collect();
        Batch::pad(&kept.map_or_else(|| self.compute(pass), Ok)?)
    }

    fn compute(&self, pass: &[usize]) -> Result<Vec<Tensor>> {
        let texts: Vec<_> = pass.iter().map(|&text| &self.texts[text]).collect();
        self.base.encode(&texts, self.layers)
    }
}
