//! Moves placed cases: where a person says, or to where a fresh clustering puts them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{Basis, ClusterId, Index, Placement};
use crate::case::CaseNumber;

/// A case whose placement was rewritten, and the cluster that it was in.
pub type Move = (CaseNumber, ClusterId);

impl Index {
    /// Oldest first.
    pub fn cases_in(&self, cluster: ClusterId) -> Vec<CaseNumber> {
        self.members(cluster).iter().map(|&(_, number)| number).collect()
    }

    /// Puts cases in `cluster` by a person's decision. The next free id makes a new cluster.
    pub fn decide(&mut self, cases: &[CaseNumber], cluster: ClusterId, basis: Basis) -> Vec<Move> {
        let mut moves = Vec::new();
        for &number in cases {
            let Some(before) = self.unsettle(number) else { continue };
            // A case that was moved by name stays so through later merges and splits.
            let basis = if before.basis == Basis::Moved { Basis::Moved } else { basis };
            let score = match self.members(cluster).len() {
                0 => 1.0,
                _ => self.centroids.cosine(&self.entry(number).bag, cluster, false, &self.words),
            };
            self.settle(number, Placement::by_text(cluster, basis, score));
            moves.push((number, before.cluster));
        }
        moves
    }

    /// Adopts `fresh`, a clustering of the same cases from nothing, under the ids of the clusters
    /// that carry on. What a person placed stays. `late` cases were written after `fresh` was
    /// computed, and are placed one by one.
    pub fn regroup(
        &mut self,
        fresh: &[(CaseNumber, Placement)],
        late: &[CaseNumber],
        named: &[ClusterId],
    ) -> Vec<Move> {
        let is_free = |&number: &CaseNumber| {
            self.placement(number).is_some_and(|placement| !placement.basis.is_decided())
        };
        let late: BTreeSet<_> = late.iter().copied().filter(is_free).collect();
        let fresh = fresh.iter().filter(|(number, _)| !late.contains(number));
        let fresh: Vec<_> = fresh
            .filter_map(|&(number, fresh)| Some((number, self.placement(number)?, fresh)))
            .collect();

        let decided = fresh
            .iter()
            .filter(|(_, old, _)| old.basis.is_decided())
            .map(|(_, old, _)| old.cluster);
        let curated: BTreeSet<_> = decided.chain(named.iter().copied()).collect();
        let mut ids =
            carry_over(fresh.iter().map(|(_, old, fresh)| (fresh.cluster, old.cluster)), &curated);
        let carried_on: BTreeSet<_> = ids.values().collect();
        // A cluster that someone named must not vanish with the name.
        let kept_whole: BTreeSet<_> = named.iter().filter(|id| !carried_on.contains(id)).collect();

        let mut moves = Vec::new();
        for (number, old, fresh) in fresh {
            if old.basis.is_decided() || kept_whole.contains(&old.cluster) {
                continue;
            }
            let cluster = *ids.entry(fresh.cluster).or_insert(self.next_cluster());
            if cluster != old.cluster {
                self.unsettle(number);
                self.settle(number, Placement { cluster, ..fresh });
                moves.push((number, old.cluster));
            }
        }
        let late: Vec<Move> = late
            .into_iter()
            .filter_map(|number| Some((number, self.unsettle(number)?.cluster)))
            .collect();
        self.place_waiting(late.iter().map(|&(number, _)| number));
        moves.extend(late);
        moves
    }
}

/// The old id of each fresh cluster that carries one on, given each case's fresh and old cluster.
///
/// The largest overlaps pair off first, and one must be most of either cluster. A curated cluster
/// also takes every fresh one that lies mostly within it, since someone said that those belong together.
fn carry_over(
    cases: impl Iterator<Item = (ClusterId, ClusterId)>,
    curated: &BTreeSet<ClusterId>,
) -> BTreeMap<ClusterId, ClusterId> {
    let (mut overlaps, mut fresh_sizes, mut old_sizes) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (fresh, old) in cases {
        *overlaps.entry((fresh, old)).or_insert(0) += 1;
        *fresh_sizes.entry(fresh).or_insert(0) += 1;
        *old_sizes.entry(old).or_insert(0) += 1;
    }
    let mut overlaps: Vec<_> = overlaps.into_iter().collect();
    overlaps.sort_by_key(|&(_, shared)| Reverse(shared));

    let (mut ids, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for ((fresh, old), shared) in overlaps {
        let (is_most_of_fresh, is_most_of_old) =
            (2 * shared > fresh_sizes[&fresh], 2 * shared > old_sizes[&old]);
        let pairs_off = !taken.contains(&old) && (is_most_of_fresh || is_most_of_old);
        if !ids.contains_key(&fresh) && (pairs_off || is_most_of_fresh && curated.contains(&old)) {
            ids.insert(fresh, old);
            taken.insert(old);
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::{
        Algorithm,
        tests::{index_for, post},
    };

    /// Three clusters of three cases: 1, 2 and 3.
    fn index() -> Index {
        let mut index = index_for(Algorithm::TimeGraph);
        post(&mut index, 0, &["相机", "蓝牙", "壁纸"].map(|title| [title; 3]).concat());
        index
    }

    fn regrouped(
        mut index: Index,
        fresh: [u32; 9],
        late: &[CaseNumber],
        named: &[ClusterId],
    ) -> [u32; 9] {
        let placed = |(number, cluster)| {
            (CaseNumber(number), Placement::by_text(ClusterId(cluster), Basis::Grouped, 1.0))
        };
        index.regroup(&(0..).zip(fresh).map(placed).collect::<Vec<_>>(), late, named);
        std::array::from_fn(|number| index.placement(CaseNumber(number as u32)).unwrap().cluster.0)
    }

    #[test]
    fn clusters_that_carry_on_keep_their_ids_and_others_get_new_ones() {
        assert_eq!(
            regrouped(index(), [9, 9, 8, 7, 7, 7, 7, 7, 7], &[], &[]),
            [1, 1, 4, 2, 2, 2, 2, 2, 2]
        );
    }

    #[test]
    fn a_named_cluster_is_neither_split_nor_swallowed() {
        let named = [ClusterId(1), ClusterId(3)];
        assert_eq!(
            regrouped(index(), [9, 9, 8, 7, 7, 7, 7, 7, 7], &[], &named),
            [1, 1, 1, 2, 2, 2, 3, 3, 3]
        );
    }

    #[test]
    fn what_a_person_placed_stays() {
        let mut index = index();
        index.decide(&[CaseNumber(0)], ClusterId(3), Basis::Moved);
        assert_eq!(
            regrouped(index, [7, 7, 7, 8, 8, 8, 9, 9, 9], &[CaseNumber(0)], &[]),
            [3, 1, 1, 2, 2, 2, 3, 3, 3]
        );
    }

    #[test]
    fn a_late_case_follows_its_kind_out_of_a_dissolved_cluster() {
        assert_eq!(
            regrouped(index(), [7, 7, 7, 8, 8, 8, 8, 8, 9], &[CaseNumber(8)], &[]),
            [1, 1, 1, 2, 2, 2, 2, 2, 2]
        );
    }
}
