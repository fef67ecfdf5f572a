//! Counts a class graph from a jar, a war or a ZIP of class files or jars. Nothing is run.
//!
//! `unpack` finds the class files, `class` reads what each one uses, and `count` holds the counting rule.
//! Time and memory are linear in the unpacked size, sorting aside, whatever the files claim.

mod class;
mod code;
mod count;
mod cursor;
mod notes;
mod pool;
#[cfg(test)]
mod tests;
mod unpack;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use self::cursor::Damage;
use self::{
    class::Class,
    notes::{Notes, Omission, name_some},
    unpack::{ClassFile, ThirdParty},
};
use super::graph::Graph;
use crate::import::{
    self,
    archive::{Archive, Budget},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Archive(#[from] import::Error),
    #[error("the class file `{path}` is damaged: {damage}")]
    Damaged { path: String, damage: Damage },
    #[error(
        "the archive has no class of its own: send compiled classes, not sources, or name `packages` to read its libraries"
    )]
    NoClasses,
    #[error("no class is in {wanted}: the archive has {found}")]
    NotInPackages { wanted: String, found: String },
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Archive(error) => error.code(),
            Self::Damaged { .. } => "damaged_class_file",
            Self::NoClasses | Self::NotInPackages { .. } => "no_classes",
        }
    }
}

#[derive(Debug)]
pub struct Extraction {
    /// Classes by name, and dependencies by source and then target.
    pub graph: Graph<'static>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

pub fn is_archive(bytes: &[u8]) -> bool {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => true,
        // Spring Boot's executable jars begin with a shell script.
        [b'#', b'!', ..] => Archive::open(bytes).is_ok(),
        _ => false,
    }
}

/// Keeps the classes in `packages` or below them; with none, all but an application's third-party code.
pub fn read(archive: &[u8], packages: &[&str]) -> Result<Extraction, Error> {
    let mut notes = Notes::default();
    let mut budget = Budget::for_upload(archive.len());
    let third_party = if packages.is_empty() { ThirdParty::Skip } else { ThirdParty::Read };
    let mut classes =
        parse_all(unpack::class_files(archive, third_party, &mut budget, &mut notes)?)?;
    if classes.is_empty() {
        return Err(Error::NoClasses);
    }
    if !packages.is_empty() {
        classes = keep_packages(classes, packages, &mut notes)?;
    }
    drop_repeats(&mut classes, &mut notes);
    let graph = count::graph(&classes, &mut budget)?;
    Ok(Extraction { graph, notes: notes.into_sentences() })
}

fn parse_all(files: Vec<ClassFile>) -> Result<Vec<Class>, Error> {
    let parse = |file: ClassFile| {
        Class::parse(&file.bytes).map_err(|damage| Error::Damaged { path: file.path(), damage })
    };
    // Collected in two steps, so that the error is that of the first file and not of the fastest thread.
    let parsed: Vec<_> = files.into_par_iter().map(parse).collect();
    parsed.into_iter().collect()
}

fn keep_packages(
    classes: Vec<Class>,
    packages: &[&str],
    notes: &mut Notes,
) -> Result<Vec<Class>, Error> {
    let (kept, others): (Vec<_>, Vec<_>) = classes
        .into_iter()
        .partition(|class| packages.iter().any(|package| class.is_within(package)));
    let other_packages: BTreeSet<_> =
        others.iter().map(|class| class.package().unwrap_or("(default)")).collect();
    if kept.is_empty() {
        return Err(Error::NotInPackages {
            wanted: name_some(packages),
            found: name_some(other_packages),
        });
    }
    for package in other_packages {
        notes.add(Omission::OtherPackage, package);
    }
    Ok(kept)
}

fn drop_repeats(classes: &mut Vec<Class>, notes: &mut Notes) {
    // Stable, so the first copy stays, as on a class path.
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    classes.dedup_by(|later, first| {
        let is_repeat = later.name == first.name;
        if is_repeat {
            notes.add(Omission::Repeat, &later.name);
        }
        is_repeat
    });
}
