//! A project's cases in memory, as the algorithms see them.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Algorithm, Basis, ClusterId, Placement, Reader, Reading, Settings, accumulator::Accumulator,
    centroids::Centroids, k_means, single_pass, sketch::Sketch, t_single_pass, time_graph,
    vocabulary::Vocabulary,
};
use crate::{
    case::{CaseNumber, Text, Time},
    text::{Bag, Feature},
};

/// The only case of a cluster stays in it if an edit leaves it at least this like itself.
const SAME_TOPIC: f32 = 0.5;

/// All that clustering may know about a case.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<'a> {
    pub number: CaseNumber,
    pub text: &'a Text,
    pub created_at: Time,
    pub uploaded_at: Time,
}

/// A case's place in time. Equal times follow the order of arrival.
pub(super) type Stamp = (Time, CaseNumber);

#[derive(Debug)]
pub(super) struct Entry {
    pub bag: Bag,
    /// Equal for cases with the same words.
    pub fingerprint: u64,
    pub sketch: Sketch,
    pub created_at: Time,
    pub uploaded_at: Time,
    /// Absent while the case's upload is being placed.
    pub placement: Option<Placement>,
    /// While an edited case is being placed: the cluster to prefer to a new one, if it is empty.
    former: Option<ClusterId>,
}

#[derive(Debug)]
pub struct Index {
    pub(super) settings: Settings,
    reader: Arc<Reader>,
    pub(super) words: Vocabulary,
    pub(super) centroids: Centroids,
    /// By case number.
    entries: Vec<Option<Entry>>,
    /// The placed cases.
    pub(super) timeline: BTreeSet<Stamp>,
    fingerprints: BTreeSet<(u64, CaseNumber)>,
    /// By cluster id. Its length is the next id.
    members: Vec<BTreeSet<Stamp>>,
    clusters: usize,
    features: usize,
    scratch: Accumulator,
}

impl Index {
    pub fn new(settings: Settings) -> Self {
        Self {
            reader: Arc::new(Reader::new(&settings)),
            settings,
            words: Vocabulary::default(),
            centroids: Centroids::default(),
            entries: Vec::new(),
            timeline: BTreeSet::new(),
            fingerprints: BTreeSet::new(),
            members: vec![BTreeSet::new(); ClusterId::FIRST.index()],
            clusters: 0,
            features: 0,
            scratch: Accumulator::default(),
        }
    }

    /// Gives each case of one upload a cluster. A number that is already here is an edit, which
    /// stays where it is unless its words changed and no person put it there.
    /// No other case moves.
    ///
    /// ```
    /// use testsift::case::{CaseNumber, Text, now};
    /// use testsift::cluster::{Arrival, Index, Settings};
    ///
    /// let texts = ["相机冷启动时间", "蓝牙耳机配对", "相机热启动时间"]
    ///     .map(|title| Text { title: title.into(), ..Text::default() });
    /// let upload: Vec<_> = (0..).zip(&texts).map(|(number, text)| {
    ///     Arrival { number: CaseNumber(number), text, created_at: now(), uploaded_at: now() }
    /// }).collect();
    ///
    /// let placed = Index::new(Settings::default()).place(&upload);
    /// assert_eq!(placed[0].cluster, placed[2].cluster);
    /// assert_ne!(placed[0].cluster, placed[1].cluster);
    /// ```
    pub fn place(&mut self, upload: &[Arrival]) -> Vec<Placement> {
        self.place_read(upload, self.reader.read(upload, |case| case.text))
    }

    /// As `place`, for an upload that this index's reader has already read.
    pub fn place_read(&mut self, upload: &[Arrival], reading: Reading) -> Vec<Placement> {
        let kept = self.admit(upload, reading);
        let mut waiting = Vec::with_capacity(upload.len());
        for (arrival, kept) in upload.iter().zip(kept) {
            match kept {
                Some(placement) => self.settle(arrival.number, placement),
                None => waiting.push(arrival.number),
            }
        }
        self.place_waiting(waiting);
        upload.iter().filter_map(|arrival| self.placement(arrival.number)).collect()
    }

    pub(super) fn place_waiting(&mut self, waiting: impl IntoIterator<Item = CaseNumber>) {
        let mut waiting: Vec<_> = waiting.into_iter().collect();
        waiting.sort_unstable_by_key(|&number| (self.entry(number).created_at, number));
        let place = match self.settings.algorithm {
            Algorithm::TimeGraph => time_graph::place,
            Algorithm::TSinglePass => t_single_pass::place,
            Algorithm::SinglePass => single_pass::place,
            Algorithm::KMeans => k_means::place,
        };
        let mut scratch = std::mem::take(&mut self.scratch);
        place(self, &waiting, &mut scratch);
        self.scratch = scratch;
    }

    /// Puts stored cases back where they were.
    pub fn restore(&mut self, cases: &[Arrival], placements: impl IntoIterator<Item = Placement>) {
        self.admit(cases, self.reader.read(cases, |case| case.text));
        for (case, placement) in cases.iter().zip(placements) {
            self.settle(case.number, placement);
        }
    }

    pub fn remove(&mut self, number: CaseNumber) {
        self.unsettle(number);
        let Some(entry) = self.entries.get_mut(number.index()).and_then(Option::take) else {
            return;
        };
        self.features -= entry.bag.len();
        self.count_words(&entry.bag, -1);
    }

    pub fn reader(&self) -> &Arc<Reader> {
        &self.reader
    }

    pub fn placement(&self, number: CaseNumber) -> Option<Placement> {
        self.find(number)?.placement
    }

    pub fn created_at(&self, number: CaseNumber) -> Option<Time> {
        Some(self.find(number)?.created_at)
    }

    pub fn next_cluster(&self) -> ClusterId {
        ClusterId(self.members.len() as u32)
    }

    /// Ids from `next` on are free, so no case may be in such a cluster.
    pub fn set_next_cluster(&mut self, next: ClusterId) {
        self.members.resize_with(next.index(), BTreeSet::new);
    }

    /// How many clusters have members.
    pub fn clusters(&self) -> usize {
        self.clusters
    }

    pub fn cases(&self) -> usize {
        self.timeline.len()
    }

    /// A rough figure for the memory in use.
    pub fn bytes(&self) -> usize {
        360 * self.entries.len() + 12 * self.features + 150 * self.words.id_range()
    }

    /// Counts the cases, and returns the placements of the edits that keep theirs.
    fn admit(&mut self, cases: &[Arrival], reading: Reading) -> Vec<Option<Placement>> {
        let bags: Vec<Bag> =
            reading.0.into_iter().flat_map(|part| self.words.adopt(part)).collect();
        // All are counted before any old version leaves, which might free a term that they use.
        for bag in &bags {
            self.count_words(bag, 1);
        }
        self.entries.reserve(cases.len());
        let entries = cases.iter().zip(bags);
        entries.map(|(case, bag)| self.replace(case, bag)).collect()
    }

    fn replace(&mut self, case: &Arrival, bag: Bag) -> Option<Placement> {
        let keys = bag.iter().map(|feature| self.words.term(feature.term).key);
        // Keys are hashes already, so their sum is one too.
        let (fingerprint, sketch) = (keys.clone().fold(0, u64::wrapping_add), keys.collect());
        let old = self.find(case.number);
        let kept = old.and_then(|old| {
            old.placement.filter(|placement| {
                old.fingerprint == fingerprint || placement.basis == Basis::Moved
            })
        });
        let former = old.filter(|old| self.words.cosine(&old.bag, &bag) >= SAME_TOPIC);
        let former = former.and_then(|old| Some(old.placement?.cluster));
        self.remove(case.number);

        if self.entries.len() <= case.number.index() {
            self.entries.resize_with(case.number.index() + 1, || None);
        }
        self.features += bag.len();
        self.entries[case.number.index()] = Some(Entry {
            bag,
            fingerprint,
            sketch,
            created_at: case.created_at,
            uploaded_at: case.uploaded_at,
            placement: None,
            former,
        });
        kept
    }

    fn count_words(&mut self, bag: &[Feature], change: i32) {
        let centroids = &mut self.centroids;
        self.words.count(bag, change, |term, before, after| centroids.relevel(term, before, after));
    }

    /// Makes a waiting case a member of a cluster.
    pub(super) fn settle(&mut self, number: CaseNumber, placement: Placement) {
        let Some(entry) = &mut self.entries[number.index()] else {
            unreachable!("case {number:?} was admitted");
        };
        (entry.placement, entry.former) = (Some(placement), None);
        if self.members.len() <= placement.cluster.index() {
            self.members.resize_with(placement.cluster.index() + 1, BTreeSet::new);
        }
        let members = &mut self.members[placement.cluster.index()];
        self.clusters += usize::from(members.is_empty());
        members.insert((entry.created_at, number));
        self.timeline.insert((entry.created_at, number));
        self.fingerprints.insert((entry.fingerprint, number));
        self.centroids.count(placement.cluster, &entry.bag, 1, &self.words);
    }

    /// Makes a placed case wait again, and returns where it was.
    pub(super) fn unsettle(&mut self, number: CaseNumber) -> Option<Placement> {
        let entry = self.entries.get_mut(number.index())?.as_mut()?;
        let placement = entry.placement.take()?;
        let members = &mut self.members[placement.cluster.index()];
        members.remove(&(entry.created_at, number));
        self.clusters -= usize::from(members.is_empty());
        self.timeline.remove(&(entry.created_at, number));
        self.fingerprints.remove(&(entry.fingerprint, number));
        self.centroids.count(placement.cluster, &entry.bag, -1, &self.words);
        Some(placement)
    }

    /// Settles a waiting case as chosen, or else in a cluster of its own.
    pub(super) fn join_or_found(&mut self, number: CaseNumber, choice: Option<Placement>) {
        let placement = choice.unwrap_or_else(|| {
            let former = self.entry(number).former.filter(|&id| self.members(id).is_empty());
            Placement::by_text(former.unwrap_or(self.next_cluster()), Basis::Founded, 1.0)
        });
        self.settle(number, placement);
    }

    pub(super) fn find(&self, number: CaseNumber) -> Option<&Entry> {
        self.entries.get(number.index())?.as_ref()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (CaseNumber, &Entry)> {
        (0..)
            .map(CaseNumber)
            .zip(&self.entries)
            .filter_map(|(number, entry)| Some((number, entry.as_ref()?)))
    }

    /// A case that is waiting or placed.
    pub(super) fn entry(&self, number: CaseNumber) -> &Entry {
        self.find(number).expect("the case is in the index")
    }

    pub(super) fn members(&self, cluster: ClusterId) -> &BTreeSet<Stamp> {
        static NONE: BTreeSet<Stamp> = BTreeSet::new();
        self.members.get(cluster.index()).unwrap_or(&NONE)
    }

    /// The cluster of the first placed case that has the same words as this one.
    pub(super) fn twin(&self, number: CaseNumber) -> Option<ClusterId> {
        let fingerprint = self.entry(number).fingerprint;
        let mut twins =
            self.fingerprints.range((fingerprint, CaseNumber(0))..=(fingerprint, CaseNumber::MAX));
        Some(self.placement(twins.next()?.1)?.cluster)
    }
}
