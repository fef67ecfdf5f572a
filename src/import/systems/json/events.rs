//! Webhooks, which say what happened to a case and often little of what it says.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Entry, record,
    systems::{QASE, System, ZENTAO},
};
use crate::{
    case::{Error, Submission},
    import::{Content, json_case, json_object::Object},
};

/// ZenTao's notice links to the case as `[#12::title](url)`.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[#\d+::(.+)\]\(").expect("the pattern is valid"));

type Reader = fn(Object) -> Result<Entry, Error>;

/// The sender of an event, and how to read it.
pub(super) fn recognise(event: &Object) -> Option<(&'static System, Reader)> {
    if event.has_all(&["event_name", "payload"]) {
        Some((&QASE, qase))
    } else if event.has_all(&["objectType", "objectID"]) {
        Some((&ZENTAO, zentao))
    } else {
        None
    }
}

fn qase(mut event: Object) -> Result<Entry, Error> {
    let name = event.take_text("event_name")?.unwrap_or_default();
    if !name.starts_with("case.") {
        return Ok(Entry::Skipped(format!("the event `{name:.40}` is not about a case")));
    }
    let time = event.get("timestamp").map_or(Ok(None), |at| json_case::moment("timestamp", at))?;
    let payload = json_case::object(event.get("payload").map_or("", |payload| payload.get()))?;
    let (id, mut content) = record::read(&QASE, payload);
    match &mut content {
        _ if name == "case.deleted" => content = Content::Deletion(time),
        // An event comes after its edit. Were a bare notice to set the time, the text that is
        // fetched in answer to it would count as stale.
        Content::Case(case) if case.title.is_some() => case.updated_at = case.updated_at.or(time),
        _ => {}
    }
    Ok(Entry::Input(id, content))
}

/// Sets no time, since the text can only come from a later call.
fn zentao(mut event: Object) -> Result<Entry, Error> {
    let kind = event.take_text("objectType")?.unwrap_or_default();
    if !matches!(kind.as_str(), "case" | "testcase") {
        return Ok(Entry::Skipped(format!("the event is about a `{kind:.40}`, not a case")));
    }
    let id = json_case::take_id(&mut event, &["objectID"])?;
    if event.take_text("action")?.is_some_and(|action| action == "deleted") {
        return Ok(Entry::Input(id, Content::Deletion(None)));
    }
    let notice = event.take_text("text")?.unwrap_or_default();
    let title = LINK.captures(&notice).map(|link| link[1].to_owned());
    Ok(Entry::Input(id, Content::Case(Submission { title, ..Submission::default() })))
}
