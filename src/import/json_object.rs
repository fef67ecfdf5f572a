//! A JSON object whose values stay slices of its text, so that numbers keep every digit.

use std::{
    borrow::{Borrow, Cow},
    collections::BTreeMap,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::case::Error;

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl Borrow<str> for Name<'_> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

#[derive(Serialize)]
pub(super) struct Object<'a>(BTreeMap<Name<'a>, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        if !json.starts_with('{') {
            return Err(Error::Malformed(r#"a case is an object, like {"title": "…"}"#.into()));
        }
        serde_json::from_str(json).map(Self).map_err(|error| {
            Error::Malformed(format!("not JSON: {} at column {}", cause(&error), error.column()))
        })
    }

    pub fn of(name: &'a str, value: &'a RawValue) -> Self {
        Self(BTreeMap::from([(Name(name.into()), value)]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_all(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.0.contains_key(*name))
    }

    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0.get(name).copied()
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (name.borrow(), *value))
    }

    pub fn take(&mut self, name: &str) -> Option<&'a RawValue> {
        self.0.remove(name)
    }

    pub fn take_text(&mut self, name: &str) -> Result<Option<String>, Error> {
        self.take(name).map_or(Ok(None), |value| text(name, value))
    }

    pub fn rename(&mut self, from: &str, to: &'a str) {
        let value = self.take(from);
        self.0.extend(value.map(|value| (Name(to.into()), value)));
    }
}

/// A string, or a number as it was written.
pub(super) fn text(field: &str, value: &RawValue) -> Result<Option<String>, Error> {
    let json = value.get();
    let text: String = match json.as_bytes().first() {
        Some(b'n') => return Ok(None),
        Some(b'-' | b'0'..=b'9') => json.to_owned(),
        Some(b'"') => serde_json::from_str(json)
            .map_err(|error| Error::field(field, format!("is not text: {}", cause(&error))))?,
        _ => return Err(Error::field(field, "must be a text or a number")),
    };
    if text.contains('\0') {
        return Err(Error::field(field, "holds a NUL character: remove it"));
    }
    Ok(Some(text))
}

/// The error without its line and column, which count from the fragment and not from the upload.
pub(super) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.split(" at line ").next().unwrap_or_default().to_owned()
}
