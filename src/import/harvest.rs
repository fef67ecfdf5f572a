//! Collects what the readers find in a file, and accounts for all that they pass over.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Content, Error, Field, Input, MAX_UPLOAD_BYTES, MAX_UPLOAD_CASES, Place};
use crate::case::{self, Submission};

/// More skipped rows than this in one part are only counted.
const SKIPS_LISTED: usize = 1000;
const MAX_PARTS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ImportFormat)]
pub enum Format {
    Workbook,
    Csv,
    Markdown,
    Json,
    Testlink,
    Xmind,
    Gherkin,
}

/// A sheet, a table, a mind map or a whole file.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = ImportPart)]
pub struct Part {
    /// A sheet's name, after that of its file if that is in a ZIP.
    pub name: Arc<str>,
    /// Null for a member of a ZIP that is in no known format.
    #[schema(required)]
    pub format: Option<Format>,
    /// What a text was decoded from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<&'static str>,
    /// Why none of it was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// How many of the results are from it.
    pub cases: usize,
    pub columns: Vec<Column>,
    /// The first 1000 rows or topics that hold something and are no case.
    pub skipped_rows: Vec<Skip>,
    pub skipped_row_count: usize,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = ImportColumn)]
pub struct Column {
    /// `A` for the first.
    pub letter: String,
    pub header: String,
    pub field: Field,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = SkippedRow)]
pub struct Skip {
    /// The row, the line or a mind map's topic, from 1.
    pub line: usize,
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Harvest {
    pub inputs: Vec<Input>,
    pub parts: Vec<Part>,
    /// The member of a ZIP that is being read.
    pub(super) member: String,
    pub(super) encoding: Option<&'static str>,
    bytes: usize,
}

impl Harvest {
    /// Starts a part, to which all that follows belongs. A file that is one part gives no name.
    pub(super) fn begin(&mut self, name: &str, format: Option<Format>) -> Result<&mut Part, Error> {
        if self.parts.len() == MAX_PARTS {
            return Err(Error::TooLarge(format!("more than {MAX_PARTS} sheets and files")));
        }
        let name = match (self.member.as_str(), name) {
            ("", name) | (name, "") => name.into(),
            (member, name) => format!("{member}/{name}").into(),
        };
        Ok(self.parts.push_mut(Part { name, format, encoding: self.encoding, ..Part::default() }))
    }

    pub(super) fn part(&mut self) -> &mut Part {
        self.parts.last_mut().expect("a reader begins a part first")
    }

    /// Adds the case that starts at `line`.
    pub(super) fn add(
        &mut self,
        line: usize,
        id: Option<String>,
        case: Result<Submission, case::Error>,
    ) -> Result<(), Error> {
        self.push(
            line,
            id,
            case.and_then(Submission::without_nul).map_or_else(Content::Rejected, Content::Case),
        )
    }

    pub(super) fn push(
        &mut self,
        line: usize,
        id: Option<String>,
        content: Content,
    ) -> Result<(), Error> {
        // A small file can repeat one long text without end, as a merged cell or a background.
        self.bytes +=
            id.as_ref().map_or(0, String::len) + content.case().map_or(0, Submission::bytes);
        if self.bytes > MAX_UPLOAD_BYTES {
            return Err(Error::TooLarge(format!("more than {MAX_UPLOAD_BYTES} bytes of cases")));
        } else if self.inputs.len() == MAX_UPLOAD_CASES {
            return Err(Error::TooManyCases);
        }
        let part = self.part();
        part.cases += 1;
        let part = Some(part.name.clone()).filter(|name| !name.is_empty());
        let place = Place { position: self.inputs.len() + 1, line, part };
        let id = id.map(|id| id.replace('\0', "")).filter(|id| !id.trim().is_empty());
        self.inputs.push(Input { place, id, content });
        Ok(())
    }

    pub(super) fn skip(&mut self, line: usize, reason: impl Into<String>) {
        let part = self.part();
        part.skipped_row_count += 1;
        if part.skipped_rows.len() < SKIPS_LISTED {
            part.skipped_rows.push(Skip { line, reason: reason.into() });
        }
    }
}
