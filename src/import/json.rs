//! Splits a JSON body into inputs: one case, an array of them, or one after another.

use std::fmt;

use rayon::prelude::*;
use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{Content, Error, Input, MAX_UPLOAD_CASES, Place, decode, ids, json_case, lines::Lines};

/// Fewer inputs than this are read faster than another thread wakes up.
const INPUTS_PER_TASK: usize = 256;

/// Reads an upload. `source` is put before each id.
pub fn read_json(body: &[u8], source: Option<&str>) -> Result<Vec<Input>, Error> {
    let text = decode(body)?;
    let mut lines = Lines::new(&text);
    let places = split(&text)?
        .into_iter()
        .zip(1..)
        .map(|(value, position)| (Place { position, line: lines.of(value), part: None }, value));
    let places: Vec<_> = places.collect();
    let read = |(place, value)| {
        let (id, submission) = json_case::read(value);
        let content = submission.map_or_else(Content::Rejected, Content::Case);
        Input { place, id, content }
    };
    let mut inputs: Vec<_> =
        places.into_par_iter().with_min_len(INPUTS_PER_TASK).map(read).collect();
    ids::settle(&mut inputs, source);
    Ok(inputs)
}

/// The inputs of `text`, as slices of it in order.
pub(super) fn split(text: &str) -> Result<Vec<&str>, Error> {
    let values = match values(text) {
        Ok(values) => values,
        Err(_) if is_one_case_a_line(text) => lines(text),
        Err(error) => return Err(error.into()),
    };
    if text.trim().is_empty() {
        return Err(Error::Empty);
    } else if values.len() > MAX_UPLOAD_CASES {
        return Err(Error::TooManyCases);
    }
    Ok(values)
}

/// The elements of an array, or else each value of a stream. It stops keeping them past the limit.
fn values(text: &str) -> serde_json::Result<Vec<&str>> {
    if text.trim_start().starts_with('[') {
        return Ok(serde_json::from_str::<Elements>(text)?.0);
    }
    let stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values = stream.take(MAX_UPLOAD_CASES + 1);
    values.map(|value| value.map(RawValue::get)).collect()
}

/// A broken line of NDJSON spoils only itself, but a broken document has no sound parts.
fn is_one_case_a_line(text: &str) -> bool {
    let lines = lines(text);
    let is_object =
        |line: &str| line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    match lines[..] {
        [first, second, ..] => is_object(first) || first.starts_with("{\"") && is_object(second),
        _ => false,
    }
}

fn lines(text: &str) -> Vec<&str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.take(MAX_UPLOAD_CASES + 1).collect()
}

struct Elements<'a>(Vec<&'a str>);

impl<'a> Deserialize<'a> for Elements<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Elements<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of cases")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(element) = array.next_element::<&RawValue>()? {
            if self.0.len() <= MAX_UPLOAD_CASES {
                self.0.push(element.get());
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    /// Each input as its id, or as the reason why it was rejected.
    fn read(body: impl AsRef<[u8]>) -> Vec<String> {
        let inputs = read_json(body.as_ref(), None).unwrap().into_iter();
        let describe = |input: Input| match input.content {
            Content::Rejected(error) => format!("{}: {error}", input.place),
            Content::Repeat(first) => format!("repeats {first}"),
            Content::Case(_) | Content::Deletion(_) => input.id.unwrap(),
        };
        inputs.map(describe).collect()
    }

    #[test]
    fn every_framing_gives_the_same_inputs() {
        let (a, b) = (r#"{"id":1,"title":"甲"}"#, r#"{"id":"b","title":"乙"}"#);
        let utf16 = format!("\u{FEFF}[{a},{b}]");
        let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16), ["1", "b"]);
        for body in [
            format!(" [{a},\n{b}]\n"),
            format!("\u{FEFF}{a}\r\n\r\n{b}\r\n"),
            // `curl -d @file` strips the line breaks.
            format!("{a}{b}"),
            format!("{a}\n{b}").replace(',', ",\n"),
        ] {
            assert_eq!(read(&body), ["1", "b"], "{body}");
        }
    }

    #[test]
    fn a_broken_line_spoils_only_itself() {
        let inputs =
            read("{\"id\":1,\"title\":\"a\"}\n\n{\"id\":2,\"tit\n{\"id\":3,\"title\":\"c\"}");
        assert_eq!((inputs[0].as_str(), inputs[2].as_str()), ("1", "3"));
        assert!(inputs[1].starts_with("input 2 (line 3): "), "{}", inputs[1]);
    }

    #[test]
    fn a_broken_document_is_refused_whole() {
        for body in
            ["[{\"title\":\"a\"},\n{\"title\":\"b\"}\n", "{\n\"title\": \"a\"\n", "{\"title\":"]
        {
            assert!(matches!(read_json(body.as_bytes(), None), Err(Error::Json(_))), "{body}");
        }
        assert!(matches!(read_json(b"[\n\"\xb5\xc7\"]", None), Err(Error::Encoding(2))));
        assert!(matches!(read_json(b" \n", None), Err(Error::Empty)));
    }

    #[test]
    fn one_id_twice_is_a_repeat_or_a_conflict() {
        let inputs = read(r#"[{"id":7,"title":"a"},{"id":"7","title":"a"},{"id":7,"title":"b"}]"#);
        assert_eq!(inputs[..2], ["7", "repeats 0"]);
        assert!(inputs[2].contains("input 3") && inputs[2].contains("input 1"), "{}", inputs[2]);
    }

    #[test]
    fn identical_rows_without_ids_get_ids_of_their_own() {
        let ids = read(r#"[{"title":"a"},{"title":"a"}]"#);
        assert_eq!(ids[1], format!("{}-2", ids[0]));
    }

    #[test]
    fn too_many_cases_are_refused() {
        let body = format!("[{}0]", "0,".repeat(MAX_UPLOAD_CASES));
        assert!(matches!(read_json(body.as_bytes(), None), Err(Error::TooManyCases)));
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn any_body_gives_inputs_in_order_or_an_error(
            body in r#"([\[\]{},:\n]|"(id|title|steps|action|extra|created_at|x)"|null|1e999|-1|"\\u0000"|\{"steps":\[\{|\{"id":)*"#
        ) {
            let inputs = read_json(body.as_bytes(), Some("s")).unwrap_or_default();
            prop_assert!(inputs.iter().zip(1..).all(|(input, position)| input.place.position == position));
        }
    }
}
