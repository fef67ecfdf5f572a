//! A case's terms as 512 bits, for a rough likeness in a few instructions.

use crate::text::TermKey;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sketch([u64; 8]);

impl FromIterator<TermKey> for Sketch {
    fn from_iter<I: IntoIterator<Item = TermKey>>(keys: I) -> Self {
        let mut sketch = Self::default();
        for key in keys {
            let (word, bit) = place(key);
            sketch.0[word] |= bit;
        }
        sketch
    }
}

impl Sketch {
    pub fn may_have(&self, key: TermKey) -> bool {
        let (word, bit) = place(key);
        self.0[word] & bit != 0
    }

    /// About the share of the two cases' terms that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut both, mut either) = (0, 0);
        for (a, b) in self.0.iter().zip(other.0) {
            both += (a & b).count_ones();
            either += (a | b).count_ones();
        }
        both as f32 / either.max(1) as f32
    }
}

fn place(key: TermKey) -> (usize, u64) {
    ((key / 64 % 8) as usize, 1 << (key % 64))
}
