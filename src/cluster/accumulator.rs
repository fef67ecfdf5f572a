//! Sums by small integer keys, at a cost that depends on the keys used and not on their range.

#[derive(Debug, Default)]
pub(super) struct Accumulator {
    sums: Vec<f32>,
    /// The first `used` entries are the keys with a sum. One spare entry lets `add` always write.
    keys: Vec<u32>,
    used: usize,
}

impl Accumulator {
    pub fn new(keys: usize) -> Self {
        let mut accumulator = Self::default();
        accumulator.allow(keys);
        accumulator
    }

    /// Makes room for keys below `keys`.
    pub fn allow(&mut self, keys: usize) {
        if self.sums.len() < keys {
            self.sums.resize(keys, 0.0);
            self.keys.resize(keys + 1, 0);
        }
    }

    /// Adds each amount, which must be positive, to its key's sum.
    pub fn extend(&mut self, amounts: impl IntoIterator<Item = (u32, f32)>) {
        let (sums, keys, mut used) = (&mut self.sums[..], &mut self.keys[..], self.used);
        for (key, amount) in amounts {
            let sum = &mut sums[key as usize];
            // Whether a key is new is unpredictable, so this counts instead of branching.
            keys[used] = key;
            used += usize::from(sum.to_bits() == 0);
            *sum += amount;
        }
        self.used = used;
    }

    pub fn get(&self, key: u32) -> f32 {
        self.sums[key as usize]
    }

    /// The sums in order of first use. Consume them all: that is what resets the accumulator.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (u32, f32)> {
        let keys = self.keys[..std::mem::take(&mut self.used)].iter();
        keys.map(|&key| (key, std::mem::take(&mut self.sums[key as usize])))
    }
}
