//! Each case's nearest cases within an upload, with bounded work for each.

use rayon::prelude::*;

use crate::cluster::{accumulator::Accumulator, index::Entry, vocabulary::Vocabulary};

/// Links for each case of an upload of 1000 or more; smaller uploads have smaller topics.
const LINKS: f32 = 40.0;
/// Postings read for one case, heaviest terms first: more for small uploads, which can afford it.
const BUDGET: std::ops::RangeInclusive<usize> = 400..=3000;
const UPLOAD_BUDGET: usize = 12_000_000;
/// Few postings find few true neighbours, so a small budget gives fewer links.
const POSTINGS_PER_LINK: usize = 20;
/// One term may use this part of the budget, on the cases nearest in time that have it.
const TERM_PARTS: usize = 10;
const CASES_PER_TASK: usize = 512;

/// A case by its place in the upload, and a weight.
pub(super) type Link = (u32, f32);

/// For each case, links whose weights sum to 1, or none if it shares no term with any case.
pub(super) struct Neighbours(Vec<Box<[Link]>>);

impl Neighbours {
    pub fn find(cases: &[&Entry], words: &Vocabulary) -> Self {
        let links = (LINKS * (cases.len() as f32 / 1000.0).min(1.0).powf(0.3)) as usize;
        let budget = (UPLOAD_BUDGET / cases.len()).clamp(*BUDGET.start(), *BUDGET.end());
        let links = links.min(budget / POSTINGS_PER_LINK);
        let postings = Postings::new(cases, words);
        let start = || Search {
            products: Accumulator::new(cases.len()),
            found: Vec::new(),
            uses: Vec::new(),
        };
        let search = |search: &mut Search, case| search.nearest(&postings, case, budget, links);
        let cases = (0..cases.len()).into_par_iter().with_min_len(CASES_PER_TASK);
        Self(cases.map_init(start, search).collect())
    }

    pub fn cases(&self) -> usize {
        self.0.len()
    }

    pub fn of(&self, case: usize) -> &[Link] {
        &self.0[case]
    }
}

struct Postings {
    /// By term: the cases that have it, in time order, with its weight in their unit vectors.
    by_term: Vec<Vec<Link>>,
    /// By case: each of its terms, and where the case stands in that term's list.
    by_case: Vec<Box<[Use]>>,
}

#[derive(Clone, Copy)]
struct Use {
    term: u32,
    at: u32,
    weight: f32,
}

impl Postings {
    fn new(cases: &[&Entry], words: &Vocabulary) -> Self {
        let mut counts = vec![0; words.id_range()];
        for feature in cases.iter().flat_map(|entry| &entry.bag) {
            counts[feature.term as usize] += 1;
        }
        let mut by_term: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        let by_case = cases.iter().zip(0..).map(|(entry, case)| {
            let length = words.length(&entry.bag);
            let uses = entry.bag.iter().map(|&feature| {
                let (list, weight) =
                    (&mut by_term[feature.term as usize], words.weight(feature) / length);
                list.push((case, weight));
                Use { term: feature.term, at: list.len() as u32 - 1, weight }
            });
            uses.collect()
        });
        Self { by_case: by_case.collect(), by_term }
    }
}

struct Search {
    products: Accumulator,
    /// A product's bits above its case, since positive floats order as their bits do.
    found: Vec<u64>,
    uses: Vec<Use>,
}

impl Search {
    fn nearest(
        &mut self,
        postings: &Postings,
        case: usize,
        budget: usize,
        links: usize,
    ) -> Box<[Link]> {
        let mut left = budget;
        self.uses.clear();
        self.uses.extend(&postings.by_case[case]);
        self.uses.sort_by_key(|used| std::cmp::Reverse(used.weight.to_bits()));
        for used in &self.uses {
            let list = &postings.by_term[used.term as usize];
            let count = list.len().min(budget / TERM_PARTS).min(left);
            let start = (used.at as usize).saturating_sub(count / 2).min(list.len() - count);
            let window = list[start..start + count].iter();
            self.products.extend(window.map(|&(other, weight)| (other, weight * used.weight)));
            left -= count;
        }

        let pack = |(other, product): Link| {
            let product = if other as usize == case { 0 } else { product.to_bits() };
            !(u64::from(product) << 32 | u64::from(other))
        };
        self.found.clear();
        self.found.extend(self.products.drain().map(pack));
        if self.found.len() > links {
            self.found.select_nth_unstable(links);
            self.found.truncate(links);
        }
        let found = self
            .found
            .iter()
            .map(|packed| (!packed as u32, f32::from_bits((!packed >> 32) as u32)));
        let found = found.filter(|&(other, _)| other as usize != case);
        let total: f32 = found.clone().map(|(_, product)| product).sum();
        found.map(|(other, product)| (other, product / total)).collect()
    }
}
