//! Reads one case of another system: its steps here, and the rest as ours once it has our names.

use serde_json::value::RawValue;

use super::{
    prose,
    systems::{ACTION, Html, MODE, RESULT, SUBSTEPS, System},
};
use crate::{
    case::{Error, Submission},
    import::{
        Content, json_case,
        json_object::{Object, text},
        steps,
        systems::script::Script,
    },
    text::plain,
};

const MAX_STEP_DEPTH: usize = 8;

pub(super) fn read(system: &System, mut record: Object) -> (Option<String>, Content) {
    let id = match json_case::take_id(&mut record, system.id) {
        Ok(id) => id.map(|id| as_in_files(system, id)),
        Err(error) => return (None, Content::Rejected(error)),
    };
    let is_true = |value: &RawValue| matches!(value.get(), "true" | "1" | r#""1""#);
    let is_deleted = system.deleted.iter().filter_map(|name| record.get(name)).any(is_true);
    let content = match case(system, record) {
        Ok(case) if is_deleted => Content::Deletion(case.updated_at),
        Ok(case) => Content::Case(case),
        Err(error) => Content::Rejected(error),
    };
    (id, content)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn as_in_files(system: &System, id: String) -> String {
    // ZenTao's newer lists write `case_12`.
    match id.strip_prefix("case_").unwrap_or(&id) {
        number if is_number(number) => format!("{}{number}", system.id_prefix),
        _ => id,
    }
}

fn case(system: &System, mut record: Object) -> Result<Submission, Error> {
    // Such an id must not replace the path that a file gave.
    if record.get("module").is_some_and(|module| is_number(module.get().trim_matches('"'))) {
        record.rename("module", "module_id");
    }
    for (theirs, ours) in system.renamed {
        if !is_present(&record, ours) {
            record.rename(theirs, ours);
        }
    }
    let script = take_steps(system, &mut record)?;
    let mut case = json_case::submission(&record)?;
    case.precondition = case.precondition.map(|text| clean(system, &Html::Precondition, text));
    Ok(Submission {
        precondition: script.precondition.or(case.precondition),
        module: case.module.map(|module| crate::import::module_name(&module).to_owned()),
        steps: script.steps,
        expected: case.expected.or(script.expected),
        extra: case.extra.over(&script.extra),
        ..case
    })
}

fn is_present(record: &Object, name: &str) -> bool {
    record.get(name).is_some_and(|value| value.get() != "null")
}

fn take_first(record: &mut Object, names: &[&str]) -> Result<Option<String>, Error> {
    names.iter().find_map(|name| record.take_text(name).transpose()).transpose()
}

fn clean(system: &System, field: &Html, text: String) -> String {
    if system.html.contains(field) { plain(&text) } else { text }
}

/// The steps and results, in whichever form the record has them. Absent where it has none.
fn take_steps(system: &System, record: &mut Object) -> Result<Submission, Error> {
    if let Some(markdown) = take_first(record, system.prose)? {
        return Ok(prose::read(&markdown));
    }
    let mut take_text = |names| {
        take_first(record, names).map(|text| text.map(|text| clean(system, &Html::StepText, text)))
    };
    let (steps, expected) = (take_text(system.step_text)?, take_text(system.expected_text)?);
    let list = record.take(system.step_list).map(|list| step_list(system, list));
    let list = list.transpose()?.unwrap_or_default();

    let is_text_mode =
        MODE.iter().filter_map(|name| record.get(name)).any(|mode| mode.get() == r#""TEXT""#);
    let is_listed = !is_text_mode && list.steps.as_ref().is_some_and(|steps| !steps.is_empty());
    if is_listed || (steps.is_none() && expected.is_none()) {
        return Ok(list);
    }
    let (actions, results) =
        steps::split(steps.as_deref().unwrap_or_default(), expected.as_deref().unwrap_or_default());
    let (steps, expected) = (steps.and(Some(actions)), expected.and(Some(results)));
    Ok(Submission { steps, expected, ..Submission::default() })
}

fn step_list(system: &System, list: &RawValue) -> Result<Submission, Error> {
    // MeterSphere sends the list as JSON inside a string.
    let unquoted = match list.get() {
        "null" | r#""""# => return Ok(Submission::default()),
        json if json.starts_with('"') => text(system.step_list, list)?,
        _ => None,
    };
    let json = unquoted.as_deref().map_or(list.get(), str::trim);
    let mut reader = StepReader { system, script: Script::default(), others: Vec::new() };
    if let Some(steps) = items(json) {
        reader.read(steps, 0)?;
    } else if let Some(text) = &unquoted {
        reader.script.step(text);
        reader.script.split_lone_step();
    } else {
        return Err(Error::field(system.step_list, "must be a list of steps"));
    }
    let mut case = Submission { precondition: None, ..reader.script.finish() };
    json_case::keep_step_fields(&mut case, &reader.others)?;
    Ok(case)
}

/// The items of an array, or of an object keyed by ids, which is how PHP often writes one.
pub(super) fn items(json: &str) -> Option<Vec<&RawValue>> {
    serde_json::from_str(json).ok().or_else(|| {
        let object = Object::parse(json).ok()?;
        let items = object.iter().map(|(key, item)| is_number(key).then_some(item));
        let mut items = items.collect::<Option<Vec<_>>>()?;
        items.sort_by_key(|item| item.get().as_ptr());
        Some(items)
    })
}

struct StepReader<'a> {
    system: &'a System,
    script: Script,
    /// What else each step has.
    others: Vec<Object<'a>>,
}

impl<'a> StepReader<'a> {
    fn read(&mut self, steps: Vec<&'a RawValue>, depth: usize) -> Result<(), Error> {
        if depth > MAX_STEP_DEPTH {
            let problem = format!("is nested more than {MAX_STEP_DEPTH} levels deep");
            return Err(Error::field(self.system.step_list, problem));
        }
        for step in steps {
            let mut step = Object::parse(step.get()).unwrap_or_else(|_| Object::of("action", step));
            let mut take = |names| {
                let text = take_first(&mut step, names)?.unwrap_or_default();
                Ok::<_, Error>(clean(self.system, &Html::StepList, text))
            };
            self.script.pair(&take(ACTION)?, &take(RESULT)?);
            self.script.data(&take(&["data"])?);
            let substeps = SUBSTEPS.iter().find_map(|name| items(step.take(name)?.get()));
            self.others.push(step);
            if let Some(substeps) = substeps.filter(|substeps| !substeps.is_empty()) {
                self.read(substeps, depth + 1)?;
            }
        }
        Ok(())
    }
}
