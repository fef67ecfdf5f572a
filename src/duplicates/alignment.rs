//! Lines two rows of words up, in time that is linear in their length.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use super::words::Word;

/// A diff is quadratic at worst, so it sees this many words of each side at a time. An insertion
/// that is longer makes what follows it count as changed too.
const WINDOW: usize = 512;

/// Runs of words that stand in each other's place. One may be empty, and neither leaves its line.
pub(super) type Change<'a> = (&'a [Word], &'a [Word]);

pub(super) fn changes<'a>(mut a: &'a [Word], mut b: &'a [Word]) -> Vec<Change<'a>> {
    // A diff breaks ties by side, so the sides are put in a fixed order.
    if spellings(a).gt(spellings(b)) {
        return changes(b, a).into_iter().map(|(in_b, in_a)| (in_a, in_b)).collect();
    }
    let mut changes = Vec::new();
    while !a.is_empty() || !b.is_empty() {
        let mut done = (a.len().min(WINDOW), b.len().min(WINDOW));
        let mut hunks = diff(&a[..done.0], &b[..done.1]);
        if a.len().max(b.len()) > WINDOW {
            // The window's edge may have caused the last hunk, so the next window starts with it.
            let is_late =
                |hunk: &mut Hunk| (hunk.before.start + hunk.after.start) as usize >= WINDOW;
            if let Some(hunk) = hunks.pop_if(is_late) {
                done = (hunk.before.start as usize, hunk.after.start as usize);
            }
        }
        for hunk in hunks {
            let (mut in_a, mut in_b) = (lines(a, hunk.before), lines(b, hunk.after));
            changes.extend(std::iter::from_fn(|| match (in_a.next(), in_b.next()) {
                (None, None) => None,
                (in_a, in_b) => Some((in_a.unwrap_or_default(), in_b.unwrap_or_default())),
            }));
        }
        (a, b) = (&a[done.0..], &b[done.1..]);
    }
    changes
}

fn diff(a: &[Word], b: &[Word]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(spellings(a));
    input.update_after(spellings(b));
    Diff::compute(Algorithm::Myers, &input).hunks().collect()
}

fn spellings(words: &[Word]) -> impl Iterator<Item = u64> {
    words.iter().map(|word| word.spelling)
}

fn lines(words: &[Word], range: Range<u32>) -> impl Iterator<Item = &[Word]> {
    words[range.start as usize..range.end as usize].chunk_by(|one, next| one.line == next.line)
}
