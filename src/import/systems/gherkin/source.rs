//! Recognises a feature file, and fits its text to what the parser can take.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::import::Error;

/// The parser is quadratic in the number of lines, and in the length of each run of blanks.
const MAX_LINES: usize = 10_000;
const MAX_BYTES: usize = 5_000_000;
/// A feature's first scenario comes within this many lines.
const OPENING_LINES: usize = 200;
const FENCES: [&str; 2] = ["\"\"\"", "```"];

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)^\s* (?<keyword>
          (?<feature> Feature | Ability | Business\ Need | 功能 )
        | (?<scenario> Scenario (?:\ Outline|\ Template)? | Example | (?:场景|剧本)(?:大纲)?
            | (?<traditional> (?:場景|劇本)(?:大綱)? ) )
        | (?<rule> 规则 | 規則 ) | 背景 | 例子
    ) \s* [:：]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// In a table's cell, a backslash that escapes nothing stands for itself.
static BACKSLASH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\\[n|\\])|\\").expect("the pattern is valid"));

fn is_heading(line: &str, kind: &str) -> bool {
    HEADING.captures(line).is_some_and(|heading| heading.name(kind).is_some())
}

/// The first lines that are not blank, comments or tags.
fn opening(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().take(OPENING_LINES).map(str::trim_start);
    lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '@']))
}

pub(in crate::import) fn is_gherkin(text: &str) -> bool {
    // A table's title rows may start with the same words, but they end in empty cells.
    let mut lines =
        opening(text).map(|line| if line.ends_with([',', ';', '\t']) { "" } else { line });
    lines.next().is_some_and(|line| is_heading(line, "feature"))
        && lines.any(|line| is_heading(line, "scenario"))
}

/// The language of the keywords. A `# language:` line overrules it in the parser.
pub(super) fn language(text: &str) -> &'static str {
    if !opening(text).next().is_some_and(|line| line.starts_with("功能")) {
        "en"
    } else if opening(text).any(|line| is_heading(line, "traditional")) {
        "zh-TW"
    } else {
        "zh-CN"
    }
}

/// The same lines, respelled where the parser is stricter than Cucumber or than people.
pub(super) fn prepare(text: &str) -> Result<String, Error> {
    check_size(text)?;
    let (mut prepared, mut in_doc_string) = (String::with_capacity(text.len()), false);
    for line in text.lines() {
        let bare = line.trim();
        if FENCES.iter().any(|fence| bare.starts_with(fence) && bare.matches(fence).count() == 1) {
            in_doc_string = !in_doc_string;
            prepared += line.trim_end();
        } else if in_doc_string {
            prepared += line;
        } else if bare.starts_with('|') {
            prepared += &BACKSLASH.replace_all(bare, |found: &Captures| {
                found.get(1).map_or(r"\\", |escape| escape.as_str()).to_owned()
            });
        } else {
            prepared += &HEADING.replace(bare, |heading: &Captures| {
                format!("{}:", heading.name("rule").map_or(&heading["keyword"], |_| "Rule"))
            });
        }
        prepared.push('\n');
    }
    Ok(prepared)
}

fn check_size(text: &str) -> Result<(), Error> {
    let blanks = text.as_bytes().split(|byte| !matches!(byte, b' ' | b'\t'));
    let excess = if text.len() > MAX_BYTES {
        format!("more than {MAX_BYTES} bytes of Gherkin")
    } else if text.lines().count() > MAX_LINES {
        format!("more than {MAX_LINES} lines of Gherkin")
    } else if blanks.map(|run| run.len().pow(2)).sum::<usize>() > MAX_LINES.pow(2) {
        "too many long runs of blanks for Gherkin".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::TooLarge(excess))
}
