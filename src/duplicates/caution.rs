//! Why a pair of duplicates may need a look before one of them goes.

use std::sync::LazyLock;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Profile, Signature, Verdict, lexicon::Role, signature::Shape, words::Field};
use crate::{
    case::{Case, Text},
    text::{Analyzer, TermKey, entries, term_key},
};

/// A title of fewer words names a function rather than a test of it.
const TELLING_TITLE_WORDS: usize = 5;
/// A longer title that speaks of restoring or clearing tests just that.
const MAX_FIXTURE_TITLE_WORDS: usize = 4;

static FIXTURE_WORDS: LazyLock<HashSet<TermKey>> =
    LazyLock::new(|| entries(include_str!("data/fixtures.txt")).map(term_key).collect());
static PRODUCT_FIELDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| entries(include_str!("data/products.txt")).collect());

/// In order of precedence.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Caution {
    /// A set-up or clean-up case, which may repeat on purpose.
    SetUpOrCleanUp,
    /// The cases belong to different products or branches.
    OtherProduct,
    /// The cases are filed under different modules, so one text may test two things.
    OtherModule,
    /// Nothing but a short title matches.
    ShortTitle,
    /// The words differ, and no third text backs the verdict. Within one team such pairs are mostly
    /// different tests. It depends on the project, so a comparison never gives it.
    OtherWords,
}

/// The first reason why neither case is safe to remove, though `verdict` says that one is enough.
pub fn caution(verdict: Verdict, cases: [&Case; 2], analyzer: &Analyzer) -> Option<Caution> {
    verdict.is_redundant().then(|| {
        let of_text = |text: &Text| {
            Caution::of_title(&text.title, Signature::new(text).traits.shape, analyzer)
        };
        Caution::first(cases.map(|case| (Filing::of(case), of_text(&case.text))))
    })?
}

impl Caution {
    /// What applies to every pair that a case with this title is in.
    pub(super) fn of_title(title: &str, shape: Shape, analyzer: &Analyzer) -> Option<Self> {
        let profile = Profile::new(&Text { title: title.into(), ..Text::default() }, analyzer);
        let words = &profile.passage(Field::Title).words;
        let count = words.iter().filter(|word| word.role != Role::Implied).count();
        let is_fixture = words.iter().any(|word| FIXTURE_WORDS.contains(&word.key))
            || words.iter().map(|word| word.key).take(2).eq(["set", "up"].map(term_key));
        if is_fixture && count <= MAX_FIXTURE_TITLE_WORDS {
            Some(Self::SetUpOrCleanUp)
        } else {
            (shape != Shape::WithBody && count < TELLING_TITLE_WORDS).then_some(Self::ShortTitle)
        }
    }

    /// For two cases, each with the caution of its title.
    pub(super) fn first([(a, of_a), (b, of_b)]: [(Filing, Option<Self>); 2]) -> Option<Self> {
        let product = (a.product != b.product).then_some(Self::OtherProduct);
        let module = (a.module != b.module).then_some(Self::OtherModule);
        [of_a, of_b, product, module].into_iter().flatten().min()
    }
}

/// Where a case is filed, as hashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Filing {
    /// With its branch.
    product: u32,
    module: u32,
}

impl Filing {
    pub(super) const LAST: Self = Self { product: u32::MAX, module: u32::MAX };

    pub fn of(case: &Case) -> Self {
        let is_product =
            |name: &str| PRODUCT_FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name));
        let values = case.extra.fields().filter(|&(name, _)| is_product(name));
        let product = values.fold(0, |hash, (_, value)| xxh3_64_with_seed(value.as_bytes(), hash));
        Self { product: product as u32, module: xxh3_64(case.module.trim().as_bytes()) as u32 }
    }
}
