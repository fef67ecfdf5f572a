//! Taking cases in. The register keeps no texts, so its caller fetches the few that need judging.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Entrant, Link, Register};
use crate::{
    case::{CaseNumber, Text},
    duplicates::{Profile, TextHash, judge},
};

/// Bounds the profiles in memory.
const PAIRS_PER_ROUND: usize = 20_000;
/// Less than this is quicker than waking another thread.
const TEXTS_PER_TASK: usize = 8;
const PAIRS_PER_TASK: usize = 256;

/// Pairs of texts that may be duplicates.
#[derive(Debug)]
pub struct Suspects<'a> {
    pairs: Vec<[TextHash; 2]>,
    /// Those of the pairs' texts that are on their way in.
    in_hand: HashMap<TextHash, &'a Text>,
    /// The others.
    stored: HashSet<TextHash>,
}

impl<'a> Suspects<'a> {
    fn in_rounds(pairs: &[[TextHash; 2]], entrants: &[Entrant<'a>]) -> Vec<Self> {
        if pairs.is_empty() {
            return Vec::new();
        }
        let texts = entrants.iter().map(|entrant| (entrant.signature.hash, &entrant.case.text));
        let entering: HashMap<_, _> = texts.collect();
        let round = |pairs: &[[TextHash; 2]]| {
            let (mut in_hand, mut stored) = (HashMap::default(), HashSet::default());
            for &hash in pairs.as_flattened() {
                match entering.get(&hash) {
                    Some(&text) => drop(in_hand.insert(hash, text)),
                    None => drop(stored.insert(hash)),
                }
            }
            Self { pairs: pairs.to_vec(), in_hand, stored }
        };
        pairs.chunks(PAIRS_PER_ROUND).map(round).collect()
    }

    /// The size of the texts that are in hand.
    pub fn bytes(&self) -> usize {
        self.in_hand.values().map(|text| text.bytes()).sum()
    }
}

impl Register {
    /// Adds new cases and new versions. Each of the returned rounds must then be judged.
    pub fn admit<'a>(&mut self, entrants: &[Entrant<'a>]) -> Vec<Suspects<'a>> {
        for entrant in entrants {
            self.remove(entrant.number);
        }
        self.texts.reserve(entrants.len());
        self.cases.reserve(entrants.len());
        self.finder.reserve(entrants.len());
        let mut pairs = Vec::new();
        for entrant in entrants {
            pairs.extend(self.pairs_with(entrant));
            self.restore(entrant);
        }
        Suspects::in_rounds(&pairs, entrants)
    }

    /// What admitting each of these would suspect of the cases that are here now.
    pub fn foresee<'a>(&self, entrants: &[Entrant<'a>]) -> Vec<Suspects<'a>> {
        let pairs: Vec<_> = entrants.iter().flat_map(|entrant| self.pairs_with(entrant)).collect();
        Suspects::in_rounds(&pairs, entrants)
    }

    /// A case for each suspected text that is neither in hand nor `fetched`.
    pub fn to_fetch(&self, suspects: &Suspects, fetched: &[Text]) -> Vec<CaseNumber> {
        let fetched: HashSet<_> = fetched.iter().map(TextHash::of).collect();
        let missing = suspects.stored.difference(&fetched);
        missing.filter_map(|&text| self.copies_of(text).next()).collect()
    }

    /// Links the suspects that are duplicates, as far as their texts are in hand or `fetched`.
    pub fn judge(&mut self, suspects: &Suspects, fetched: &[Text]) {
        let fetched = fetched.iter().map(|text| (TextHash::of(text), text));
        let wanted = fetched.filter(|(hash, _)| suspects.stored.contains(hash));
        let texts: Vec<_> =
            wanted.chain(suspects.in_hand.iter().map(|(&hash, &text)| (hash, text))).collect();
        let read = |(hash, text)| (hash, Profile::new(text, &self.analyzer));
        let profiles: HashMap<_, _> =
            texts.into_par_iter().with_min_len(TEXTS_PER_TASK).map(read).collect();
        let link = |&texts: &[TextHash; 2]| {
            let judgement = judge(profiles.get(&texts[0])?, profiles.get(&texts[1])?);
            judgement
                .verdict
                .is_redundant()
                .then_some(Link { texts, score: (judgement.score * 1000.0).floor() / 1000.0 })
        };
        let links: Vec<_> =
            suspects.pairs.par_iter().with_min_len(PAIRS_PER_TASK).filter_map(link).collect();
        for link in links {
            self.restore_link(link);
            self.unsaved_links.push(link);
        }
    }

    fn pairs_with(
        &self,
        Entrant { signature, .. }: &Entrant,
    ) -> impl Iterator<Item = [TextHash; 2]> {
        let text = signature.hash;
        let is_new = !self.texts.contains_key(&text);
        let suspects = if is_new { self.finder.suspects(signature) } else { Vec::new() };
        let is_linked = move |other| self.links.of(text).iter().any(|&(linked, _)| linked == other);
        suspects.into_iter().filter(move |&other| !is_linked(other)).map(move |other| [text, other])
    }
}
