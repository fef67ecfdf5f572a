//! From the bytes of an upload to its inputs.
//!
//! Every input gets one entry, in order: a submission, or the reason why it is rejected. Only a
//! body that cannot be split into inputs at all is an error.

mod json;
mod json_case;

use std::fmt;

use foldhash::HashMap;
pub use json::read_json;

use crate::case::{self, MAX_ID_BYTES, Submission};

pub const MAX_UPLOAD_BYTES: usize = 300_000_000;
pub const MAX_UPLOAD_CASES: usize = 250_000;

/// Where an input stands in its upload. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub position: usize,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "input {} (line {})", self.position, self.line)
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
    Rejected(case::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the body is empty: send a case, an array of cases or one case a line")]
    Empty,
    #[error("the body is not UTF-8 text at line {0}: save it as UTF-8")]
    Encoding(usize),
    #[error("the body is not JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the upload has more than {MAX_UPLOAD_CASES} cases: send it in parts")]
    TooManyCases,
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty | Self::Json(_) => "malformed_json",
            Self::Encoding(_) => "not_utf8",
            Self::TooManyCases => "too_many_cases",
        }
    }
}

/// UTF-8, unless a byte order mark says otherwise.
pub fn decode(body: &[u8]) -> Result<std::borrow::Cow<'_, str>, Error> {
    match encoding_rs::UTF_8.decode(body) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let readable = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            Err(Error::Encoding(readable.matches('\n').count() + 1))
        }
    }
}

/// Gives every readable input its final id, and finds the ids that occur twice.
fn settle_ids(inputs: &mut [Input], source: Option<&str>) {
    let mut copies: HashMap<String, usize> = HashMap::default();
    for input in inputs.iter_mut() {
        if let (None, Content::Case(submission)) = (&input.id, &input.content) {
            // Identical rows of one upload are separate cases, told apart by their order.
            let id = submission.derived_id();
            input.id = Some(match copies.entry(id.clone()).and_modify(|n| *n += 1).or_insert(1) {
                1 => id,
                copy => format!("{id}-{copy}"),
            });
        }
        if let (Some(source), Some(id)) = (source, &mut input.id) {
            *id = format!("{source}:{id}");
        }
        if let Some(id) = input.id.take_if(|id| id.len() > MAX_ID_BYTES) {
            input.content = Content::Rejected(case::Error::IdTooLong(id.len()));
        }
    }

    let mut first_with_id = HashMap::default();
    first_with_id.reserve(inputs.len());
    let mut repeats = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let Content::Case(submission) = &input.content else {
            continue;
        };
        let (first, earlier) = *first_with_id.entry(&input.id).or_insert((index, submission));
        if first != index && earlier == submission {
            repeats.push((index, Content::Repeat(first)));
        } else if first != index {
            let error = case::Error::RepeatedId(inputs[first].place.to_string());
            repeats.push((index, Content::Rejected(error)));
        }
    }
    for (index, content) in repeats {
        inputs[index].content = content;
    }
}
