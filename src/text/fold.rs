//! Removes the differences in spelling that do not change what a case is about.

use std::{ops::Range, sync::LazyLock};

use ferrous_opencc::{OpenCC, config::BuiltinConfig};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::lexicon::entries;

const HAN: Range<u32> = 0x3400..0xA000;

/// OpenCC reports no offsets, so it is asked once about each character instead of about each text.
static SIMPLIFIED: LazyLock<Vec<char>> = LazyLock::new(|| {
    let converter = OpenCC::from_config(BuiltinConfig::T2s).expect("the table is built in");
    let variants: Vec<Vec<char>> = entries(include_str!("data/variant_characters.txt"))
        .map(|pair| pair.chars().collect())
        .collect();
    HAN.filter_map(char::from_u32)
        .map(|han| {
            let converted = converter.convert(han.encode_utf8(&mut [0; 4]));
            // A few map to rarer forms with longer encodings, which would shift every offset.
            let simplified = converted.chars().next().filter(|&to| is_han(to)).unwrap_or(han);
            let variant = variants.iter().find(|pair| pair[0] == simplified);
            variant.map_or(simplified, |pair| pair[1])
        })
        .collect()
});

/// Only tags that editors write count as markup, so `金额<100且>0` and `<username>` stay text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xi-u)
        </?(?:
            (?<block>p|div|br|hr|li|ol|ul|h[1-6]|pre|blockquote|table|thead|tbody|tr|td|th|img|figure)
            | span|strong|em|b|i|u|s|a|font|code|sub|sup|del|ins|mark|small|strike|o:p|col|colgroup
        ) (?: \s+ [\w:-]+ \s*=\s* (?u: "[^"]*" | '[^']*' | [^\s"'<>]+ ) )* \s*/?>
        | <!-- (?u:[^<>]*) -->
        | (?<entity> & (?: [a-z][a-z0-9]{1,30} | \#[0-9]{1,7} | \#x[0-9a-f]{1,6} ) ; )"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Editor HTML as plain text: tags go, blocks end their lines, and entities are decoded once.
///
/// ```
/// assert_eq!(testsift::text::plain("<p>a&lt;b</p><p><b>且</b>a<9</p>"), "a<b\n且a<9");
/// ```
pub fn plain(html: &str) -> String {
    let (mut text, mut done) = (String::with_capacity(html.len()), 0);
    for markup in MARKUP.captures_iter(html) {
        let whole = markup.get_match();
        text.push_str(&html[done..whole.start()]);
        done = whole.end();
        if markup.name("entity").is_some() {
            text.push_str(&htmlize::unescape(whole.as_str()).replace('\u{A0}', " "));
        } else if markup.name("block").is_some() {
            text.truncate(text.trim_end().len());
            text.push('\n');
            done = html.len() - html[done..].trim_start().len();
        }
    }
    text.push_str(&html[done..]);
    text.trim().to_owned()
}

/// A text in lower-case, half-width, simplified characters, without markup.
#[derive(Debug)]
pub struct Folded {
    text: String,
    /// The places where folding did not give one character of the same length, in order.
    /// Offsets advance in step elsewhere.
    edits: Vec<Edit>,
}

#[derive(Debug)]
struct Edit {
    folded: Range<usize>,
    source: Range<usize>,
}

impl Folded {
    /// Folds `source`.
    ///
    /// ```
    /// let folded = testsift::text::Folded::new("<b>連接</b>ＷｉＦｉ");
    /// assert_eq!(folded.as_str(), "连接wifi");
    /// ```
    pub fn new(source: &str) -> Self {
        let mut folded = Self { text: String::with_capacity(source.len()), edits: Vec::new() };
        let mut done = 0;
        if source.bytes().any(|byte| matches!(byte, b'<' | b'&')) {
            for markup in MARKUP.captures_iter(source) {
                let whole = markup.get_match();
                folded.push_plain(source, done..whole.start());
                if markup.name("entity").is_some() {
                    folded.push(htmlize::unescape(whole.as_str()).chars(), whole.range());
                } else {
                    let line_break = markup.name("block").map(|_| '\n');
                    folded.push(line_break, whole.range());
                }
                done = whole.end();
            }
        }
        folded.push_plain(source, done..source.len());
        folded
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes of the source that `range` of the folded text came from.
    pub(super) fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let edit_before = |limit: usize| {
            let count = self.edits.partition_point(|edit| edit.folded.start < limit);
            self.edits[..count].last()
        };
        let start = match edit_before(range.start + 1) {
            Some(edit) if range.start < edit.folded.end => edit.source.start,
            Some(edit) => edit.source.end + range.start - edit.folded.end,
            None => range.start,
        };
        let end = edit_before(range.end)
            .map_or(range.end, |edit| edit.source.end + range.end.saturating_sub(edit.folded.end));
        start..end
    }

    fn push_plain(&mut self, source: &str, range: Range<usize>) {
        // Most characters stay as they are, and are copied a stretch at a time.
        let mut done = range.start;
        for (offset, character) in source[range.clone()].char_indices() {
            let folded = fold_in_place(character);
            if folded != Some(character) {
                let start = range.start + offset;
                self.text.push_str(&source[done..start]);
                done = start + character.len_utf8();
                match folded {
                    Some(folded) => self.text.push(folded),
                    None => self.push([character], start..done),
                }
            }
        }
        self.text.push_str(&source[done..range.end]);
    }

    fn push(&mut self, characters: impl IntoIterator<Item = char>, source: Range<usize>) {
        let start = self.text.len();
        for character in characters {
            match character {
                // Circled and dotted numerals only ever number steps.
                '\u{2460}'..='\u{249B}' | '\u{2776}'..='\u{2793}' => self.text.push('\n'),
                // Invisible characters that come along with pasted text.
                '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
                // Full-width ASCII, as Chinese punctuation is: too common to look up in the tables.
                '！'..='～' => {
                    let ascii = (u32::from(character) - u32::from('！')) as u8 + b'!';
                    self.text.push(ascii.to_ascii_lowercase().into());
                }
                _ => {
                    let plain = character.nfkc().flat_map(char::to_lowercase);
                    self.text.extend(plain.map(simplified));
                }
            }
        }
        let folded = start..self.text.len();
        if folded.len() != source.len() || self.text[start..].chars().nth(1).is_some() {
            self.edits.push(Edit { folded, source });
        }
    }
}

/// Folds the common characters, which keep their length.
fn fold_in_place(character: char) -> Option<char> {
    match character {
        _ if character.is_ascii() => Some(character.to_ascii_lowercase()),
        _ if is_han(character) => Some(simplified(character)),
        _ => None,
    }
}

/// Whether `character` is a Chinese one. Each of these has three bytes.
pub fn is_han(character: char) -> bool {
    HAN.contains(&character.into())
}

fn simplified(character: char) -> char {
    if is_han(character) {
        SIMPLIFIED[(u32::from(character) - HAN.start) as usize]
    } else {
        character
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_width_script_case_and_markup() {
        for (source, expected) in [
            ("ＷｉＦｉ（５Ｇ）", "wifi(5g)"),
            ("點擊帳號後接著登錄", "点击账号后接着登录"),
            ("<P style=\"a:b\">登<b>录</b></P>", "\n登录\n"),
            ("a&nbsp;&lt;&#x42;&gt;<br />", "a <b>\n"),
            ("登\u{200B}录<!--x-->", "登录"),
        ] {
            assert_eq!(Folded::new(source).as_str(), expected);
        }
    }

    #[test]
    fn comparisons_and_placeholders_are_not_markup() {
        for source in ["金额<100且>0", "a<b and c>d", "输入<username>", "r&d; a&b"] {
            assert_eq!(Folded::new(source).as_str(), source);
        }
    }
}
