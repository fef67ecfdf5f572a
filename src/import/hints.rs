//! What a caller can say about a file where our guess is wrong.

use serde::{Deserialize, Serialize};
use strum::VariantNames;
use utoipa::ToSchema;

use super::Error;

/// What a column is taken for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ImportField)]
pub enum Field {
    Id,
    Title,
    Precondition,
    Steps,
    /// Test data, which counts as step text.
    Data,
    Expected,
    Module,
    CreatedAt,
    /// Kept under its header.
    Extra,
    Ignored,
}

/// How to read 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub filename: String,
    /// A label of the WHATWG Encoding Standard.
    pub encoding: Option<String>,
    /// Only these are read, unless there are none.
    pub sheets: Vec<String>,
    /// Each with a column's header or letter.
    pub columns: Vec<(Field, String)>,
    pub dates: Option<DateOrder>,
}

impl Hints {
    /// Reads `title:测试点`.
    pub fn column(item: &str) -> Result<(Field, String), Error> {
        let parsed = item
            .split_once(':')
            .and_then(|(field, column)| Some((field.trim().parse().ok()?, column.trim().into())));
        parsed.ok_or_else(|| {
            let fields = Field::VARIANTS.join(", ");
            Error::Hint(format!("`columns` has `{item}`: write a field, a colon and a header or a letter. The fields are {fields}"))
        })
    }
}
