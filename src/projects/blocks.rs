//! What the stored digests of a project's blocks do not know yet.

use std::collections::BTreeMap;

use crate::{
    case::CaseNumber,
    cluster::Index,
    store::{
        blocks::{Block, Digest},
        cases::Version,
    },
    text::Sieve,
};

/// The block that is still filling, and the full ones with uncommitted changes.
#[derive(Debug, Default)]
pub(super) struct UnsavedBlocks(BTreeMap<Block, Sieve>);

impl UnsavedBlocks {
    pub fn add<'a>(&mut self, versions: impl IntoIterator<Item = &'a Version>) {
        let mut before: Option<&Version> = None;
        for version in versions {
            let block = Block::of(version.number);
            let sieve = self.0.entry(block).or_default();
            // Neighbours often share their steps.
            let neighbour =
                before.replace(version).filter(|before| Block::of(before.number) == block);
            let mut added = neighbour.into_iter().flat_map(|before| before.case.text.parts());
            for text in version.case.text.parts() {
                let added = added.next();
                // An empty string points at no memory, which makes `memcmp` slow.
                if !text.is_empty() && added != Some(text) {
                    sieve.add_text(text);
                }
            }
            sieve.add_module(&version.case.module);
        }
    }

    /// Its text stays in the sieve, where it can only cost a search a little time.
    pub fn remove(&mut self, number: CaseNumber) {
        self.0.entry(Block::of(number)).or_default();
    }

    /// Those of the blocks that are full before `next_case`.
    pub fn digests(&self, next_case: CaseNumber, index: &Index) -> Vec<Digest> {
        let digest = |(&block, sieve): (&Block, _)| {
            let times = block.numbers().filter_map(|number| index.created_at(CaseNumber(number)));
            Digest::new(block, times, sieve)
        };
        self.0.range(..Block::of(next_case)).map(digest).collect()
    }

    /// The database has all that is before `next_case`.
    pub fn mark_saved(&mut self, next_case: CaseNumber) {
        self.0.retain(|&block, _| block >= Block::of(next_case));
    }
}
