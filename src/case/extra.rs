//! The fields of a case that testsift keeps without reading them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::Error as _};
use serde_json::value::{RawValue, to_raw_value};

const MAX_DEPTH: usize = 32;

/// Values stay JSON text, so that a 20-digit number comes back with all its digits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Extra(BTreeMap<String, Box<RawValue>>);

impl Extra {
    pub fn insert(&mut self, name: &str, value: &RawValue) -> serde_json::Result<()> {
        self.0.insert(name.to_owned(), canonical(value, 0)?);
        Ok(())
    }

    pub fn insert_text(&mut self, name: &str, text: &str) {
        self.0.extend(to_raw_value(text).map(|value| (name.to_owned(), value)));
    }

    pub fn get(&self, name: &str) -> Option<&RawValue> {
        self.0.get(name).map(AsRef::as_ref)
    }

    /// Each field's name and JSON text, by name.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.get()))
    }

    pub fn bytes(&self) -> usize {
        self.fields().map(|(name, value)| name.len() + value.len()).sum()
    }

    /// These fields, and those of `stored` that these leave out.
    #[must_use]
    pub fn over(mut self, stored: &Self) -> Self {
        for (name, value) in &stored.0 {
            self.0.entry(name.clone()).or_insert_with(|| value.clone());
        }
        self
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.fields().eq(other.fields())
    }
}

/// One spelling for each value, so that indenting or escaping a case anew is no edit.
fn canonical(value: &RawValue, depth: usize) -> serde_json::Result<Box<RawValue>> {
    let json = value.get();
    match json.as_bytes().first() {
        _ if depth > MAX_DEPTH => {
            Err(serde_json::Error::custom(format!("is nested more than {MAX_DEPTH} levels deep")))
        }
        Some(b'"') => to_raw_value(&serde_json::from_str::<String>(json)?),
        Some(b'[') => {
            let items = serde_json::from_str::<Vec<&RawValue>>(json)?.into_iter();
            let items = items.map(|item| canonical(item, depth + 1));
            to_raw_value(&items.collect::<Result<Vec<_>, _>>()?)
        }
        Some(b'{') => {
            let mut object = BTreeMap::new();
            for (name, item) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json)? {
                object.insert(name, canonical(item, depth + 1)?);
            }
            to_raw_value(&object)
        }
        _ => Ok(value.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extra(json: &str) -> serde_json::Result<Extra> {
        let mut extra = Extra::default();
        extra.insert("field", serde_json::from_str(json)?)?;
        Ok(extra)
    }

    #[test]
    fn layout_and_escapes_make_no_difference_but_every_digit_does() {
        let plain = extra(r#"{"a":["高"],"b":12345678901234567890123}"#).unwrap();
        let spaced = extra("{ \"b\": 12345678901234567890123,\n \"a\": [ \"\\u9ad8\" ] }");
        let other = extra(r#"{"a":["高"],"b":12345678901234567890124}"#);
        assert_eq!(plain, spaced.unwrap());
        assert_ne!(plain, other.unwrap());
    }

    #[test]
    fn deep_nesting_is_refused() {
        let error = extra(&("[".repeat(10_000) + &"]".repeat(10_000))).unwrap_err();
        assert!(error.to_string().contains("nested"));
    }
}
