//! Gives every input an id that is its own, and the same each time that it is sent.

use foldhash::{HashMap, HashSet};

use super::{Content, Format, Harvest, Input};
use crate::case::{self, MAX_ID_BYTES, Submission};

/// Gives every readable input its final id, and finds the ids that occur twice.
pub(super) fn settle(inputs: &mut [Input], source: Option<&str>) {
    derive_missing(inputs, Submission::derived_id);
    for input in inputs.iter_mut() {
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
        if matches!(input.content, Content::Rejected(_)) {
            continue;
        }
        let submission = input.content.case();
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

/// As `settle`. People number the rows of a file carelessly, so one id twice is two cases there.
pub(super) fn settle_in_file(harvest: &mut Harvest, source: Option<&str>) {
    let Harvest { inputs, parts, .. } = harvest;
    let is_shared = has_clash_between_parts(inputs);
    let mut rest = &mut inputs[..];
    for part in parts.iter_mut().filter(|part| part.cases > 0) {
        let inputs = rest.split_off_mut(..part.cases).expect("each input was counted in its part");
        // Programs do not slip, so there one id twice is a conflict, as in a post.
        if part.format != Some(Format::Json) {
            part.notes.extend(part_clashing_ids(inputs).map(String::from));
        }
        if is_shared {
            for id in inputs.iter_mut().filter_map(|input| input.id.as_mut()) {
                *id = format!("{}/{id}", part.name);
            }
            part.notes
                .push("ids repeat between the parts, so each has its part's name before it".into());
        }
    }
    // Results and remarks change from one save to the next, and the case stays the same.
    derive_missing(inputs, Submission::id_from_text);
    settle(inputs, source);
}

fn derive_missing(inputs: &mut [Input], derive: impl Fn(&Submission) -> String) {
    let mut copies: HashMap<String, usize> = HashMap::default();
    for input in inputs {
        if let (None, Content::Case(submission)) = (&input.id, &input.content) {
            // Identical rows of one upload are separate cases, told apart by their order.
            let id = derive(submission);
            input.id = Some(match copies.entry(id.clone()).and_modify(|n| *n += 1).or_insert(1) {
                1 => id,
                copy => format!("{id}-{copy}"),
            });
        }
    }
}

fn identified(inputs: &[Input]) -> impl Iterator<Item = (&str, &Submission, &Input)> {
    inputs.iter().filter_map(|input| Some((input.id.as_deref()?, input.content.case()?, input)))
}

fn has_clash_between_parts(inputs: &[Input]) -> bool {
    let mut first = HashMap::default();
    let is_one_part = inputs.first().map(|input| &input.place.part)
        == inputs.last().map(|input| &input.place.part);
    !is_one_part
        && identified(inputs).any(|(id, case, input)| {
            let (earlier, part) = *first.entry(id).or_insert((case, &input.place.part));
            *part != input.place.part && earlier != case
        })
}

/// Parts the cases that share an id, if any do, and says how.
fn part_clashing_ids(inputs: &mut [Input]) -> Option<&'static str> {
    let (mut first, mut clashes, mut in_modules) = (HashMap::default(), 0, HashSet::default());
    first.reserve(inputs.len());
    let mut module_clashes = 0;
    for (id, case, _) in identified(inputs) {
        clashes += usize::from(*first.entry(id).or_insert(case) != case);
    }
    if clashes == 0 {
        return None;
    }
    for (id, case, _) in identified(inputs) {
        module_clashes += usize::from(!in_modules.insert((id, &case.module)));
    }
    // One slip must not rename all the cases of a file that was imported before it was made.
    let restarts_by_module =
        clashes >= 2 && 4 * clashes >= first.len() && 2 * module_clashes < clashes;

    let mut seen = HashMap::<String, usize>::default();
    for Input { id, content, .. } in inputs {
        let (Some(id), Some(case)) = (id, content.case()) else { continue };
        if let Some(module) =
            case.module.as_ref().filter(|module| restarts_by_module && !module.is_empty())
        {
            *id = format!("{module}/{id}");
        }
        if let turn @ 2.. = *seen.entry(id.clone()).and_modify(|turn| *turn += 1).or_insert(1) {
            *id = format!("{turn}#{id}");
        }
    }
    Some(if restarts_by_module {
        "ids restart in each module, so each has its module before it"
    } else {
        "some ids repeat, so the second case with one has `2#` before it, and so on"
    })
}
