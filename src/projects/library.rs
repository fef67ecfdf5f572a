//! One project in memory: a cache of its rows as of change `seq`, plus what is not yet committed.
//!
//! A write changes the library first and the database second. If the second step does not happen,
//! as in a dry run or a lost race, the cases that it touched are simply read again.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Project, Settings, blocks::UnsavedBlocks, modules::Modules};
use crate::{
    case::CaseNumber,
    cluster::{Arrival, Basis, ClusterId, Index, Move, Placement, Reading},
    cpu,
    duplicates::{Entrant, Register, Suspects},
    store::{
        blocks::Block,
        cases::{StoredCase, Version},
        changes::Event,
        commit::{Change, ClusterUpdate},
        projects::{Counts, Drift, ProjectId, ProjectRow},
    },
};

/// Describing fewer clusters than this is quicker than waking another thread.
const CLUSTERS_PER_TASK: usize = 16;

#[derive(Debug)]
pub(super) struct Library {
    pub project: ProjectId,
    pub settings: Settings,
    pub seq: i64,
    pub drift: Drift,
    index: Index,
    pub duplicates: Register,
    /// Every id that was ever stored, deleted or not.
    numbers: HashMap<Arc<str>, CaseNumber>,
    /// By number.
    labels: Vec<Label>,
    modules: Modules,
    blocks: UnsavedBlocks,
    /// How many of the labels are stored.
    committed_cases: usize,
    uncommitted: Vec<CaseNumber>,
    /// The clusters of the uncommitted cases, and whether each needs describing anew.
    touched: BTreeMap<ClusterId, bool>,
}

#[derive(Debug)]
struct Label {
    id: Arc<str>,
    /// Where the case is counted, unless it is deleted.
    filed: Option<(ClusterId, Arc<str>)>,
}

impl Library {
    pub fn empty(project: &Project) -> Self {
        Self {
            project: project.row.id,
            settings: project.settings.clone(),
            seq: 0,
            drift: Drift::default(),
            index: Index::new(project.settings.clustering.clone()),
            duplicates: Register::new(project.analyzer()),
            numbers: HashMap::default(),
            labels: Vec::new(),
            modules: Modules::default(),
            blocks: UnsavedBlocks::default(),
            committed_cases: 0,
            uncommitted: Vec::new(),
            touched: BTreeMap::new(),
        }
    }

    /// Whether catching up can make it the project's library.
    pub fn fits(&self, Project { row, settings }: &Project) -> bool {
        self.project == row.id
            && self.settings.clustering == settings.clustering
            && self.seq <= row.seq
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn number_of(&self, id: &str) -> Option<CaseNumber> {
        self.numbers.get(id).copied()
    }

    /// A case that is not deleted.
    pub fn find(&self, id: &str) -> Option<(CaseNumber, Placement)> {
        let number = self.number_of(id)?;
        Some((number, self.index.placement(number)?))
    }

    /// The id and module of a case that is not deleted.
    pub fn label(&self, number: CaseNumber) -> Option<(&Arc<str>, &Arc<str>)> {
        let Label { id, filed } = self.labels.get(number.index())?;
        Some((id, &filed.as_ref()?.1))
    }

    pub fn next_case(&self) -> CaseNumber {
        CaseNumber(self.labels.len() as u32)
    }

    pub fn uncommitted(&self) -> &[CaseNumber] {
        &self.uncommitted
    }

    /// The work that `change` has to do, as so many bytes of text.
    pub fn backlog(&self) -> usize {
        (self.uncommitted.len() + self.duplicates.backlog()) * cpu::BYTES_PER_MOVE
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.duplicates.bytes() + 130 * self.labels.len()
    }

    /// Places new versions and looks for their duplicates. Those of new cases must continue the
    /// numbering, in order. `on_placed` need not wait for the search, and the suspects are for the
    /// caller to judge.
    pub fn apply<'a>(
        &mut self,
        versions: &'a [Version],
        on_placed: impl FnOnce(&[Placement]) + Send,
    ) -> Vec<Suspects<'a>> {
        let reading = self.index.reader().read(versions, |version| &version.case.text);
        let place = || {
            let placements = self.index.place_read(&arrivals(versions), reading);
            on_placed(&placements);
            placements
        };
        let search = || {
            self.duplicates.admit(&Entrant::all(
                versions.iter().map(|version| (version.number, &version.case)),
            ))
        };
        let (placements, suspects) = rayon::join(place, search);
        self.file_placed(versions, &placements);
        suspects
    }

    /// The placing of `apply` alone, for versions that the index's reader has already read.
    pub fn place_read(&mut self, versions: &[Version], reading: Reading) -> Vec<Placement> {
        let placements = self.index.place_read(&arrivals(versions), reading);
        self.file_placed(versions, &placements);
        placements
    }

    fn file_placed(&mut self, versions: &[Version], placements: &[Placement]) {
        self.blocks.add(versions);
        self.numbers.reserve(versions.len());
        self.labels.reserve(versions.len());
        let mut arrived: BTreeMap<ClusterId, usize> = BTreeMap::new();
        for (version, placement) in versions.iter().zip(placements) {
            let is_alone =
                version.revision == 1 && matches!(placement.basis, Basis::Founded | Basis::Nearest);
            self.drift.placed_alone +=
                u32::from(is_alone && self.settings.clustering.algorithm.looks_ahead());
            self.note_departure(version.number);
            self.file(version, Some(placement.cluster));
            *arrived.entry(placement.cluster).or_default() += 1;
        }
        for (cluster, arrived) in arrived {
            let size = self.index.extent(cluster).map_or(0, |extent| extent.size);
            *self.touched.entry(cluster).or_default() |=
                size_class(size) != size_class(size - arrived);
        }
    }

    /// Follows the moves that `rearrange` makes in the index.
    pub fn rearrange(&mut self, rearrange: impl FnOnce(&mut Index) -> Vec<Move>) -> Vec<Move> {
        let moves = rearrange(&mut self.index);
        for &(number, _) in &moves {
            self.note_departure(number);
            if let (Some(module), Some(Placement { cluster, .. })) =
                (self.unfile(number), self.index.placement(number))
            {
                self.labels[number.index()].filed =
                    Some((cluster, self.modules.add(cluster, &module)));
                self.touched.insert(cluster, true);
            }
        }
        moves
    }

    pub fn delete(&mut self, numbers: &[CaseNumber]) {
        for &number in numbers {
            self.note_departure(number);
            self.take_out(number);
            self.blocks.remove(number);
        }
    }

    /// What to write for all that is uncommitted. More may be applied before it is confirmed.
    pub fn change(&mut self, event: Event) -> Change {
        let duplicates = self.duplicates.take_changes();
        let touched: Vec<_> = std::mem::take(&mut self.touched).into_iter().collect();
        let clusters =
            touched.into_par_iter().with_min_len(CLUSTERS_PER_TASK).map(|(id, describe)| {
                ClusterUpdate {
                    id,
                    extent: self.index.extent(id),
                    modules: self.modules.largest(id),
                    description: describe.then(|| self.index.describe(id)),
                }
            });
        Change {
            project: self.project,
            after_seq: self.seq,
            event,
            counts: Counts {
                next_case: self.next_case(),
                next_cluster: self.index.next_cluster(),
                cases: self.index.cases() as u32,
                clusters: self.index.clusters() as u32,
                duplicates: self.duplicates.tally(),
                drift: self.drift,
            },
            cases: self
                .uncommitted
                .iter()
                .map(|&number| {
                    (number, self.index.placement(number).map(|placement| placement.cluster))
                })
                .collect(),
            clusters: clusters.collect(),
            blocks: self.blocks.digests(self.next_case(), &self.index),
            duplicates,
        }
    }

    /// `change` is committed.
    pub fn confirm(&mut self, change: &Change) {
        self.seq = change.after_seq + 1;
        self.committed_cases = change.counts.next_case.index();
        self.uncommitted = self.uncommitted.split_off(change.cases.len());
        self.duplicates.mark_saved(&change.duplicates);
        self.blocks.mark_saved(change.counts.next_case);
    }

    /// The library now equals the database, in which `row` is the project's.
    pub fn mark_current(&mut self, row: &ProjectRow) {
        (self.seq, self.drift) = (row.seq, row.counts.drift);
        self.committed_cases = self.labels.len();
        self.uncommitted = Vec::new();
        self.touched.clear();
        self.blocks.mark_saved(row.counts.next_case);
        self.duplicates.take_changes();
    }

    /// Takes out the cases that are about to be read again, which must include the uncommitted.
    pub fn forget(&mut self, numbers: &[CaseNumber], next_cluster: ClusterId) {
        for &number in numbers {
            self.take_out(number);
        }
        self.duplicates.forget_unsaved_links();
        // A number that was never committed may since have gone to another id.
        for label in self.labels.drain(self.committed_cases..) {
            self.numbers.remove(&label.id);
        }
        self.index.set_next_cluster(next_cluster);
    }

    /// Puts in cases as they are stored, in order of number. The project's next is `next_case`.
    pub fn restore(&mut self, cases: &[StoredCase], next_case: CaseNumber) {
        let versions = cases.iter().map(|case| &case.version);
        self.blocks
            .add(versions.filter(|version| Block::of(version.number) == Block::of(next_case)));
        let live = || cases.iter().filter_map(|case| Some((&case.version, case.placement?)));
        let place = || {
            let (arrivals, placements): (Vec<_>, Vec<_>) =
                live().map(|(version, placement)| (version.arrival(), placement)).unzip();
            self.index.restore(&arrivals, placements);
        };
        let register = || {
            for entrant in Entrant::all(live().map(|(version, _)| (version.number, &version.case)))
            {
                self.duplicates.restore(&entrant);
            }
        };
        rayon::join(place, register);
        for case in cases {
            self.file(&case.version, case.placement.map(|placement| placement.cluster));
        }
    }

    fn take_out(&mut self, number: CaseNumber) {
        self.unfile(number);
        self.index.remove(number);
        self.duplicates.remove(number);
    }

    fn note_departure(&mut self, number: CaseNumber) {
        self.uncommitted.push(number);
        if let Some(Label { filed: Some((cluster, _)), .. }) = self.labels.get(number.index()) {
            self.touched.insert(*cluster, true);
        }
    }

    fn file(&mut self, version: &Version, cluster: Option<ClusterId>) {
        self.unfile(version.number);
        if version.number == self.next_case() {
            let id: Arc<str> = version.id.as_str().into();
            self.numbers.insert(id.clone(), version.number);
            self.labels.push(Label { id, filed: None });
        }
        let filed =
            cluster.map(|cluster| (cluster, self.modules.add(cluster, &version.case.module)));
        self.labels[version.number.index()].filed = filed;
    }

    /// Returns the module that the case was counted under.
    fn unfile(&mut self, number: CaseNumber) -> Option<Arc<str>> {
        let (cluster, module) = self.labels.get_mut(number.index())?.filed.take()?;
        self.modules.remove(cluster, &module);
        Some(module)
    }
}

fn arrivals(versions: &[Version]) -> Vec<Arrival<'_>> {
    versions.iter().map(Version::arrival).collect()
}

/// Changes with every case up to 8, and then with about every fifth more. A cluster's name and
/// keywords are worked out again only when this does.
fn size_class(size: usize) -> u32 {
    (size as f32).to_bits() >> 21
}
