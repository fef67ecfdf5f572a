//! Finds the class files of an archive and of the archives in it.

use std::sync::Arc;

use super::notes::{Notes, Omission};
use crate::import::{
    Error,
    archive::{Archive, Budget},
};

/// Enough for a ZIP of an ear of a war of jars.
const MAX_NESTING: usize = 3;
/// Where wars and Spring Boot jars keep their own classes, and their libraries.
const CLASS_FOLDERS: [&str; 2] = ["WEB-INF/classes/", "BOOT-INF/classes/"];
const LIBRARY_FOLDERS: [&str; 3] = ["WEB-INF/lib/", "WEB-INF/lib-provided/", "BOOT-INF/lib/"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ThirdParty {
    Read,
    Skip,
}

pub(super) struct ClassFile {
    /// The archives around it, as in `lib/a.jar!/`.
    within: Arc<str>,
    name: String,
    pub bytes: Vec<u8>,
}

impl ClassFile {
    pub fn path(&self) -> String {
        format!("{}{}", self.within, self.name)
    }
}

/// In order of precedence: an archive's own classes, then the archives in it, each by name.
pub(super) fn class_files(
    upload: &[u8],
    third_party: ThirdParty,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Vec<ClassFile>, Error> {
    let mut search = Search { third_party, notes, budget, found: Vec::new() };
    search.visit(upload, &Arc::default(), 0)?;
    Ok(search.found)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Class,
    Archive,
}

/// Ordered by precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    content: Content,
    path: String,
    index: usize,
}

impl Member {
    /// `None` for resources.
    fn new(path: String, index: usize) -> Option<Self> {
        let content = match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "class" => Content::Class,
            "jar" | "war" | "ear" => Content::Archive,
            _ => return None,
        };
        let member = Self { content, path, index };
        // macOS keeps the metadata of `A.class` in `._A.class`.
        (!member.file_name().starts_with("._")).then_some(member)
    }

    fn file_name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    fn is_in(&self, folders: &[&str]) -> bool {
        folders.iter().any(|folder| self.path.contains(folder))
    }

    fn is_application_class(&self) -> bool {
        CLASS_FOLDERS.iter().any(|folder| self.path.starts_with(folder))
    }
}

struct Search<'a> {
    third_party: ThirdParty,
    notes: &'a mut Notes,
    budget: &'a mut Budget,
    found: Vec<ClassFile>,
}

impl Search<'_> {
    fn visit(&mut self, bytes: &[u8], within: &Arc<str>, nesting: usize) -> Result<(), Error> {
        let mut archive = Archive::open(bytes)?;
        let members = members(&mut archive)?;
        let is_application = members.iter().any(Member::is_application_class);
        for member in members {
            if let Some(omission) = self.omission(&member, is_application, nesting) {
                self.notes.add(omission, &member.path);
                continue;
            }
            let in_member = |error| Error::InMember(member.path.clone(), Box::new(error));
            let bytes = archive.read(member.index, self.budget).map_err(in_member)?;
            match member.content {
                Content::Class => self.found.push(ClassFile {
                    within: Arc::clone(within),
                    name: member.path,
                    bytes,
                }),
                Content::Archive => {
                    let within = format!("{within}{}!/", member.path);
                    // Long names would otherwise be copied free for every archive below them.
                    self.budget.spend(within.len())?;
                    self.visit(&bytes, &within.into(), nesting + 1).map_err(in_member)?;
                }
            }
        }
        Ok(())
    }

    fn omission(&self, member: &Member, in_application: bool, nesting: usize) -> Option<Omission> {
        // Whatever lies beside an application's own folder is its launcher.
        let is_launcher =
            in_application && member.content == Content::Class && !member.is_in(&CLASS_FOLDERS);
        if matches!(member.file_name(), "module-info.class" | "package-info.class") {
            Some(Omission::Declaration)
        } else if member.is_in(&["META-INF/versions/"]) {
            Some(Omission::ReleaseVariant)
        } else if self.third_party == ThirdParty::Skip
            && (is_launcher || member.is_in(&LIBRARY_FOLDERS))
        {
            Some(Omission::ThirdParty)
        } else if member.content == Content::Archive && nesting == MAX_NESTING {
            Some(Omission::TooDeep)
        } else {
            None
        }
    }
}

fn members(archive: &mut Archive) -> Result<Vec<Member>, Error> {
    let mut members = Vec::new();
    for index in 0..archive.members() {
        // Some Windows tools separate folders with backslashes.
        let path = String::from_utf8_lossy(&archive.name(index)?).replace('\\', "/");
        members.extend(Member::new(path, index));
    }
    members.sort_unstable();
    Ok(members)
}
