//! Cases with known answers.

use chrono::DateTime;
use chrono_tz::Tz;

use super::Error;
use crate::{
    case::{self, Text, Time},
    import::{self, Content},
};

#[derive(Clone, Debug)]
pub struct LabelledCase {
    pub text: Text,
    pub created_at: Time,
    pub label: String,
}

/// Reads cases as an upload does. Each is labelled by its `label`, or else by its `module`.
/// One bad case refuses all, since leaving it out would change the figures.
pub fn read_cases(body: &[u8]) -> Result<Vec<LabelledCase>, Error> {
    let mut cases = Vec::new();
    for input in import::read_json(body, None)? {
        let case = match input.content {
            Content::Case(submission) => submission.into_case(None, Tz::UTC, DateTime::UNIX_EPOCH),
            Content::Rejected(error) => Err(error),
            Content::Repeat(_) | Content::Deletion(_) => continue,
        };
        cases.push(case.and_then(labelled).map_err(|error| Error::Case(input.place, error))?);
    }
    Ok(cases)
}

fn labelled(case: case::Case) -> Result<LabelledCase, case::Error> {
    let label = match case.extra.get("label").map(serde_json::value::RawValue::get) {
        None | Some("null") => case.module,
        Some(json) => serde_json::from_str(json).unwrap_or_else(|_| json.to_owned()),
    };
    if label.is_empty() {
        return Err(case::Error::field(
            "label",
            "is missing: give the case a `label` or a `module`",
        ));
    }
    Ok(LabelledCase { text: case.text, created_at: case.created_at, label })
}

pub fn count_labels(cases: &[LabelledCase]) -> Result<usize, Error> {
    let labels: foldhash::HashSet<_> = cases.iter().map(|case| &case.label).collect();
    match labels.len() {
        count @ 0..2 => Err(Error::TooFewLabels(count)),
        count => Ok(count),
    }
}
