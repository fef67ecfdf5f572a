//! Tells a file's format by its content, and hands it to the reader for that.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{
    Error, Harvest, Hints,
    archive::{Archive, Budget},
    ids, systems, table,
};

const ZIP: &[u8] = b"PK";
/// Old Office files, and new ones that are encrypted.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
/// A ZIP in a ZIP is still an honest mistake.
const MAX_NESTING: usize = 2;
/// The detector needs no more than this, and is slow.
const SAMPLE_BYTES: usize = 64 * 1024;

/// Reads the cases of a file. `source` is put before each id.
pub fn read_file(bytes: &[u8], hints: &Hints, source: Option<&str>) -> Result<Harvest, Error> {
    let mut reader =
        Reader { hints, budget: Budget::for_upload(bytes.len()), harvest: Harvest::default() };
    reader.read(bytes, &hints.filename, 0)?;
    let mut harvest = reader.harvest;
    table::check_hints(&harvest.parts, hints)?;
    if harvest.inputs.is_empty() {
        return Err(Error::NoCases(why_empty(&harvest)));
    }
    ids::settle_in_file(&mut harvest, source);
    Ok(harvest)
}

struct Reader<'a> {
    hints: &'a Hints,
    budget: Budget,
    harvest: Harvest,
}

impl Reader<'_> {
    fn read(&mut self, bytes: &[u8], name: &str, depth: usize) -> Result<(), Error> {
        self.harvest.encoding = None;
        if bytes.starts_with(COMPOUND_FILE) {
            return table::read_xls(bytes, self.hints, &mut self.harvest);
        } else if !(bytes.starts_with(ZIP) && bytes.get(2).is_some_and(u8::is_ascii_control)) {
            return self.read_text(bytes, name);
        }
        let mut archive = Archive::open(bytes)?;
        if table::is_workbook(&mut archive) {
            table::read_workbook(archive, &mut self.budget, self.hints, &mut self.harvest)
        } else if archive.has("content.json") || archive.has("content.xml") {
            systems::read_xmind(archive, &mut self.budget, self.hints, &mut self.harvest)
        } else if archive.has("[Content_Types].xml") {
            Err(Error::UnknownFormat("a Word or PowerPoint file"))
        } else if depth == MAX_NESTING {
            Err(Error::TooLarge(format!("ZIP files nested more than {MAX_NESTING} deep")))
        } else {
            self.read_members(archive, depth)
        }
    }

    fn read_members(&mut self, mut archive: Archive, depth: usize) -> Result<(), Error> {
        let names = (0..archive.members())
            .map(|member| archive.name(member))
            .collect::<Result<Vec<_>, _>>()?;
        let encoding = guess_encoding(&names.join(&b'\n'));
        let outer = self.harvest.member.clone();
        for (member, name) in names.iter().enumerate() {
            let name = encoding.decode(name).0;
            if is_clutter(&name) {
                continue;
            }
            let path = if outer.is_empty() { name.to_string() } else { format!("{outer}/{name}") };
            self.harvest.member.clone_from(&path);
            let read = archive
                .read(member, &mut self.budget)
                .and_then(|bytes| self.read(&bytes, &name, depth + 1));
            match read {
                Ok(()) => {}
                // Pictures and notes travel with cases, but a broken workbook may hold some.
                Err(error @ (Error::UnknownFormat(_) | Error::Empty)) => {
                    self.harvest.begin("", None)?.skipped = Some(error.to_string());
                }
                Err(error @ Error::InMember(..)) => return Err(error),
                Err(error) => return Err(Error::InMember(path, Box::new(error))),
            }
        }
        self.harvest.member = outer;
        Ok(())
    }

    fn read_text(&mut self, bytes: &[u8], name: &str) -> Result<(), Error> {
        let (text, encoding) = decode(bytes, self.hints.encoding.as_deref())?;
        self.harvest.encoding = Some(encoding.name());
        let (hints, harvest, start) = (self.hints, &mut self.harvest, text.trim_start());
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        match extension.as_deref() {
            _ if start.is_empty() => Err(Error::Empty),
            Some("json" | "ndjson" | "jsonl") => systems::read_json(&text, harvest),
            _ if is_json(start) => systems::read_json(&text, harvest),
            Some("md" | "markdown") => table::read_markdown(&text, hints, harvest),
            _ if start.starts_with('<') => systems::read_testlink(&text, harvest),
            Some("feature") => systems::read_gherkin(&text, harvest),
            _ if systems::is_gherkin(&text) => systems::read_gherkin(&text, harvest),
            _ if table::is_markdown(&text) => table::read_markdown(&text, hints, harvest),
            _ => table::read_delimited(&text, hints, harvest),
        }
    }
}

pub(super) fn decode<'a>(
    bytes: &'a [u8],
    label: Option<&str>,
) -> Result<(Cow<'a, str>, &'static Encoding), Error> {
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::Hint(format!(
                "`encoding` is `{label}`: name one such as utf-8, gbk, big5 or utf-16le"
            ))
        })?,
        None => guess_encoding(bytes),
    };
    match encoding.decode(bytes) {
        (text, ..)
            if Encoding::for_bom(bytes).is_none()
                && text.chars().take(1000).any(|character| character < '\u{7}')
                || text.starts_with("%PDF") =>
        {
            Err(Error::UnknownFormat(
                "binary, or text with a NUL or in UTF-16 without a mark (add `encoding=utf-16le`)",
            ))
        }
        (text, encoding, true) => Err(Error::Undecodable {
            encoding: encoding.name(),
            line: super::first_bad_line(&text),
        }),
        (text, encoding, false) => Ok((text, encoding)),
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let telling = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&telling[..telling.len().min(SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Allow)
}

/// A table's title row may start with a bracket too.
fn is_json(start: &str) -> bool {
    let inside = start.trim_start_matches('[').trim_start();
    inside.starts_with('{') || inside == "]"
}

/// Folders, and what macOS and Office leave beside a file.
fn is_clutter(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or_default();
    file.is_empty() || file.starts_with('.') || file.starts_with("~$")
}

fn why_empty(harvest: &Harvest) -> String {
    let reasons = harvest.parts.iter().take(10).map(|part| {
        let first_skip =
            part.skipped_rows.first().map(|skip| format!("line {}: {}", skip.line, skip.reason));
        let reason =
            part.skipped.clone().or(first_skip).unwrap_or_else(|| "nothing is in it".into());
        if part.name.is_empty() { reason } else { format!("`{}`: {reason}", part.name) }
    });
    reasons
        .reduce(|all, next| format!("{all}; {next}"))
        .unwrap_or_else(|| "nothing is in it".into())
}
