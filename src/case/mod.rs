//! A test case, as it is submitted and as it is stored. Its text is never normalised here.

mod extra;
mod moment;
mod submission;

use chrono::{DateTime, Utc};
pub use extra::Extra;
pub use moment::Moment;
use serde::{Deserialize, Serialize};
pub use submission::Submission;
use utoipa::ToSchema;

pub const MAX_ID_BYTES: usize = 512;
pub const MAX_CASE_BYTES: usize = 2_000_000;

pub type Time = DateTime<Utc>;

/// A case's place in its project, counted from 0. It survives edits and deletion.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CaseNumber(pub u32);

impl CaseNumber {
    pub const MAX: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a case says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = CaseText)]
pub struct Text {
    pub title: String,
    pub precondition: String,
    pub steps: Vec<String>,
    /// `expected[i]` belongs to `steps[i]` where the source pairs them.
    pub expected: Vec<String>,
}

impl Text {
    /// The title, the precondition, each step and each expected result.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        let parts = [&self.title, &self.precondition].into_iter();
        parts.chain(&self.steps).chain(&self.expected).map(String::as_str)
    }

    pub fn bytes(&self) -> usize {
        self.parts().map(str::len).sum()
    }
}

/// One version of a case.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = CaseContent)]
pub struct Case {
    #[serde(flatten)]
    pub text: Text,
    pub module: String,
    /// As sent, or else the time of arrival.
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
    /// The latest that was sent. Writes from before it are ignored.
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub updated_at: Option<Time>,
    /// The fields that testsift does not know.
    #[schema(value_type = Object)]
    pub extra: Extra,
}

impl Case {
    pub fn bytes(&self) -> usize {
        self.text.bytes() + self.module.len() + self.extra.bytes()
    }

    /// Whether the two differ in nothing but `updated_at`.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        (&self.text, &self.module, self.created_at, &self.extra)
            == (&other.text, &other.module, other.created_at, &other.extra)
    }
}

/// Why a case cannot be stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the case has no text: give it a title, a precondition, steps or expected results")]
    NoText,
    #[error("the case has {0} bytes, and the limit is {MAX_CASE_BYTES}: split it")]
    TooLarge(usize),
    #[error("`id` has {0} bytes, and the limit is {MAX_ID_BYTES}")]
    IdTooLong(usize),
    #[error("`{field}` {problem}")]
    Field { field: String, problem: String },
    #[error("{0}")]
    Malformed(String),
    #[error("its id is also that of {0}, which says something else: give each its own id")]
    RepeatedId(String),
}

impl Error {
    pub fn field(field: &str, problem: impl Into<String>) -> Self {
        Self::Field { field: field.to_owned(), problem: problem.into() }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::NoText => "no_text",
            Self::TooLarge(_) => "case_too_large",
            Self::IdTooLong(_) => "id_too_long",
            Self::Field { .. } => "invalid_field",
            Self::Malformed(_) => "malformed_case",
            Self::RepeatedId(_) => "repeated_id",
        }
    }
}

/// The present, to the microsecond that PostgreSQL keeps.
pub fn now() -> Time {
    chrono::SubsecRound::trunc_subsecs(Utc::now(), 6)
}
