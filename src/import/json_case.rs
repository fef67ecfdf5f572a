//! Reads one case from its JSON text. `null` counts as absent, since many systems send it for a
//! field that they did not load.

use serde_json::value::{RawValue, to_raw_value};

use super::json_object::{Object, cause, text};
use crate::case::{Error, MAX_CASE_BYTES, Moment, Submission};

/// What our own answers add to a case. They are dropped when such an answer is sent back.
const READ_ONLY: [&str; 4] = ["cluster", "score", "revision", "uploaded_at"];

/// Escaping can make JSON six times as long as the text in it.
pub(super) const MAX_JSON_BYTES: usize = 6 * MAX_CASE_BYTES;

/// The case's id, if it has a readable one, and the rest of it.
pub(super) fn read(json: &str) -> (Option<String>, Result<Submission, Error>) {
    object(json).map_or_else(|error| (None, Err(error)), read_object)
}

pub(super) fn read_object(mut fields: Object) -> (Option<String>, Result<Submission, Error>) {
    match take_id(&mut fields, &["id"]) {
        Ok(id) => (id, submission(&fields)),
        Err(error) => (None, Err(error)),
    }
}

/// The first of these fields that is not blank.
pub(super) fn take_id(fields: &mut Object, names: &[&str]) -> Result<Option<String>, Error> {
    for name in names {
        if let Some(id) = fields.take_text(name)?.filter(|id| !id.trim().is_empty()) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

pub(super) fn object(json: &str) -> Result<Object<'_>, Error> {
    if json.len() > MAX_JSON_BYTES {
        return Err(Error::TooLarge(json.len()));
    }
    Object::parse(json)
}

pub(super) fn submission(fields: &Object) -> Result<Submission, Error> {
    let is_our_answer = fields.has_all(&["extra", "revision"]);
    let mut case = Submission::default();
    let mut overall_expected = None;
    for (name, value) in fields.iter() {
        match name {
            "title" => case.title = text(name, value)?,
            "precondition" => case.precondition = text(name, value)?,
            "module" => case.module = text(name, value)?,
            "steps" => steps(value, &mut case)?,
            "expected" => overall_expected = texts(name, value)?,
            "created_at" => case.created_at = moment(name, value)?,
            "updated_at" => case.updated_at = moment(name, value)?,
            "extra" if value.get().starts_with('{') => {
                for (name, value) in object(value.get())?.iter() {
                    keep(&mut case, name, value)?;
                }
            }
            _ if is_our_answer && READ_ONLY.contains(&name) => {}
            _ => keep(&mut case, name, value)?,
        }
    }
    if let Some(overall) = overall_expected {
        case.expected.get_or_insert_default().extend(overall);
    }
    Ok(case)
}

fn keep(case: &mut Submission, name: &str, value: &RawValue) -> Result<(), Error> {
    let kept = case.extra.insert(name, value);
    kept.map_err(|error| Error::field(name, cause(&error)))
}

/// One text, a list of texts, or a list of `{"action", "expected"}` objects.
fn steps(value: &RawValue, case: &mut Submission) -> Result<(), Error> {
    let error = match texts("steps", value) {
        Ok(steps) => {
            case.steps = steps;
            return Ok(());
        }
        Err(error) => error,
    };
    let Ok(steps) = serde_json::from_str::<Vec<&RawValue>>(value.get()) else {
        return Err(error);
    };
    let (mut actions, mut results, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (index, step) in steps.into_iter().enumerate() {
        let field = format!("steps[{index}]");
        let mut parts = if step.get().starts_with('{') {
            object(step.get())?
        } else {
            Object::of("action", step)
        };
        let mut take = |name| parts.take(name).map(|part| text(&field, part));
        let (action, expected) = (take("action").transpose()?, take("expected").transpose()?);
        if action.is_none() && expected.is_none() {
            return Err(Error::field(&field, "needs an `action` or an `expected`"));
        }
        actions.push(action.flatten().unwrap_or_default());
        results.push(expected.flatten());
        others.push(parts);
    }
    case.steps = Some(actions);
    if results.iter().any(Option::is_some) {
        case.expected = Some(results.into_iter().map(Option::unwrap_or_default).collect());
    }
    keep_step_fields(case, &others)
}

/// Keeps what each step has beside its action and its result.
pub(super) fn keep_step_fields(case: &mut Submission, others: &[Object]) -> Result<(), Error> {
    if others.iter().any(|fields| !fields.is_empty()) {
        let others = to_raw_value(&others).map_err(|error| Error::field("steps", cause(&error)))?;
        keep(case, "step_fields", &others)?;
    }
    Ok(())
}

/// One text or a list of them. A lone empty text is an empty list.
fn texts(field: &str, value: &RawValue) -> Result<Option<Vec<String>>, Error> {
    // Nearly always plain strings, which need only one pass.
    if value.get().starts_with('[')
        && let Ok(plain) = serde_json::from_str::<Vec<String>>(value.get())
        && !plain.iter().any(|item| item.contains('\0'))
    {
        return Ok(Some(plain));
    }
    let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value.get()) else {
        let lone = text(field, value)?;
        return Ok(lone.map(|lone| if lone.is_empty() { vec![] } else { vec![lone] }));
    };
    let items = items.into_iter().map(|item| Ok(text(field, item)?.unwrap_or_default()));
    items.collect::<Result<_, _>>().map(Some)
}

pub(super) fn moment(field: &str, value: &RawValue) -> Result<Option<Moment>, Error> {
    // MySQL's zero date is how several systems write "never".
    let written = text(field, value)?
        .filter(|time| !time.trim().is_empty() && !time.starts_with("0000-00-00"));
    let parse = |time: String| {
        let moment = time.parse::<Moment>();
        moment.map_err(|error| Error::field(field, format!("({time:.40}) {error}")))
    };
    written.map(parse).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(json: &str) -> Submission {
        read(json).1.unwrap()
    }

    #[test]
    fn steps_come_as_a_text_a_list_or_objects() {
        assert_eq!(case(r#"{"steps":"1. a\n2. b"}"#).steps.unwrap(), ["1. a\n2. b"]);
        assert_eq!(case(r#"{"steps":["a",2]}"#).steps.unwrap(), ["a", "2"]);
        let paired = case(
            r#"{"steps":[{"action":"a","n":1},{"action":"b","expected":"c"}],"expected":"d"}"#,
        );
        assert_eq!(paired.steps.unwrap(), ["a", "b"]);
        assert_eq!(paired.expected.unwrap(), ["", "c", "d"]);
        assert_eq!(paired.extra.get("step_fields").unwrap().get(), r#"[{"n":1},{}]"#);
    }

    #[test]
    fn null_is_absent_and_empty_is_empty() {
        let case = case(r#"{"title":null,"module":"","steps":"","expected":null,"created_at":""}"#);
        let expected = Submission {
            module: Some(String::new()),
            steps: Some(vec![]),
            ..Submission::default()
        };
        assert_eq!(case, expected);
    }

    #[test]
    fn a_numeric_id_keeps_every_digit() {
        assert_eq!(
            read(r#"{"id":123456789012345678901234}"#).0.unwrap(),
            "123456789012345678901234"
        );
    }

    #[test]
    fn a_callers_own_cluster_field_is_kept_but_ours_is_not() {
        assert!(case(r#"{"cluster":"k8s-a"}"#).extra.get("cluster").is_some());
        let ours = case(r#"{"cluster":3,"revision":1,"extra":{"level":"P0"}}"#);
        assert!(ours.extra.fields().eq([("level", "\"P0\"")]));
    }

    #[test]
    fn a_bad_field_is_named() {
        for (json, expected) in [
            (r#"{"title":["a"]}"#, "`title` must be"),
            (r#"{"id":true}"#, "`id` must be"),
            (r#"{"steps":["a\u0000"]}"#, "`steps[0]` holds a NUL"),
            (r#"{"steps":[{"do":"a"}]}"#, "`steps[0]` needs an `action`"),
            (r#"{"module":"\ud800"}"#, "`module` is not text"),
            (r#"{"created_at":"2023-02-30"}"#, "`created_at` (2023-02-30) is not a possible time"),
        ] {
            let error = read(json).1.unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
