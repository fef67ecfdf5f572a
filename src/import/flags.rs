//! Large matrices of 0 and 1 in JSON. serde takes one branch for a 0 and another for a 1, and the
//! processor guesses half of them wrong, so these are read here and serde gets the rest.

use super::{Error, parse};
use crate::evaluation::{Classification, Column, Names};

pub fn parse_classification(json: &str) -> Result<Classification, Error> {
    let (rest, truth) = lift(json, "\"truth\"").unzip();
    let (last, predicted) = lift(rest.as_deref().unwrap_or(json), "\"predicted\"").unzip();
    // An error has to name its place in the whole.
    let Some(Ok(request)) = last.or(rest).map(|rest| parse::<Classification>(&rest)) else {
        return parse(json);
    };
    Ok(Classification {
        truth: truth.unwrap_or(request.truth),
        predicted: predicted.or(request.predicted),
        ..request
    })
}

/// The JSON with an empty list for the matrix under `key`, and that matrix. Within a text the key's
/// quotes would be escaped, and no nested object of the request allows it.
fn lift(json: &str, key: &str) -> Option<(String, Column<Names>)> {
    let start = json.find(key)? + key.len();
    let (mut rest, mut column) = (&json.as_bytes()[start..], Column::<Names>::default());
    column.cells.ids.reserve(rest.len() / 2);
    let mut next = || {
        rest = rest.trim_ascii_start();
        rest.split_off_first().copied()
    };
    let (b':', b'[') = (next()?, next()?) else { return None };
    let mut separator = b',';
    while separator == b',' && next()? == b'[' {
        while separator == b',' {
            column
                .cells
                .ids
                .push(next().filter(|flag| flag | 1 == b'1').map(|flag| (flag & 1).into())?);
            separator = next()?;
        }
        column.end_row();
        separator = next().filter(|_| separator == b']')?;
    }
    (separator == b']')
        .then(|| ([&json[..start], ":[]", &json[json.len() - rest.len()..]].concat(), column))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn it_reads_what_serde_reads_and_refuses_the_rest(
            truth in r"\[(\[[01],[01]\]|\[ [01] , [01] ?\]|\[(10|1\.0|2|1,|)\])(,?\[[01],[01]\])?[,\]]?\]",
        ) {
            let json = format!(r#"{{"labels": ["\"truth\":[[1]]", "b"], "truth": {truth}, "predicted": [[1,0],[1,1]]}}"#);
            let outcome = |read: Result<Classification, Error>| {
                read.map(|request| request.evaluate().map(|answer| json!(answer)).ok()).map_err(|error| error.to_string())
            };
            prop_assert_eq!(outcome(parse_classification(&json)), outcome(parse(&json)));
        }
    }
}
