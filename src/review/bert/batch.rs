//! Which texts go through the network together, and their padding.

use candle_core::{Device, Result, Tensor};
use rand::{Rng, seq::SliceRandom};

use super::tokens::Tokens;

/// The most tokens in a pass, padding included. Bounds memory and the wait for progress.
pub const PASS_TOKENS: usize = 512;
/// Sorting more batches together saves padding, but makes one epoch's batches like the next's.
const BATCHES_SORTED_TOGETHER: usize = 8;

pub struct Batch {
    /// `[text, token, hidden]`
    pub hidden: Tensor,
    /// `[text, token, 1]`: 1 for a token and 0 for padding.
    pub mask: Tensor,
}

impl Batch {
    /// Each text is `[token, hidden]`.
    pub fn pad(texts: &[Tensor]) -> Result<Self> {
        let lengths = texts.iter().map(|text| text.dim(0)).collect::<Result<Vec<_>>>()?;
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let padded = (texts.iter().zip(&lengths))
            .map(|(text, length)| text.pad_with_zeros(0, 0, longest - length))
            .collect::<Result<Vec<_>>>()?;
        let mask = (lengths.iter())
            .flat_map(|&length| (0..longest).map(move |token| f32::from(token < length)))
            .collect();
        Ok(Self {
            hidden: Tensor::stack(&padded, 0)?,
            mask: Tensor::from_vec(mask, (texts.len(), longest, 1), &Device::Cpu)?,
        })
    }

    pub fn shifted(&self, by: &Tensor) -> Result<Self> {
        Ok(Self { hidden: (&self.hidden + by)?, mask: self.mask.clone() })
    }
}

/// Splits the `chosen` texts into passes of like length, shortest first. A pass holds at most
/// `budget` tokens, or else a single text.
pub fn passes(
    texts: &[Tokens],
    chosen: impl IntoIterator<Item = usize>,
    budget: usize,
) -> Vec<Vec<usize>> {
    let mut chosen = Vec::from_iter(chosen);
    chosen.sort_by_key(|&text| texts[text].ids.len());
    let mut passes: Vec<Vec<usize>> = Vec::new();
    for text in chosen {
        match passes.last_mut() {
            Some(pass) if (pass.len() + 1) * texts[text].ids.len() <= budget => pass.push(text),
            _ => passes.push(vec![text]),
        }
    }
    passes
}

/// Deals every text into random batches of like length.
pub fn epoch(texts: &[Tokens], size: usize, random: &mut impl Rng) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..texts.len()).collect();
    order.shuffle(random);
    for window in order.chunks_mut(size * BATCHES_SORTED_TOGETHER) {
        window.sort_by_key(|&text| texts[text].ids.len());
    }
    let mut batches: Vec<_> = order.chunks(size).map(<[usize]>::to_vec).collect();
    batches.shuffle(random);
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_keep_to_the_budget_with_their_padding() {
        let texts = [5, 2, 20, 3, 4].map(|length| Tokens { ids: vec![0; length], words: vec![] });
        assert_eq!(passes(&texts, 0..5, 10), [vec![1, 3], vec![4, 0], vec![2]]);
    }
}
