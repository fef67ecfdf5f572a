//! From the bytes of an upload to its inputs.
//!
//! Every input gets one entry, in order: a submission, or the reason why it is rejected. Only a
//! body that cannot be split into inputs at all is an error.

pub(crate) mod archive;
mod file;
mod flags;
mod harvest;
mod hints;
mod ids;
mod json;
mod json_case;
mod json_object;
mod lines;
mod steps;
mod systems;
mod table;

use std::{fmt, sync::Arc};

pub use file::read_file;
pub use flags::parse_classification;
pub use harvest::{Column, Format, Harvest, Part, Skip};
pub use hints::{DateOrder, Field, Hints};
pub use json::read_json;
pub use table::{
    exported,
    predictions::{read_classification, read_contest},
};

use serde::Deserialize;

use crate::case::{self, Moment, Submission};

pub const MAX_UPLOAD_BYTES: usize = 300_000_000;
pub const MAX_UPLOAD_CASES: usize = 250_000;

/// Where an input stands in its upload. Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub position: usize,
    /// In a table it is the row, and in a mind map the topic.
    pub line: usize,
    /// The sheet or the member of a ZIP.
    pub part: Option<Arc<str>>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { position, line, part } = self;
        match part {
            Some(part) => write!(formatter, "input {position} (line {line} of `{part}`)"),
            None => write!(formatter, "input {position} (line {line})"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub place: Place,
    /// Absent only where the input is too broken to have one.
    pub id: Option<String>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Case(Submission),
    /// The same id and content as the input at this index.
    Repeat(usize),
    /// An event that says that the case was deleted, and when.
    Deletion(Option<Moment>),
    Rejected(case::Error),
}

impl Content {
    pub fn case(&self) -> Option<&Submission> {
        match self {
            Self::Case(submission) => Some(submission),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the body is empty: send a case, an array of cases or one case a line")]
    Empty,
    #[error("the body is not UTF-8 text at line {0}: save it as UTF-8")]
    Encoding(usize),
    #[error("the body is not JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Shape(String),
    #[error("the upload has more than {MAX_UPLOAD_CASES} cases: send it in parts")]
    TooManyCases,
    #[error("the file is not {encoding} text at line {line}: name its encoding with `encoding=`")]
    Undecodable { encoding: &'static str, line: usize },
    #[error(
        "the file is {0}: send xlsx, xls, ods, CSV, Markdown, JSON, TestLink XML, XMind or Gherkin, or a ZIP of them"
    )]
    UnknownFormat(&'static str),
    #[error("the file cannot be read as {format}: {cause}")]
    Unreadable { format: &'static str, cause: String },
    #[error("the file is protected by a password: save a copy without one")]
    Encrypted,
    #[error("the file has {0}: send it in parts")]
    TooLarge(String),
    #[error("no case was found: {0}")]
    NoCases(String),
    /// The file has two readings, and the text names the option that chooses.
    #[error("{0}")]
    Ambiguous(String),
    /// An option does not fit the file.
    #[error("{0}")]
    Hint(String),
    #[error("in `{0}`, {1}")]
    InMember(String, Box<Self>),
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty | Self::Json(_) => "malformed_json",
            Self::Shape(_) => "invalid_body",
            Self::Encoding(_) => "not_utf8",
            Self::TooManyCases => "too_many_cases",
            Self::Undecodable { .. } => "wrong_encoding",
            Self::UnknownFormat(_) => "unknown_format",
            Self::Unreadable { .. } => "unreadable_file",
            Self::Encrypted => "encrypted_file",
            Self::TooLarge(_) => "file_too_large",
            Self::NoCases(_) => "no_cases",
            Self::Ambiguous(_) => "ambiguous_file",
            Self::Hint(_) => "invalid_option",
            Self::InMember(_, error) => error.code(),
        }
    }

    fn unreadable(format: &'static str, cause: impl fmt::Display) -> Self {
        Self::Unreadable { format, cause: cause.to_string() }
    }
}

/// UTF-8, unless a byte order mark says otherwise.
pub fn decode(body: &[u8]) -> Result<std::borrow::Cow<'_, str>, Error> {
    match encoding_rs::UTF_8.decode(body) {
        (text, _, false) => Ok(text),
        (text, _, true) => Err(Error::Encoding(first_bad_line(&text))),
    }
}

/// A request's JSON, with an error that names the field.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        // Following the path halves the speed, so it waits until something is wrong.
        let traced = || {
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text))
                .err()
        };
        error
            .is_data()
            .then(traced)
            .flatten()
            .map_or(Error::Json(error), |traced| Error::Shape(traced.to_string()))
    })
}

/// The items of an option that joins them by commas.
pub fn items(list: Option<&str>) -> impl Iterator<Item = &str> {
    list.unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The line of the first character that could not be decoded.
fn first_bad_line(text: &str) -> usize {
    text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1
}

/// Without the slashes around it, and the `(#12)` that some systems put after it.
fn module_name(text: &str) -> &str {
    let before_number = text.strip_suffix([')', '）']).and_then(|rest| {
        let rest = rest.trim_end_matches(|character: char| character.is_ascii_digit());
        rest.strip_suffix('#')?.strip_suffix(['(', '（'])
    });
    before_number.unwrap_or(text).trim().trim_matches('/')
}
