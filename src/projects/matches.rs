//! Compares a case with another, or a draft with all that are stored.

use std::borrow::Cow;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, Name, Project, Projects};
use crate::{
    case::{self, Case},
    cluster::ClusterId,
    cpu,
    duplicates::{self, Caution, Comparison, Profile, Verdict},
    import::{self, Content, Input},
    store::{self, cases::StoredCase},
    text::Analyzer,
};

/// How many of the cases nearest to a draft are judged.
const CANDIDATES: usize = 40;
const MATCHES_SHOWN: usize = 10;
/// A distinct case is still worth showing to the draft's author if it is this like the draft.
const RELATED: f32 = 0.4;

#[derive(Debug, Serialize, ToSchema)]
pub struct Finding {
    #[serde(flatten)]
    comparison: Comparison,
    /// Why an exact or duplicate pair needs a look before either case is removed.
    #[schema(required)]
    caution: Option<Caution>,
}

/// A stored case, compared as `b` with the draft as `a`.
#[derive(Debug, Serialize, ToSchema)]
pub struct Match {
    id: String,
    title: String,
    module: String,
    cluster: ClusterId,
    #[serde(flatten)]
    finding: Finding,
}

impl Projects {
    pub async fn compare(&self, name: &Name, a: &str, b: &str) -> Result<Finding, Error> {
        let project = self.find(name).await?;
        let (a, b) = (
            self.case(&project, a).await?.version.case,
            self.case(&project, b).await?.version.case,
        );
        let compare = || {
            let analyzer = project.analyzer();
            Finding::between(
                (&a, &Profile::new(&a.text, &analyzer)),
                (&b, &Profile::new(&b.text, &analyzer)),
                &analyzer,
            )
        };
        Ok(cpu::run(a.bytes() + b.bytes() + project.row.settings.len(), compare).await)
    }

    /// The stored cases that the draft in `body` repeats or resembles, surest first. A draft with a
    /// stored case's id is not matched with that case.
    pub async fn matches(&self, name: &Name, body: &[u8]) -> Result<Vec<Match>, Error> {
        let project = self.find(name).await?;
        let (id, draft) = cpu::run(body.len(), || read_draft(body, &project)).await?;
        let nearest = {
            let (library, text) = (self.library(name).await?, &draft.text);
            let (index, itself) = (library.index(), id.and_then(|id| library.number_of(&id)));
            let mut nearest =
                cpu::run(text.bytes() + index.cases(), || index.similar(text, CANDIDATES)).await;
            nearest.retain(|&(number, _)| Some(number) != itself);
            nearest
        };
        let numbers: Vec<_> = nearest.iter().map(|&(number, _)| number).collect();
        let stored = store::cases::load(&self.db, project.row.id, &numbers).await?;

        let bytes =
            stored.iter().map(|stored| stored.version.case.bytes() + draft.bytes()).sum::<usize>();
        let judge = || {
            let analyzer = project.analyzer();
            let profile = Profile::new(&draft.text, &analyzer);
            let matches = nearest.iter().filter_map(|&(number, cosine)| {
                let StoredCase { version, placement, .. } =
                    stored.iter().find(|stored| stored.version.number == number)?;
                let (case, cluster) = (&version.case, placement.as_ref()?.cluster);
                let finding = Finding::between(
                    (&filed_with(&draft, case), &profile),
                    (case, &Profile::new(&case.text, &analyzer)),
                    &analyzer,
                );
                let is_shown = finding.comparison.verdict != Verdict::Distinct || cosine >= RELATED;
                is_shown.then(|| Match {
                    id: version.id.clone(),
                    title: case.text.title.clone(),
                    module: case.module.clone(),
                    cluster,
                    finding,
                })
            });
            matches.collect::<Vec<_>>()
        };
        let mut matches = cpu::run(bytes + project.row.settings.len(), judge).await;
        // Below the duplicates, a score says little, and the order of likeness stands.
        let sureness = |found: &Match| {
            let Comparison { verdict, score, .. } = found.finding.comparison;
            if verdict.is_redundant() { score } else { 0.0 }
        };
        matches.sort_by(|a, b| sureness(b).total_cmp(&sureness(a)));
        matches.truncate(MATCHES_SHOWN);
        Ok(matches)
    }
}

impl Finding {
    fn between(
        (a, a_profile): (&Case, &Profile),
        (b, b_profile): (&Case, &Profile),
        analyzer: &Analyzer,
    ) -> Self {
        let comparison = duplicates::compare(a_profile, b_profile);
        let caution = duplicates::caution(comparison.verdict, [a, b], analyzer);
        Self { comparison, caution }
    }
}

impl Project {
    pub fn analyzer(&self) -> Analyzer {
        self.settings.clustering.analyzer()
    }
}

/// A draft that names no module may yet be filed anywhere.
fn filed_with<'a>(draft: &'a Case, stored: &Case) -> Cow<'a, Case> {
    if !draft.module.is_empty() {
        return Cow::Borrowed(draft);
    }
    let extra = draft.extra.clone().over(&stored.extra);
    Cow::Owned(Case { module: stored.module.clone(), extra, ..draft.clone() })
}

fn read_draft(body: &[u8], project: &Project) -> Result<(Option<String>, Case), Error> {
    let inputs = import::read_json(body, None)?;
    let draft = match <[Input; 1]>::try_from(inputs) {
        Ok([Input { id, content: Content::Case(draft), .. }]) => {
            draft.into_case(None, project.settings.timezone, case::now()).map(|case| (id, case))
        }
        Ok([Input { content: Content::Rejected(error), .. }]) => Err(error),
        _ => Err(case::Error::Malformed("send one draft at a time".into())),
    };
    draft.map_err(Error::Draft)
}
