//! Finds the texts that a new one may duplicate, with bounded work and without reading any.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use crate::duplicates::{
    Signature, TextHash,
    signature::{Shape, Traits},
};

/// A topic remembers only its latest texts. One that has more says little.
const TEXTS_PER_TOPIC: usize = 128;
/// How many texts are looked at through a title's topics, rarest topic first.
const BUDGET: usize = 256;
/// How many suspects are named for each way of being a duplicate.
const SUSPECTS: usize = 64;

/// A text's place in the finder. It goes to another text once this one has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u32);

#[derive(Debug, Default)]
pub(super) struct Finder {
    texts: Vec<Option<(TextHash, Traits)>>,
    free: Vec<Slot>,
    by_words: BTreeSet<(u32, Slot)>,
    bare_titles: BTreeSet<(u32, Slot)>,
    titles_with_bodies: BTreeSet<(u32, Slot)>,
    /// Never cleared of texts that have left: whatever is in the slot now is only one more to look at.
    by_topic: HashMap<u32, VecDeque<Slot>>,
}

impl Finder {
    pub fn reserve(&mut self, texts: usize) {
        self.texts.reserve(texts);
    }

    pub fn insert(&mut self, signature: &Signature) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.texts.push(None);
            Slot(self.texts.len() as u32 - 1)
        });
        let traits = signature.traits;
        self.texts[slot.0 as usize] = Some((signature.hash, traits));
        self.by_words.insert((traits.words, slot));
        if let Some(titles) = self.titles(traits.shape) {
            titles.insert((traits.title_words, slot));
        }
        for &topic in signature.topics.iter().filter(|_| traits.shape == Shape::WithBody) {
            let latest = self.by_topic.entry(topic).or_default();
            // A case that is edited again and again must not push the others out.
            if latest.back() != Some(&slot) {
                if latest.len() == TEXTS_PER_TOPIC {
                    latest.pop_front();
                }
                latest.push_back(slot);
            }
        }
        slot
    }

    pub fn remove(&mut self, slot: Slot) {
        if let Some((_, traits)) = self.texts[slot.0 as usize].take() {
            self.by_words.remove(&(traits.words, slot));
            if let Some(titles) = self.titles(traits.shape) {
                titles.remove(&(traits.title_words, slot));
            }
            self.free.push(slot);
        }
    }

    /// The texts that are worth judging against this one, which is not here itself.
    pub fn suspects(&self, signature: &Signature) -> Vec<TextHash> {
        let traits = &signature.traits;
        let mut slots: Vec<_> = with_key(&self.by_words, traits.words).collect();
        match traits.shape {
            Shape::BareTitle => {
                slots.extend(with_key(&self.titles_with_bodies, traits.title_words));
            }
            Shape::Bodiless => {}
            Shape::WithBody => {
                slots.extend(with_key(&self.bare_titles, traits.title_words));
                slots.extend(self.in_other_words(signature));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().filter_map(|slot| Some(self.texts[slot.0 as usize].as_ref()?.0)).collect()
    }

    fn in_other_words(&self, signature: &Signature) -> impl Iterator<Item = Slot> {
        let mut lists: Vec<_> =
            signature.topics.iter().filter_map(|topic| self.by_topic.get(topic)).collect();
        lists.sort_by_key(|list| list.len());
        let mut promising = Vec::new();
        for &slot in lists.into_iter().flat_map(|list| list.iter().rev()).take(BUDGET) {
            if let Some((hash, traits)) = &self.texts[slot.0 as usize]
                && let Some(promise) = signature.traits.outline.promise(&traits.outline)
            {
                promising.push((promise, *hash, slot));
            }
        }
        promising.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        promising.dedup_by_key(|&mut (.., slot)| slot);
        promising.into_iter().map(|(.., slot)| slot).take(SUSPECTS)
    }

    fn titles(&mut self, shape: Shape) -> Option<&mut BTreeSet<(u32, Slot)>> {
        match shape {
            Shape::BareTitle => Some(&mut self.bare_titles),
            Shape::Bodiless => None,
            Shape::WithBody => Some(&mut self.titles_with_bodies),
        }
    }
}

fn with_key(set: &BTreeSet<(u32, Slot)>, key: u32) -> impl Iterator<Item = Slot> {
    let from_key = set.range((key, Slot(0))..);
    from_key.take_while(move |entry| entry.0 == key).map(|entry| entry.1).take(SUSPECTS)
}
