//! Finds families of variants: copies of one case whose titles fill one slot.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Profile, TextHash,
    signature::mix,
    verdict::is_varied_copy,
    words::{Field, Word},
};
use crate::{case::Text, text::Analyzer};

const MAX_SLOT_WORDS: usize = 3;
/// Longer titles are whole cases pasted into one field.
const MAX_TITLE_WORDS: usize = 60;

#[derive(Debug, PartialEq, Eq)]
pub struct Family {
    /// What the titles have before the slot and after it.
    pub template: [String; 2],
    /// Each case's place among those given, and what it has in the slot.
    pub members: Vec<(usize, String)>,
}

/// Largest first. No case is in two.
pub fn families(texts: &[&Text], analyzer: &Analyzer) -> Vec<Family> {
    let profiles: Vec<_> = texts.par_iter().map(|text| Profile::new(text, analyzer)).collect();
    let mut by_template = HashMap::<_, Vec<usize>>::default();
    for (case, profile) in profiles.iter().enumerate() {
        for template in templates(title(profile)) {
            by_template.entry(template).or_default().push(case);
        }
    }
    let mut candidates: Vec<_> =
        by_template.into_values().filter(|cases| cases.len() > 1).collect();
    candidates.sort_unstable_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    candidates.dedup();

    let (mut is_taken, mut families) = (vec![false; texts.len()], Vec::new());
    for mut cases in candidates {
        cases.retain(|&case| !is_taken[case]);
        let Some(&first) = cases.first() else { continue };
        cases.retain(|&case| case == first || is_varied_copy(&profiles[first], &profiles[case]));
        let mut seen = HashSet::default();
        cases.retain(|&case| seen.insert(TextHash::of(texts[case])));
        if cases.len() > 1 {
            for &case in &cases {
                is_taken[case] = true;
            }
            families.push(describe(&cases, &profiles));
        }
    }
    families.sort_by_key(|family| Reverse(family.members.len()));
    families
}

fn title(profile: &Profile) -> &[Word] {
    &profile.passage(Field::Title).words
}

/// A hash of the title for each slot that leaves more of it than it takes.
fn templates(words: &[Word]) -> impl Iterator<Item = (u64, u64)> {
    let hash = |words: &[Word]| words.iter().fold(0, |hash, word| mix(hash, word.spelling));
    let widths = (0..=MAX_SLOT_WORDS)
        .filter(|width| 2 * width < words.len() && words.len() <= MAX_TITLE_WORDS);
    widths.flat_map(move |width| {
        (0..=words.len() - width)
            .map(move |start| (hash(&words[..start]), hash(&words[start + width..])))
    })
}

/// The slot is the least that covers all the differences between the titles.
fn describe(cases: &[usize], profiles: &[Profile]) -> Family {
    let (first, titles) =
        (title(&profiles[cases[0]]), cases.iter().map(|&case| title(&profiles[case])));
    let agree = |(a, b): &(&Word, &Word)| a.spelling == b.spelling;
    let before = titles.clone().map(|words| words.iter().zip(first).take_while(agree).count());
    let before = before.min().unwrap_or_default();
    let after = titles.map(|words| {
        words[before..].iter().rev().zip(first[before..].iter().rev()).take_while(agree).count()
    });
    let after = after.min().unwrap_or_default();

    let split = |case: usize| {
        let (text, words) = (profiles[case].text.title.as_str(), title(&profiles[case]));
        let slot = &words[before..words.len() - after];
        let end_of = |words: &[Word]| words.last().map(|word| word.span.end as usize);
        let end = end_of(slot).or(end_of(&words[..before])).unwrap_or_default();
        let start = slot.first().map_or(end, |word| word.span.start as usize);
        [&text[..start], &text[start..end], &text[end..]].map(str::to_owned)
    };
    let [start, _, end] = split(cases[0]);
    let value = |&case: &usize| {
        let [_, value, _] = split(case);
        (case, value)
    };
    Family { template: [start, end], members: cases.iter().map(value).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duplicates::tests::text;

    #[test]
    fn titles_that_fill_one_slot_are_a_family_without_their_copies() {
        let texts = [
            "订单列表按价格升序排列 || 打开订单列表 / 点击表头",
            "密码为6位时注册失败",
            "订单列表按价格降序排列 || 打开订单列表 / 点击表头",
            "密码为7位时注册失败",
            "密码为6位时注册失败",
            "蓝牙耳机配对",
            "密码为20位时注册失败",
            "密码为7位时注册失败",
        ]
        .map(text);
        let family = |template: [&str; 2], members: &[(usize, &str)]| Family {
            template: template.map(String::from),
            members: members.iter().map(|&(case, value)| (case, value.into())).collect(),
        };
        assert_eq!(
            families(&texts.each_ref(), &Analyzer::default()),
            [
                family(["密码为", "位时注册失败"], &[(1, "6"), (3, "7"), (6, "20")]),
                family(["订单列表按价格", "排列"], &[(0, "升序"), (2, "降序")]),
            ]
        );
    }
}
