//! Why a pair of duplicates may need a look before one of them goes.

use std::sync::LazyLock;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Profile, Verdict, lexicon::Role, words::Field};
use crate::text::{TermKey, entries, term_key};

/// A title of fewer words names a function rather than a test of it.
const TELLING_TITLE_WORDS: usize = 5;
/// A longer title that speaks of restoring or clearing tests just that.
const MAX_FIXTURE_TITLE_WORDS: usize = 4;

static FIXTURE_WORDS: LazyLock<HashSet<TermKey>> =
    LazyLock::new(|| entries(include_str!("data/fixtures.txt")).map(term_key).collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    /// A set-up or clean-up case, which may repeat on purpose.
    SetUpOrCleanUp,
    /// The cases are filed under different modules, so one text may test two things.
    OtherModule,
    /// Nothing but a short title matches.
    ShortTitle,
}

/// The first reason why neither case is safe to remove, though `verdict` says that one is enough.
///
/// `modules` are those of `a` and `b`. An empty one is unknown, and differs from no other.
pub fn caution(verdict: Verdict, a: &Profile, b: &Profile, modules: [&str; 2]) -> Option<Caution> {
    let [module_a, module_b] = modules.map(str::trim);
    let is_short = |case: &Profile| !case.has_body() && title_words(case) < TELLING_TITLE_WORDS;
    if !verdict.is_redundant() {
        None
    } else if is_fixture(a) || is_fixture(b) {
        Some(Caution::SetUpOrCleanUp)
    } else if module_a != module_b && !module_a.is_empty() && !module_b.is_empty() {
        Some(Caution::OtherModule)
    } else if is_short(a) || is_short(b) {
        Some(Caution::ShortTitle)
    } else {
        None
    }
}

fn title_words(case: &Profile) -> usize {
    case.passage(Field::Title).words.iter().filter(|word| word.role != Role::Implied).count()
}

fn is_fixture(case: &Profile) -> bool {
    let title = &case.passage(Field::Title).words;
    let starts_with_set_up =
        title.iter().map(|word| word.key).take(2).eq(["set", "up"].map(term_key));
    title_words(case) <= MAX_FIXTURE_TITLE_WORDS
        && (starts_with_set_up || title.iter().any(|word| FIXTURE_WORDS.contains(&word.key)))
}
