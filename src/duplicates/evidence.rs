//! What can be measured between two cases, before anything is decided.

use super::{
    Profile,
    lexicon::{Poles, Role},
    profile::{Passage, Term},
    words::{Field, Word},
};

#[derive(Debug)]
pub(super) struct Evidence {
    /// The cosine of the two cases' terms.
    pub overlap: f32,
    /// For each field that either case fills, the share of its phrases that both have.
    wording: [Option<f32>; 4],
    /// What each case has and the other has nowhere.
    pub own: [Own; 2],
    /// One denies what the other affirms, takes the opposite side, or alone expects a failure.
    pub contradict: bool,
}

/// Counts of the terms that only one of two cases has.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Own {
    /// Outside the precondition.
    pub terms: u32,
    /// In its title and not in the other title, wherever else they may be.
    pub title_terms: u32,
    /// Named in the title and again in the steps or expected results.
    pub topics: u32,
    pub values: u32,
    pub title_values: u32,
    /// Denied in the title or the precondition, as in "while not signed in".
    pub denials: u32,
}

impl Evidence {
    pub fn gather(a: &Profile, b: &Profile) -> Self {
        let (mut product, mut is_negated) = (0, false);
        let mut own = [Own::default(); 2];
        for &term in &a.terms {
            if let Some(twin) = b.term(term.key) {
                product += weight(term) * weight(twin);
                is_negated |= term.is_denied != twin.is_denied;
                own[0].title_terms +=
                    u32::from(term.is_in(Field::Title) && !twin.is_in(Field::Title));
                own[1].title_terms +=
                    u32::from(twin.is_in(Field::Title) && !term.is_in(Field::Title));
            } else {
                own[0].count(term);
            }
        }
        for &term in b.terms.iter().filter(|term| a.term(term.key).is_none()) {
            own[1].count(term);
        }
        let are_opposed = poles(a).oppose(poles(b))
            || a.passage(Field::Title).poles.oppose(b.passage(Field::Title).poles);
        let fails = |case: &Profile| case.passage(Field::Expected).tells_of_failure;
        Self {
            overlap: product as f32 / (length(a) * length(b)).max(1.0),
            wording: Field::ALL.map(|field| shared_wording(a.passage(field), b.passage(field))),
            own,
            contradict: is_negated || are_opposed || fails(a) != fails(b),
        }
    }

    pub fn wording(&self, field: Field) -> Option<f32> {
        self.wording[field as usize]
    }

    /// The shared wording of the field that has least.
    pub fn least_wording(&self) -> f32 {
        self.wording.into_iter().flatten().fold(1.0, f32::min)
    }

    pub fn mean_wording(&self) -> f32 {
        let filled = self.wording.iter().flatten();
        filled.clone().sum::<f32>() / filled.count().max(1) as f32
    }

    /// The larger of the two cases' counts.
    pub fn either(&self, count: impl Fn(Own) -> u32) -> u32 {
        count(self.own[0]).max(count(self.own[1]))
    }

    /// The smaller of the two cases' counts.
    pub fn both(&self, count: impl Fn(Own) -> u32) -> u32 {
        count(self.own[0]).min(count(self.own[1]))
    }
}

impl Own {
    fn count(&mut self, term: Term) {
        let in_title = term.is_in(Field::Title);
        let in_body = term.is_in(Field::Steps) || term.is_in(Field::Expected);
        self.terms += u32::from(in_title || in_body);
        self.title_terms += u32::from(in_title);
        self.topics += u32::from(in_title && in_body);
        self.values += u32::from(term.is_value);
        self.title_values += u32::from(term.is_value && in_title);
        self.denials += u32::from(term.is_denied && (in_title || term.is_in(Field::Precondition)));
    }
}

/// Whether the two have the same words in the same order, but for those that go without saying.
pub(super) fn say_the_same(a: &Passage, b: &Passage) -> bool {
    if a.fingerprint == b.fingerprint {
        return true;
    }
    let (mut a, mut b) = (a.words.as_slice(), b.words.as_slice());
    let is_implied = |words: &[Word]| words.first().is_some_and(|word| word.role == Role::Implied);
    loop {
        (a, b) = match (a, b) {
            ([], []) => return true,
            ([x, a @ ..], [y, b @ ..]) if x.spelling == y.spelling => (a, b),
            _ => match (is_implied(a), is_implied(b)) {
                (true, false) => (&a[1..], b),
                (false, true) => (a, &b[1..]),
                _ => return false,
            },
        };
    }
}

/// A case repeats what it is about from field to field. Preconditions are mostly shared set-up.
fn weight(term: Term) -> u32 {
    let once_in = |field| u32::from(term.is_in(field));
    2 * once_in(Field::Title) + once_in(Field::Steps) + once_in(Field::Expected)
}

fn length(case: &Profile) -> f32 {
    (case.terms.iter().map(|&term| weight(term).pow(2)).sum::<u32>() as f32).sqrt()
}

fn poles(case: &Profile) -> Poles {
    Field::ALL.into_iter().map(|field| case.passage(field).poles).sum()
}

/// Dice's coefficient.
fn shared_wording(a: &Passage, b: &Passage) -> Option<f32> {
    let all = a.phrases.len() + b.phrases.len();
    let shared = a.phrases.iter().filter(|phrase| b.phrases.binary_search(phrase).is_ok());
    (all > 0).then(|| (2 * shared.count()) as f32 / all as f32)
}
