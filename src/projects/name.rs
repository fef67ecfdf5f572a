//! A project's name.

use std::{fmt, ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

const MAX_BYTES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

#[derive(Debug, thiserror::Error)]
#[error("a project's name has 1 to {MAX_BYTES} bytes, with no slash or control character")]
pub struct InvalidName;

impl TryFrom<String> for Name {
    type Error = InvalidName;

    fn try_from(name: String) -> Result<Self, InvalidName> {
        let is_forbidden = |character: char| character == '/' || character.is_control();
        let is_valid = (1..=MAX_BYTES).contains(&name.len()) && !name.contains(is_forbidden);
        is_valid.then(|| Self(name.into())).ok_or(InvalidName)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}
