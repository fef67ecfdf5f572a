//! Leaves only the reviewer's own words.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

/// A comment has made its point long before this.
const MAX_BYTES: usize = 20_000;

/// A Markdown parser would take the line after a quote as part of it, and there reviewers answer.
static NOT_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xm)
        (?s: ```.*?(?:```|\z) | ~~~.*?~~~ ) | `[^`\n]+`
        | \n \r? (?: \n (?:\x20{4}|\t) .* )+
        | ^ \x20* > .*
        | (?<quoted> "[^"\n]+" | “[^”\n]+” | 「[^」\n]+」 )"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Blanks out code and quotations. Every other byte keeps its place.
pub(super) fn prose(comment: &str) -> Cow<'_, str> {
    let comment = &comment[..comment.floor_char_boundary(MAX_BYTES)];
    NOT_PROSE.replace_all(comment, |found: &Captures| match found.name("quoted") {
        Some(quoted) if quoted.as_str() == comment.trim() => quoted.as_str().to_owned(),
        _ => " ".repeat(found.get_match().len()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_quotations_go_and_the_answer_under_a_quote_stays() {
        for (comment, expected) in [
            ("> this is garbage\nagreed, use `kill()` here", "agreed, use here"),
            ("try:\n```c\nwtf();\n```\n不要写“垃圾”\n\n    damn = 1\nok?", "try: 不要写 ok?"),
            ("\"why is a > b\"", "\"why is a > b\""),
        ] {
            assert_eq!(prose(comment).len(), comment.len());
            assert_eq!(prose(comment).split_whitespace().collect::<Vec<_>>().join(" "), expected);
        }
    }
}
