//! Works out what an upload does to each case, before anything is placed or stored.

use foldhash::HashMap;

use super::{Advice, Outcome, Report, Status, library::Library, report::Duplicate};
use crate::{
    case::{self, CaseNumber, Moment, Submission, Time},
    cluster::ClusterId,
    duplicates::Partner,
    import::{Content, Input},
    store::cases::{StoredCase, Version},
};

const DUPLICATES_NAMED: usize = 5;

/// What to write.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// By number.
    pub versions: Vec<Version>,
    /// The cases among `versions` that have a stored version.
    pub replaced: Vec<CaseNumber>,
    /// Unchanged cases with a later `updated_at`.
    pub touched: Vec<(CaseNumber, Time)>,
    pub deleted: Vec<CaseNumber>,
}

/// A report that does not have its clusters yet.
#[derive(Debug)]
pub(super) struct Draft {
    pub report: Report,
    first_new_cluster: ClusterId,
}

/// The stored cases that `inputs` name.
pub(super) fn known_cases(library: &Library, inputs: &[Input]) -> Vec<CaseNumber> {
    let cases = inputs
        .iter()
        .filter(|input| matches!(input.content, Content::Case(_) | Content::Deletion(_)));
    cases.filter_map(|input| library.number_of(input.id.as_ref()?)).collect()
}

/// `stored` must hold the `known_cases`.
pub(super) fn plan(library: &Library, inputs: Vec<Input>, stored: &[StoredCase]) -> (Plan, Draft) {
    let stored: HashMap<&str, _> =
        stored.iter().map(|case| (case.version.id.as_str(), case)).collect();
    let plan = Plan { versions: Vec::with_capacity(inputs.len()), ..Plan::default() };
    let mut planner = Planner { library, now: case::now(), plan };
    let mut report = Report { results: Vec::with_capacity(inputs.len()), ..Report::default() };
    for Input { place, id, content } in inputs {
        let outcome = match (content, id) {
            (Content::Case(submission), Some(id)) => {
                for (field, _) in submission.extra.fields() {
                    if !report.unknown_fields.contains(field) {
                        report.unknown_fields.insert(field.to_owned());
                    }
                }
                let stored = stored.get(id.as_str()).copied();
                planner
                    .add(&id, submission, stored)
                    .unwrap_or_else(|error| Outcome::rejected(Some(id), &place, &error))
            }
            (Content::Repeat(first), id) => match &report.results[first] {
                Outcome { error: Some(error), .. } => Outcome::rejected(id, &place, &error.cause),
                first => Outcome { stale: first.stale, ..Outcome::new(id, Status::Unchanged) },
            },
            (Content::Rejected(error), id) => Outcome::rejected(id, &place, &error),
            (Content::Deletion(at), Some(id)) => {
                let stored = stored.get(id.as_str()).copied();
                planner.delete(id, at, stored)
            }
            (Content::Case(_) | Content::Deletion(_), None) => {
                unreachable!("reading gives every case an id")
            }
        };
        report.push(outcome);
    }
    (planner.finish(), Draft { report, first_new_cluster: library.index().next_cluster() })
}

struct Planner<'a> {
    library: &'a Library,
    now: Time,
    plan: Plan,
}

impl Planner<'_> {
    fn add(
        &mut self,
        id: &str,
        submission: Submission,
        stored: Option<&StoredCase>,
    ) -> Result<Outcome, case::Error> {
        let outcome = |status| Outcome::new(Some(id.to_owned()), status);
        let zone = self.library.settings.timezone;
        let sent_at = submission.updated_at.map(|moment| moment.in_zone(zone));
        let stored_at =
            stored.and_then(|stored| stored.version.case.updated_at.max(stored.deleted_at));
        if sent_at.is_some() && sent_at < stored_at {
            return Ok(Outcome { stale: true, ..outcome(Status::Unchanged) });
        }

        let live =
            stored.filter(|stored| stored.deleted_at.is_none()).map(|stored| &stored.version);
        let mut case = submission.into_case(live.map(|live| &live.case), zone, self.now)?;
        // A case that comes back from deletion starts afresh, but is still safe from late retries.
        case.updated_at = case.updated_at.or(stored_at);
        if let Some(live) = live.filter(|live| live.case.says_the_same_as(&case)) {
            // Otherwise a delayed write from between the two times would still be taken.
            self.plan
                .touched
                .extend(sent_at.filter(|_| sent_at > stored_at).map(|time| (live.number, time)));
            return Ok(outcome(Status::Unchanged));
        }

        let earlier = stored.map(|stored| &stored.version);
        self.plan.replaced.extend(earlier.map(|earlier| earlier.number));
        self.plan.versions.push(Version {
            number: earlier.map_or(CaseNumber::MAX, |earlier| earlier.number),
            id: id.to_owned(),
            revision: earlier.map_or(1, |earlier| earlier.revision + 1),
            uploaded_at: self.now,
            case,
        });
        Ok(outcome(if live.is_some() { Status::Updated } else { Status::Created }))
    }

    fn delete(&mut self, id: String, at: Option<Moment>, stored: Option<&StoredCase>) -> Outcome {
        let at = at.map(|moment| moment.in_zone(self.library.settings.timezone));
        let live =
            stored.filter(|stored| stored.deleted_at.is_none()).map(|stored| &stored.version);
        match live {
            Some(live) if at.is_none() || at >= live.case.updated_at => {
                self.plan.deleted.push(live.number);
                Outcome::new(Some(id), Status::Deleted)
            }
            _ => Outcome { stale: live.is_some(), ..Outcome::new(Some(id), Status::Unchanged) },
        }
    }

    /// Numbers the new cases in order of creation, and of input where that ties.
    fn finish(mut self) -> Plan {
        let versions = &mut self.plan.versions;
        // A version is large, and this way each moves only once.
        versions.sort_by_cached_key(|version| (version.number, version.case.created_at));
        let new = versions[self.plan.replaced.len()..].iter_mut();
        for (version, number) in new.zip(self.library.next_case().0..) {
            version.number = CaseNumber(number);
        }
        self.plan
    }
}

impl Draft {
    /// Call it as soon as the plan is applied and its suspects are judged.
    pub fn finish(self, library: &Library) -> Report {
        let Self { mut report, first_new_cluster } = self;
        for outcome in
            report.results.iter_mut().filter(|outcome| outcome.status != Status::Rejected)
        {
            if let Some((number, placement)) = outcome.id.as_ref().and_then(|id| library.find(id)) {
                outcome.cluster = Some(placement.cluster);
                outcome.score = Some(placement.rounded_score());
                outcome.new_cluster = placement.cluster >= first_new_cluster;
                let (partners, count) = library.duplicates.partners(number, DUPLICATES_NAMED);
                outcome.more_duplicates = count - partners.len();
                outcome.duplicates =
                    partners.into_iter().filter_map(|partner| name(library, partner)).collect();
            }
        }
        report.regroup_advice = Advice::of(library.drift, library.index().cases() as u32);
        report.new_clusters = (library.index().next_cluster().0 - first_new_cluster.0) as usize;
        report
    }
}

fn name(
    library: &Library,
    Partner { number, title, score, caution }: Partner,
) -> Option<Duplicate> {
    let (id, module) = library.label(number)?;
    Some(Duplicate { id: id.clone(), title, module: module.clone(), score, caution })
}
