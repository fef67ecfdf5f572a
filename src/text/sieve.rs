//! A Bloom filter over some cases' texts and modules, which lets a search pass over most of them.
//!
//! Sieves are stored, so their size and hashes can change only with a migration.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Leaves room for a few short columns in one page of PostgreSQL.
const WORDS: usize = 768;
/// More would rule out little more.
const MAX_PROBES: usize = 32;
const CHAR_BITS: u32 = 21;

#[derive(Clone, Debug)]
pub struct Sieve(Box<[u64; WORDS]>);

/// Bits that a sieve must have. They are in one word, so that one store sets them all.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    word: u32,
    bits: [u32; 3],
}

impl Default for Sieve {
    fn default() -> Self {
        Self(Box::new([0; WORDS]))
    }
}

impl Sieve {
    pub fn add_text(&mut self, text: &str) {
        grams(text).for_each(|probe| self.add(probe));
    }

    pub fn add_module(&mut self, module: &str) {
        paths(module).flatten().for_each(|probe| self.add(probe));
    }

    /// Bits count from the lowest of the first byte.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.map(u64::to_le_bytes).as_flattened().to_vec()
    }

    fn add(&mut self, Probe { word, bits: [a, b, c] }: Probe) {
        self.0[word as usize] |= 1 << a | 1 << b | 1 << c;
    }
}

impl Probe {
    /// For texts that contain `text`, with A to Z in either case.
    pub fn of_text(text: &str) -> impl Iterator<Item = Self> {
        // A line break may stand for the border between two texts of a case.
        text.split('\n').flat_map(grams).take(MAX_PROBES)
    }

    /// For this module and those below it.
    pub fn of_module(module: &str) -> impl Iterator<Item = Self> {
        paths(module.trim_end_matches('/')).last().into_iter().flatten()
    }

    pub fn positions(self) -> [u32; 3] {
        self.bits.map(|bit| self.word * u64::BITS + bit)
    }

    fn new(key: u64) -> Self {
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = ((hash >> 48) * WORDS as u64) >> 16;
        Self {
            word: word as u32,
            bits: [42, 36, 30].map(|shift| (hash >> shift) as u32 % u64::BITS),
        }
    }
}

/// Each character with those before it: three for ASCII, and two for scripts whose words are shorter.
fn grams(text: &str) -> impl Iterator<Item = Probe> {
    let mut window = 0_u64;
    text.chars().enumerate().filter_map(move |(before, character)| {
        window = window << CHAR_BITS | u64::from(character.to_ascii_lowercase());
        let length = if character.is_ascii() { 3 } else { 2 };
        (before + 1 >= length as usize)
            .then(|| Probe::new(window & ((1 << (length * CHAR_BITS)) - 1)))
    })
}

/// The module and those above it. Each gets two probes, since it has to be found by them alone.
fn paths(module: &str) -> impl Iterator<Item = [Probe; 2]> {
    module.split('/').scan(0, |path, name| {
        *path = xxh3_64_with_seed(name.as_bytes(), *path);
        Some([*path, !*path].map(Probe::new))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn passes(sieve: &Sieve, probes: impl Iterator<Item = Probe>) -> bool {
        let bytes = sieve.to_bytes();
        probes.flat_map(Probe::positions).all(|at| bytes[at as usize / 8] >> (at % 8) & 1 == 1)
    }

    #[test]
    fn it_rules_out_what_was_not_added() {
        let mut sieve = Sieve::default();
        sieve.add_text("打开WiFi开关");
        sieve.add_module("设置/网络/WLAN");
        for (text, is_in) in [("wifi", true), ("开关", true), ("关闭", false), ("GPS", false)] {
            assert_eq!(passes(&sieve, Probe::of_text(text)), is_in, "{text}");
        }
        for (module, is_in) in
            [("设置", true), ("设置/网络/", true), ("网络", false), ("设", false)]
        {
            assert_eq!(passes(&sieve, Probe::of_module(module)), is_in, "{module}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn it_never_rules_out_a_part_of_a_text([before, part, after] in ["[aB登😀é \n]{0,6}"; 3]) {
            let mut sieve = Sieve::default();
            format!("{before}{part}{after}").split('\n').for_each(|text| sieve.add_text(text));
            prop_assert!(passes(&sieve, Probe::of_text(&part.to_ascii_uppercase())));
        }
    }
}
