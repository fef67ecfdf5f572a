//! T_Single-Pass, after Li Jingwei. Step 1, tagging, and the α of step 2 are in `text`.

use chrono::TimeDelta;

use super::{Basis, ClusterId, Index, Placement, accumulator::Accumulator};
use crate::{case::CaseNumber, text::Feature};

/// The paper's best.
const THRESHOLD: f32 = 0.5;
const NOUNS_KEPT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Noun {
    term: u32,
    /// Its share of the weight of all the case's nouns.
    weight: f32,
}

/// Step 5: join the best cluster above the threshold, trying the three nouns in turn, or found one.
pub(super) fn place(index: &mut Index, waiting: &[CaseNumber], _: &mut Accumulator) {
    let threshold = index.settings.threshold_or(THRESHOLD);
    for &number in waiting {
        let mut nouns = top_nouns(index, number).into_iter();
        let choice = nouns
            .find_map(|noun| best_for(index, number, noun).filter(|best| best.score > threshold));
        index.join_or_found(number, choice);
    }
}

fn best_for(index: &Index, number: CaseNumber, noun: Noun) -> Option<Placement> {
    // Reversed, so that the oldest wins among equals.
    let candidates = index.centroids.with_term(noun.term).iter().rev().filter_map(|posting| {
        let time_factor = time_factor(index, number, posting.cluster);
        Some(Placement {
            cluster: posting.cluster,
            basis: Basis::Nearest,
            score: time_factor * similarity(noun, centre(index, posting.cluster)?),
            time_factor,
        })
    });
    candidates.max_by(|a, b| a.score.total_cmp(&b.score))
}

/// Step 2: weigh each noun by `α · tf · ln(N/m + 0.01)` and keep the top three.
fn top_nouns(index: &Index, number: CaseNumber) -> Vec<Noun> {
    let weigh = |feature: &Feature| {
        let rarity = index.words.cases() as f32 / index.words.cases_with(feature.term) as f32;
        (f32::from(feature.weight) * (rarity + 0.01).ln(), *feature)
    };
    let mut nouns: Vec<_> = index.entry(number).bag.iter().map(weigh).collect();
    let total: f32 = nouns.iter().map(|(weight, _)| weight).sum();
    nouns.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.position.cmp(&b.1.position)));
    let top = nouns.into_iter().take(NOUNS_KEPT);
    top.map(|(weight, noun)| Noun { term: noun.term, weight: weight / total }).collect()
}

/// Step 3: a cluster's centre is its first case's top noun.
fn centre(index: &Index, cluster: ClusterId) -> Option<Noun> {
    let &(_, first) = index.members(cluster).first()?;
    top_nouns(index, first).first().copied()
}

/// Step 3: one less the Manhattan distance, as a share of the farthest that the two could be apart.
fn similarity(a: Noun, b: Noun) -> f32 {
    let farthest = a.weight + b.weight;
    let distance = if a.term == b.term { (a.weight - b.weight).abs() } else { farthest };
    1.0 - distance / farthest
}

/// Step 4: `1 − j/m`, for `j` cases added since the cluster's newest, if that is in the window.
fn time_factor(index: &Index, number: CaseNumber, cluster: ClusterId) -> f32 {
    let window = TimeDelta::seconds(index.settings.window_seconds.into());
    let in_window =
        |newest| index.entry(number).uploaded_at - index.entry(newest).uploaded_at <= window;
    let since = match index.members(cluster).last() {
        Some(&(_, newest)) if in_window(newest) => number.0.saturating_sub(newest.0 + 1),
        _ => 0,
    };
    (1.0 - since as f32 / index.words.cases() as f32).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::{
        Algorithm,
        tests::{index_for, post},
    };

    fn index_of(titles: &[&str]) -> Index {
        let mut index = index_for(Algorithm::TSinglePass);
        post(&mut index, 0, titles);
        index
    }

    fn spellings(index: &Index, nouns: impl IntoIterator<Item = Noun>) -> Vec<&str> {
        let spell = |noun: Noun| index.words.term(noun.term).spelling.as_deref().unwrap();
        nouns.into_iter().map(spell).collect()
    }

    #[test]
    fn step_1_only_nouns_count_once_tags_are_repaired() {
        let index = index_of(&["进入设置,设置页面"]);
        assert_eq!(spellings(&index, top_nouns(&index, CaseNumber(0))), ["设置", "页面"]);
        let index = index_of(&["设置页面"]);
        assert_eq!(spellings(&index, top_nouns(&index, CaseNumber(0))), ["页面"]);
    }

    #[test]
    fn step_2_keeps_the_three_nouns_that_are_rarest_and_earliest() {
        let index = index_of(&["时间 相机 相册 蓝牙 壁纸 头像", "时间"]);
        let nouns = top_nouns(&index, CaseNumber(0));
        assert_eq!(spellings(&index, nouns.clone()), ["相机", "相册", "蓝牙"]);
        let expected = 0.5 * 2.01_f32.ln() / (0.5 * 1.01_f32.ln() + 1.5 * 2.01_f32.ln());
        assert!((nouns[0].weight - expected).abs() < 1e-3);
    }

    #[test]
    fn step_3_compares_with_the_first_cases_top_noun() {
        let index = index_of(&["相机 相册", "蓝牙", "相机 相册 相机"]);
        assert_eq!(spellings(&index, centre(&index, ClusterId(1))), ["相机"]);
        let noun = |term, weight| Noun { term, weight };
        assert!((similarity(noun(1, 0.6), noun(1, 0.2)) - 0.5).abs() < 1e-6);
        assert!(similarity(noun(1, 0.6), noun(2, 0.6)).abs() < 1e-6);
    }

    #[test]
    fn step_4_counts_the_cases_since_but_only_within_the_window() {
        let factor_after = |seconds| {
            let mut index = index_of(&["相机", "蓝牙"]);
            post(&mut index, seconds, &["相机"])[0].time_factor
        };
        assert!((factor_after(600) - (1.0 - 1.0 / 3.0)).abs() < 1e-6);
        assert!((factor_after(601) - 1.0).abs() < 1e-6);
    }

    #[test]
    fn step_5_tries_each_noun_and_founds_below_the_threshold() {
        let mut index = index_of(&["相机 时间", "蓝牙 时间", "壁纸 时间"]);
        let by_second_noun = post(&mut index, 1000, &["头像 相机 相机"])[0];
        assert_eq!((by_second_noun.cluster, by_second_noun.basis), (ClusterId(1), Basis::Nearest));

        // Two of four cases came since, which halves the score to the threshold itself.
        let mut index = index_of(&["相机", "蓝牙", "壁纸"]);
        assert_eq!(post(&mut index, 0, &["相机"])[0].basis, Basis::Founded);
    }
}
