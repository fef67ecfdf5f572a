//! Tells what was left out, in a sentence for each reason however large the archive is.

use std::{collections::BTreeMap, fmt::Display};

const MAX_NAMED: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Omission {
    #[strum(to_string = "third-party code, which is read only when `packages` is given")]
    ThirdParty,
    #[strum(to_string = "packages that were not asked for")]
    OtherPackage,
    #[strum(to_string = "later copies of a class")]
    Repeat,
    #[strum(to_string = "variants for other Java releases")]
    ReleaseVariant,
    #[strum(to_string = "declarations of modules and packages, which are not classes")]
    Declaration,
    #[strum(to_string = "archives that are nested too deeply")]
    TooDeep,
}

#[derive(Default)]
pub(super) struct Notes(BTreeMap<Omission, Vec<String>>);

impl Notes {
    pub fn add(&mut self, omission: Omission, name: &str) {
        self.0.entry(omission).or_default().push(name.to_owned());
    }

    pub fn into_sentences(self) -> Vec<String> {
        self.0
            .into_iter()
            .map(|(omission, names)| format!("Left out {omission}: {}.", name_some(names)))
            .collect()
    }
}

/// The first few names, and how many more there are.
pub(super) fn name_some(names: impl IntoIterator<Item: Display>) -> String {
    let mut names = names.into_iter();
    let listed = names
        .by_ref()
        .take(MAX_NAMED)
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
