//! Decides what two cases are to each other.
//!
//! Likeness alone misleads. Someone who copies a case changes it on purpose, so the most alike pairs
//! are variants. Duplicates come from two people who describe one test, each in their own words.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Profile,
    evidence::{Evidence, say_the_same},
    words::Field,
};

pub(super) const EXACT_SCORE: f32 = 1.0;
pub(super) const SAME_WORDS_SCORE: f32 = 0.99;
const SAME_TITLE_SCORE: f32 = 0.9;
/// Cases in different words are duplicates from this score on.
const DUPLICATE_SCORE: f32 = 0.8;
/// What is left of the score when a duplicate is ruled out, and when it is only too risky to claim.
const RULED_OUT: f32 = 0.1;
const IN_DOUBT: f32 = 0.5;
/// Cases that share less of their terms, and are no copies, test different things.
const VARIANT_OVERLAP: f32 = 0.5;

/// Two people do not share this much wording in every field.
const COPIED_LEAST_WORDING: f32 = 0.35;
/// Nor do they share this much on average.
const COPIED_MEAN_WORDING: f32 = 0.6;
/// Titles that share this much may come from one template.
const TEMPLATE_TITLE_WORDING: f32 = 0.3;

// Log-odds of a duplicate, from a logistic regression; `docs/duplicates.md` names its data.
const BASE: f32 = 4.4;
const PER_OVERLAP: f32 = 3.5;
const PER_LOG_OWN_TERMS: f32 = -1.9;
const PER_OWN_TOPIC: f32 = -2.0;
const PER_LOG_OWN_VALUES: f32 = -0.7;
/// Shared wording points to one author, who would not write one test twice.
const PER_SHARED_TITLE: f32 = -2.0;
const PER_SHARED_PRECONDITION: f32 = -4.9;
/// Two cases without a precondition may be by one author or by two, and wording that they share
/// elsewhere makes up the rest.
const UNKNOWN_PRECONDITION: f32 = 0.5;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// The same text, character for character.
    Exact,
    /// The same test in another layout or in other words.
    Duplicate,
    /// The same function with another value, condition or outcome. Both are needed.
    Variant,
    /// Different tests.
    Distinct,
}

impl Verdict {
    /// For a pair that is known to be redundant.
    pub fn of_redundant(score: f32) -> Self {
        if score >= EXACT_SCORE { Self::Exact } else { Self::Duplicate }
    }

    /// Whether one of the two cases is enough.
    pub fn is_redundant(self) -> bool {
        matches!(self, Self::Exact | Self::Duplicate)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// From 0 to 1. It rises with the chance of a duplicate, not with likeness.
    pub score: f32,
}

/// The verdict and score of [`compare`](super::compare) without the differences. It does not allocate.
pub fn judge(a: &Profile, b: &Profile) -> Judgement {
    let agree_in = |field| say_the_same(a.passage(field), b.passage(field));
    let is_outline = |bare: &Profile, full: &Profile| bare.is_bare_title() && full.has_body();
    if a.text == b.text {
        Judgement { verdict: Verdict::Exact, score: EXACT_SCORE }
    } else if Field::ALL.into_iter().all(agree_in) {
        Judgement { verdict: Verdict::Duplicate, score: SAME_WORDS_SCORE }
    } else if (is_outline(a, b) || is_outline(b, a))
        && a.has(Field::Title)
        && agree_in(Field::Title)
    {
        Judgement { verdict: Verdict::Duplicate, score: SAME_TITLE_SCORE }
    } else {
        weigh(&Evidence::gather(a, b), a.has_body() && b.has_body())
    }
}

/// Judges two cases whose words differ. Titles alone say too little to make those duplicates.
fn weigh(evidence: &Evidence, have_bodies: bool) -> Judgement {
    let discount = if !have_bodies || evidence.contradict || is_edited_copy(evidence) {
        RULED_OUT
    } else if may_test_another_thing(evidence) {
        IN_DOUBT
    } else {
        1.0
    };
    let score = discount * chance(evidence);
    let verdict = if score >= DUPLICATE_SCORE {
        Verdict::Duplicate
    } else if evidence.overlap >= VARIANT_OVERLAP || is_edited_copy(evidence) {
        Verdict::Variant
    } else {
        Verdict::Distinct
    };
    Judgement { verdict, score }
}

/// Whether one case is a copy of the other with a change that matters.
pub(super) fn is_varied_copy(a: &Profile, b: &Profile) -> bool {
    is_edited_copy(&Evidence::gather(a, b)) && judge(a, b).verdict == Verdict::Variant
}

fn is_edited_copy(evidence: &Evidence) -> bool {
    let is_reordered =
        evidence.wording(Field::Title) >= Some(1.0) && evidence.either(|own| own.terms) == 0;
    is_reordered
        || evidence.least_wording() >= COPIED_LEAST_WORDING
        || evidence.mean_wording() >= COPIED_MEAN_WORDING
}

/// Whether the cases differ in a way that rewording seldom explains.
fn may_test_another_thing(evidence: &Evidence) -> bool {
    let titles_fill_one_slot = evidence.wording(Field::Title) >= Some(TEMPLATE_TITLE_WORDING)
        && evidence.both(|own| own.title_terms) > 0;
    titles_fill_one_slot
        || evidence.both(|own| own.topics) > 0
        || evidence.both(|own| own.values) > 0
        || evidence.either(|own| own.title_values + own.denials) > 0
}

/// The chance that two cases which nothing tells apart for certain are duplicates.
fn chance(evidence: &Evidence) -> f32 {
    let measures = Measures {
        overlap: evidence.overlap,
        own_terms: evidence.either(|own| own.terms),
        own_topics: evidence.either(|own| own.topics),
        own_values: evidence.either(|own| own.values),
        wording: Field::ALL.map(|field| evidence.wording(field)),
    };
    // Other words are never surer than the same words.
    SAME_WORDS_SCORE / (1.0 + (-measures.log_odds()).exp())
}

/// The inputs of the regression.
pub(super) struct Measures {
    pub overlap: f32,
    pub own_terms: u32,
    pub own_topics: u32,
    pub own_values: u32,
    /// By field, unless both cases leave it empty.
    pub wording: [Option<f32>; 4],
}

impl Measures {
    pub fn log_odds(&self) -> f32 {
        let [title, precondition, ..] = self.wording;
        let most_wording = self.wording.into_iter().flatten().fold(0.0, f32::max);
        let precondition = precondition
            .unwrap_or(UNKNOWN_PRECONDITION + (1.0 - UNKNOWN_PRECONDITION) * most_wording);
        BASE + PER_OVERLAP * self.overlap
            + PER_LOG_OWN_TERMS * (self.own_terms as f32).ln_1p()
            + PER_OWN_TOPIC * self.own_topics as f32
            + PER_LOG_OWN_VALUES * (self.own_values as f32).ln_1p()
            + PER_SHARED_TITLE * title.unwrap_or_default()
            + PER_SHARED_PRECONDITION * precondition
    }
}
