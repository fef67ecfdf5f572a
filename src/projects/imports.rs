//! Importing a file. It joins the path of posted cases, with two more rules: it may not overwrite
//! unrelated cases by accident, and it may remove those that it no longer has.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{Error, Name, Projects, Report, library::Library, plan::Plan, upload::Rules};
use crate::{
    case::{CaseNumber, Text},
    cpu,
    import::{self, DateOrder, Format, Harvest, Hints, Input, items},
    store::cases::StoredCase,
    text::likeness,
};

/// An edit leaves this much of the title, or else nearly all of the rest. Unrelated cases of one
/// team share many of their steps.
const RELATED_TITLES: f32 = 0.6;
const RELATED_BODIES: f32 = 0.9;
/// Without titles, the steps have to tell.
const RELATED_UNTITLED: f32 = 0.6;

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ImportOptions {
    /// Its extension helps to tell the kinds of text apart.
    pub filename: Option<String>,
    /// Answer as usual, but store nothing.
    dry_run: bool,
    /// Put `source:` before each id, to keep apart files that count alike.
    source: Option<String>,
    /// Replace stored cases even if most of the new texts are unrelated to them.
    overwrite: bool,
    /// Delete the source's cases that the file does not have, provided that there are at most this
    /// many. A dry run lists them however many they are.
    prune: Option<usize>,
    /// Fields with a header or a column's letter, like `title:测试点,steps:C`.
    columns: Option<String>,
    /// The names of the only sheets to read, joined by commas.
    sheets: Option<String>,
    /// Such as `gbk`, `big5` or `utf-16le`.
    encoding: Option<String>,
    dates: Option<DateOrder>,
}

impl ImportOptions {
    fn hints(&self) -> Result<Hints, import::Error> {
        Ok(Hints {
            filename: self.filename.clone().unwrap_or_default(),
            encoding: self.encoding.clone(),
            sheets: items(self.sheets.as_deref()).map(String::from).collect(),
            columns: items(self.columns.as_deref()).map(Hints::column).collect::<Result<_, _>>()?,
            dates: self.dates,
        })
    }
}

/// Why an import stored nothing.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Conflict {
    #[error(
        "{unrelated} of the {matching} ids that the project already has would get unrelated text, as `{id}` would go \
         from “{before:.60}” to “{after:.60}”: if this is another library, add `source=NAME` to keep its ids apart, \
         and to replace the cases add `overwrite=true`"
    )]
    Overwrite { unrelated: usize, matching: usize, id: String, before: String, after: String },
    #[error(
        "the file lacks {missing} stored cases, such as `{id}`, and `prune` allows {allowed}: list them with \
         `dry_run=true`, and then raise `prune`"
    )]
    Prune { missing: usize, allowed: usize, id: String },
}

impl Conflict {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Overwrite { .. } => "would_overwrite",
            Self::Prune { .. } => "would_prune_more",
        }
    }
}

impl Projects {
    /// Stores the cases of a file, creating the project if need be.
    pub async fn import(
        &self,
        name: &Name,
        file: Vec<u8>,
        options: ImportOptions,
    ) -> Result<Report, Error> {
        let hints = options.hints()?;
        let source = options.source.filter(|source| !source.is_empty());
        // A small file may unpack to a large one.
        let read = || import::read_file(&{ file }, &hints, source.as_deref());
        let Harvest { inputs, parts, .. } = cpu::run(cpu::HEAVY, read).await?;
        // A webhook's one case may be rewritten whole, and its sender cannot answer a refusal.
        let is_event =
            inputs.len() == 1 && parts.iter().all(|part| part.format == Some(Format::Json));
        let rules = Rules {
            dry_run: options.dry_run,
            guards_ids: !options.overwrite && !is_event,
            prune: options.prune.map(|allowed| Prune { source, allowed }),
        };
        let bytes = inputs
            .iter()
            .filter_map(|input| input.content.case())
            .map(crate::case::Submission::bytes)
            .sum();
        Ok(Report { parts, ..self.store_alone(name, inputs, bytes, rules).await? })
    }
}

#[derive(Debug)]
pub(super) struct Prune {
    source: Option<String>,
    allowed: usize,
}

impl Prune {
    /// The source's cases that `inputs` do not name, with their ids.
    pub fn missing(
        &self,
        library: &Library,
        inputs: &[Input],
        dry_run: bool,
    ) -> Result<Vec<(CaseNumber, String)>, Conflict> {
        let named: HashSet<_> = inputs.iter().filter_map(|input| input.id.as_deref()).collect();
        let is_ours = |id: &str| match &self.source {
            Some(source) => id.strip_prefix(source).is_some_and(|rest| rest.starts_with(':')),
            None => !id.contains(':'),
        };
        let live = (0..library.next_case().0)
            .map(CaseNumber)
            .filter_map(|number| Some((number, &**library.label(number)?.0)));
        let missing = live.filter(|(_, id)| is_ours(id) && !named.contains(id));
        let missing: Vec<_> = missing.map(|(number, id)| (number, id.to_owned())).collect();
        if missing.len() > self.allowed && !dry_run {
            return Err(Conflict::Prune {
                missing: missing.len(),
                allowed: self.allowed,
                id: missing[0].1.clone(),
            });
        }
        Ok(missing)
    }
}

/// Refuses a plan that gives most of the `stored` cases that it names an unrelated text.
pub(super) fn guard_ids(plan: &Plan, stored: &[StoredCase]) -> Result<(), Conflict> {
    let live =
        stored.iter().filter(|stored| stored.deleted_at.is_none()).map(|stored| &stored.version);
    let mut unrelated = live.clone().filter_map(|before| {
        let after = &plan.versions
            [plan.versions.binary_search_by_key(&before.number, |version| version.number).ok()?];
        (!is_edit(&before.case.text, &after.case.text)).then_some((before, after))
    });
    let Some((before, after)) = unrelated.next() else { return Ok(()) };
    let (unrelated, matching) = (1 + unrelated.count(), live.count());
    if 2 * unrelated <= matching {
        return Ok(());
    }
    let gist =
        |text: &Text| text.parts().find(|part| !part.is_empty()).unwrap_or_default().to_owned();
    let (id, before, after) = (before.id.clone(), gist(&before.case.text), gist(&after.case.text));
    Err(Conflict::Overwrite { unrelated, matching, id, before, after })
}

fn is_edit(before: &Text, after: &Text) -> bool {
    let bodies = || likeness([before, after].map(|text| text.parts().skip(1)));
    before == after
        || match likeness([before, after].map(|text| text.parts().take(1))) {
            Some(titles) => titles >= RELATED_TITLES || bodies() >= Some(RELATED_BODIES),
            None => bodies() >= Some(RELATED_UNTITLED),
        }
}
