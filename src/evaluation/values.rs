//! A value or a row of values for each sample, read without an allocation for each.

use std::{cmp::Ordering, fmt};

use foldhash::HashMap;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeSeed, SeqAccess, Visitor},
};
use utoipa::ToSchema;

/// The name of a class, a label or a group. `1` and `"1"` are the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LabelName)]
pub enum Name {
    Number(i64),
    Text(String),
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let number = text.parse().ok().filter(|number: &i64| number.to_string() == text);
        number.map_or_else(|| Self::Text(text.into()), Self::Number)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// What a `Column` is made of.
pub trait Cells: Default {
    const EXPECTED: &str;

    fn count(&self) -> usize;
    fn push_whole(&mut self, number: i64) -> Result<(), String>;
    fn push_number(&mut self, number: f64) -> Result<(), String>;
    fn push_text(&mut self, text: &str) -> Result<(), String>;
}

/// Names by their ids, where 0 and 1 are their own.
#[derive(Debug)]
pub struct Names {
    pub ids: Vec<u32>,
    pub names: Vec<Name>,
    known: HashMap<Box<str>, u32>,
}

impl Default for Names {
    fn default() -> Self {
        let known = [("0".into(), 0), ("1".into(), 1)].into_iter().collect();
        Self { ids: Vec::new(), names: vec![Name::Number(0), Name::Number(1)], known }
    }
}

impl Cells for Names {
    const EXPECTED: &str = "a whole number or a text, or a row of them";

    fn count(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    fn push_whole(&mut self, number: i64) -> Result<(), String> {
        if let 0..=1 = number {
            self.ids.push(number as u32);
            return Ok(());
        }
        self.push_text(&number.to_string())
    }

    fn push_number(&mut self, number: f64) -> Result<(), String> {
        if number.fract() != 0.0 || number.abs() > 1e15 {
            return Err(format!("{number} is no class: send probabilities as `scores`"));
        }
        self.push_whole(number as i64)
    }

    fn push_text(&mut self, text: &str) -> Result<(), String> {
        let id = self.known.get(text).copied().unwrap_or_else(|| {
            self.known.insert(text.into(), self.names.len() as u32);
            self.names.push(text.into());
            self.names.len() as u32 - 1
        });
        self.ids.push(id);
        Ok(())
    }
}

impl Cells for Vec<f64> {
    const EXPECTED: &str = "a number, or a row of numbers";

    fn count(&self) -> usize {
        self.len()
    }

    fn push_whole(&mut self, number: i64) -> Result<(), String> {
        self.push_number(number as f64)
    }

    fn push_number(&mut self, number: f64) -> Result<(), String> {
        // Adding zero turns -0 into 0, so that equal scores sort together.
        number
            .is_finite()
            .then(|| self.push(number + 0.0))
            .ok_or_else(|| format!("{number} is no score"))
    }

    fn push_text(&mut self, text: &str) -> Result<(), String> {
        self.push_number(text.parse().map_err(|_| format!("`{text}` is not a number"))?)
    }
}

#[derive(Debug, Default)]
pub struct Column<C> {
    pub cells: C,
    /// Where each row ends. It is empty if the samples are single values.
    pub ends: Vec<usize>,
}

impl<C: Cells> Column<C> {
    pub fn has_rows(&self) -> bool {
        !self.ends.is_empty()
    }

    pub fn samples(&self) -> usize {
        if self.has_rows() { self.ends.len() } else { self.cells.count() }
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.cells.count());
    }

    /// The cells of a sample.
    pub fn range(&self, sample: usize) -> std::ops::Range<usize> {
        match (self.has_rows(), sample.checked_sub(1)) {
            (false, _) => sample..sample + 1,
            (true, before) => before.map_or(0, |before| self.ends[before])..self.ends[sample],
        }
    }

    /// The first sample whose row is not `width` long, with its length.
    pub fn ragged(&self, width: usize) -> Option<(usize, usize)> {
        (0..self.samples())
            .map(|sample| (sample, self.range(sample).len()))
            .find(|row| row.1 != width)
    }
}

impl Column<Names> {
    /// The names that occur.
    pub fn used(&self) -> impl Iterator<Item = &Name> {
        let Names { ids, names, .. } = &self.cells;
        names.iter().zip(0..).filter(|&(_, id)| id > 1 || ids.contains(&id)).map(|(name, _)| name)
    }

    /// The samples of each name, by name.
    pub fn groups(&self) -> Vec<(Name, Vec<usize>)> {
        let mut groups: Vec<_> =
            self.cells.names.iter().map(|name| (name.clone(), Vec::new())).collect();
        for (sample, &id) in self.cells.ids.iter().enumerate() {
            groups[id as usize].1.push(sample);
        }
        groups.retain(|(_, samples)| !samples.is_empty());
        groups.sort_unstable();
        groups
    }
}

impl<'de, C: Cells> Deserialize<'de> for Column<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut column = Self::default();
        deserializer.deserialize_seq(Reader::<C, ALL>(&mut column))?;
        Ok(column)
    }
}

const ALL: u8 = 0;
const SAMPLE: u8 = 1;
const CELL: u8 = 2;

struct Reader<'a, C, const DEPTH: u8>(&'a mut Column<C>);

impl<'de, C: Cells, const DEPTH: u8> DeserializeSeed<'de> for Reader<'_, C, DEPTH> {
    /// Whether it was a row.
    type Value = bool;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, C: Cells, const DEPTH: u8> Visitor<'de> for Reader<'_, C, DEPTH> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if DEPTH == ALL {
            "a list with an entry for each sample"
        } else {
            C::EXPECTED
        })
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<bool, E> {
        self.visit_i64(flag.into())
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, number: u64) -> Result<bool, E> {
        self.visit_i64(number.try_into().map_err(E::custom)?)
    }

    #[inline]
    fn visit_i64<E: de::Error>(self, number: i64) -> Result<bool, E> {
        self.0.cells.push_whole(number).map(|()| false).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<bool, E> {
        self.0.cells.push_number(number).map(|()| false).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<bool, E> {
        self.0.cells.push_text(text).map(|()| false).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<bool, A::Error> {
        match DEPTH.cmp(&SAMPLE) {
            Ordering::Less => {
                let (mut first, mut sample) = (None, 0);
                while let Some(is_row) = list.next_element_seed(Reader::<C, SAMPLE>(self.0))? {
                    if *first.get_or_insert(is_row) != is_row {
                        return Err(de::Error::custom(format!(
                            "entry {sample} and entry 0 must both be rows, or neither"
                        )));
                    }
                    sample += 1;
                }
            }
            Ordering::Equal => {
                while list.next_element_seed(Reader::<C, CELL>(self.0))?.is_some() {}
                self.0.end_row();
            }
            Ordering::Greater => return Err(de::Error::custom("a row holds no lists")),
        }
        Ok(true)
    }
}
