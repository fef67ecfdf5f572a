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
pub struct Suspects(Vec<[TextHash; 2]>);

impl Suspects {
    fn texts(&self) -> HashSet<TextHash> {
        self.0.iter().flatten().copied().collect()
    }
}

impl Register {
    /// Adds new cases and new versions. Each of the returned rounds must then be judged.
    pub fn admit(&mut self, entrants: &[Entrant]) -> Vec<Suspects> {
        for entrant in entrants {
            self.remove(entrant.number);
        }
        self.texts.reserve(entrants.len());
        let mut pairs = Vec::new();
        for entrant in entrants {
            pairs.extend(self.pairs_with(entrant));
            self.restore(entrant);
        }
        pairs.chunks(PAIRS_PER_ROUND).map(|pairs| Suspects(pairs.to_vec())).collect()
    }

    /// What admitting each of these would suspect of the cases that are here now.
    pub fn foresee(&self, entrants: &[Entrant]) -> Suspects {
        Suspects(entrants.iter().flat_map(|entrant| self.pairs_with(entrant)).collect())
    }

    /// A case for each suspected text that is not `in_hand`.
    pub fn to_fetch<'a>(
        &self,
        suspects: &Suspects,
        in_hand: impl IntoIterator<Item = &'a Text>,
    ) -> Vec<CaseNumber> {
        let mut texts = suspects.texts();
        for text in in_hand {
            if texts.is_empty() {
                break;
            }
            texts.remove(&TextHash::of(text));
        }
        texts.into_iter().filter_map(|text| self.copies_of(text).next()).collect()
    }

    /// Links the suspects that are duplicates, as far as both are among `texts`.
    pub fn judge<'a>(&mut self, suspects: &Suspects, texts: impl IntoIterator<Item = &'a Text>) {
        let mut wanted = suspects.texts();
        let hashed = texts.into_iter().map(|text| (TextHash::of(text), text));
        let texts: Vec<_> = hashed.filter(|(hash, _)| wanted.remove(hash)).collect();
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
            suspects.0.par_iter().with_min_len(PAIRS_PER_TASK).filter_map(link).collect();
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
