//! JSON files: our own cases and those of other systems, bare or in envelopes and events.

mod events;
mod prose;
mod record;
mod systems;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use crate::{
    case,
    import::{
        Content, Error, Format, Harvest, MAX_UPLOAD_CASES, json,
        json_case::{self, MAX_JSON_BYTES},
        json_object::Object,
        lines::Lines,
    },
};

/// Where an answer keeps its cases, or the next envelope.
const ENVELOPES: [&str; 12] = [
    "items",
    "cases",
    "testcases",
    "testcase",
    "case",
    "tests",
    "list",
    "listObject",
    "entities",
    "records",
    "data",
    "result",
];
const MAX_ENVELOPES: usize = 6;
/// An object with one of these is a case in our shape, and with the others it may update one.
const TEXT_FIELDS: [&str; 4] = ["title", "precondition", "steps", "expected"];
const OTHER_FIELDS: [&str; 5] = ["id", "module", "created_at", "updated_at", "extra"];
/// RFC 9457 gives an error a title too.
const PROBLEM: [&str; 3] = ["title", "status", "detail"];
/// Where an API says what went wrong.
const COMPLAINTS: [&str; 4] = ["error", "errorMessage", "message", "detail"];
const KEYS_NAMED: usize = 20;

enum Entry {
    Input(Option<String>, Content),
    Skipped(String),
}

impl Entry {
    fn rejected(error: case::Error) -> Self {
        Self::Input(None, Content::Rejected(error))
    }
}

pub(in crate::import) fn read_json(text: &str, harvest: &mut Harvest) -> Result<(), Error> {
    let mut reader = Reader {
        lines: Lines::new(text),
        entries: Vec::new(),
        shapes: BTreeSet::new(),
        first_stranger: None,
    };
    for value in json::split(text)? {
        reader.read(value, 0)?;
    }
    let part = harvest.begin("", Some(Format::Json))?;
    if reader.shapes.is_empty() {
        part.skipped =
            Some(reader.first_stranger.unwrap_or_else(|| "the JSON lists no case".into()));
        return Ok(());
    }
    part.notes.extend(reader.shapes.iter().map(|shape| format!("read as {shape} JSON")));
    for (line, entry) in reader.entries {
        match entry {
            Entry::Input(None, Content::Deletion(_)) => {
                harvest.skip(line, "a deleted case without an id");
            }
            Entry::Input(id, content) => harvest.push(line, id, content)?,
            Entry::Skipped(reason) => harvest.skip(line, reason),
        }
    }
    Ok(())
}

struct Reader<'a> {
    lines: Lines<'a>,
    /// Held back until it is known that the file has cases at all.
    entries: Vec<(usize, Entry)>,
    /// The names of the systems that were recognised.
    shapes: BTreeSet<&'static str>,
    /// What the first object that is no case has instead.
    first_stranger: Option<String>,
}

impl Reader<'_> {
    /// Reads a slice of the text that lies in `depth` envelopes.
    fn read(&mut self, value: &str, depth: usize) -> Result<(), Error> {
        let line = self.lines.of(value);
        let entry = match Object::parse(value) {
            Ok(object) => match contents(&object).filter(|_| depth < MAX_ENVELOPES) {
                Some(contents) => return self.read_all(contents, depth + 1),
                None if value.len() > MAX_JSON_BYTES => {
                    Entry::rejected(case::Error::TooLarge(value.len()))
                }
                None => self.entry(object),
            },
            Err(error) => Entry::rejected(error),
        };
        if self.entries.len() == MAX_UPLOAD_CASES {
            return Err(Error::TooManyCases);
        }
        self.entries.push((line, entry));
        Ok(())
    }

    fn read_all(&mut self, contents: &str, depth: usize) -> Result<(), Error> {
        let keyed = contents.starts_with('{').then(|| record::items(contents)).flatten();
        let values = match keyed {
            Some(items) => items.into_iter().map(RawValue::get).collect(),
            None => json::split(contents)?,
        };
        values.into_iter().try_for_each(|value| self.read(value, depth))
    }

    fn entry(&mut self, object: Object) -> Entry {
        if let Some((system, read)) = events::recognise(&object) {
            self.shapes.insert(system.name);
            return read(object).unwrap_or_else(Entry::rejected);
        } else if let Some(system) = systems::recognise(&object) {
            self.shapes.insert(system.name);
            let (id, content) = record::read(system, object);
            return Entry::Input(id, content);
        } else if is_ours(&object) {
            self.shapes.insert("testsift's own");
        } else {
            let description = describe(&object);
            self.first_stranger.get_or_insert_with(|| description.clone());
            // Among cases, any other object with an id may update the extra fields of one.
            if !object.has_all(&["id"]) || complaint(&object).is_some() {
                return Entry::rejected(case::Error::Malformed(description));
            }
        }
        let (id, case) = json_case::read_object(object);
        Entry::Input(id, case.map_or_else(Content::Rejected, Content::Case))
    }
}

/// What an envelope holds. A case is none, though it may have a field named `data`.
fn contents<'a>(object: &Object<'a>) -> Option<&'a str> {
    let mut values = ENVELOPES.iter().filter_map(|name| Some((*name, object.get(name)?.get())));
    let (name, contents) = values.find(|(_, value)| value.starts_with(['[', '{']))?;
    // A list of cases may have a title, and stays a list.
    let is_case = systems::recognise(object).is_some() || is_ours(object);
    (!is_case || name.ends_with("cases") && !object.has_all(&["steps"])).then_some(contents)
}

fn is_ours(object: &Object) -> bool {
    if object.has_all(&PROBLEM) && !object.has_all(&["id"]) && !object.has_all(&["steps"]) {
        return false;
    }
    TEXT_FIELDS.iter().any(|name| object.get(name).is_some())
        || object.has_all(&["id"]) && object.iter().all(|(name, _)| OTHER_FIELDS.contains(&name))
}

fn complaint<'a>(object: &Object<'a>) -> Option<&'a str> {
    let values = COMPLAINTS.iter().filter_map(|name| object.get(name));
    values.map(RawValue::get).find(|value| *value != "null")
}

fn describe(object: &Object) -> String {
    let keys = object.iter().take(KEYS_NAMED).map(|(name, _)| format!("`{name:.40}`"));
    let keys = keys.collect::<Vec<_>>().join(", ");
    if let Some(complaint) = complaint(object) {
        return format!("the JSON has the keys [{keys}] and no case, and says {complaint:.200}");
    }
    let systems = systems::SYSTEMS.map(|system| system.name).join(", ");
    format!(
        "the JSON has the keys [{keys}]: send cases with `title` and `steps`, or those of {systems}"
    )
}
