//! What holds for every algorithm, and the helpers that their own tests share.

use chrono::{DateTime, TimeDelta};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::*;
use crate::{
    case::{CaseNumber, Text, Time},
    evaluation::Agreement,
    seeded,
};

pub(super) fn index_for(algorithm: Algorithm) -> Index {
    Index::new(Settings { algorithm, ..Settings::default() })
}

fn at(seconds: i64) -> Time {
    DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds)
}

pub(crate) fn titled(title: &str) -> Text {
    Text { title: title.into(), ..Text::default() }
}

fn arrival(number: usize, text: &Text, seconds: i64) -> Arrival<'_> {
    Arrival {
        number: CaseNumber(number as u32),
        text,
        created_at: at(seconds),
        uploaded_at: at(seconds),
    }
}

/// One upload of new cases, `seconds` after the epoch.
pub(super) fn post(index: &mut Index, seconds: i64, titles: &[impl AsRef<str>]) -> Vec<Placement> {
    let texts: Vec<_> = titles.iter().map(|title| titled(title.as_ref())).collect();
    let upload = (index.cases()..).zip(&texts).map(|(number, text)| arrival(number, text, seconds));
    index.place(&upload.collect::<Vec<_>>())
}

/// Topic after topic. Each title has `own` of its topic's twelve words and five that any case may have.
pub(crate) fn library(
    topics: std::ops::Range<usize>,
    each: usize,
    own: usize,
) -> Vec<(usize, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let topics = topics.flat_map(|topic| std::iter::repeat_n(topic, each));
    let cases = topics.map(|topic| {
        let words = (0..own + 5).map(|word| {
            if word < own {
                format!("t{topic}w{}", random.random_range(0..12))
            } else {
                format!("any{}", random.random_range(0..60))
            }
        });
        (topic, words.collect::<Vec<_>>().join(" "))
    });
    cases.collect()
}

fn quality(index: &mut Index, cases: &[(usize, String)], upload_size: usize) -> f64 {
    let (topics, titles): (Vec<_>, Vec<_>) = cases.iter().cloned().unzip();
    let placed = titles.chunks(upload_size).flat_map(|upload| post(index, 0, upload));
    let clusters: Vec<_> = placed.map(|placement| placement.cluster).collect();
    Agreement::between(&topics, &clusters).b_cubed.f1
}

#[test]
fn plain_topics_are_found_in_any_size_of_upload() {
    for algorithm in [Algorithm::TimeGraph, Algorithm::SinglePass] {
        for upload_size in [1, 20, 240] {
            let settings = Settings { algorithm, threshold: Some(0.25), ..Settings::default() };
            let found = quality(&mut Index::new(settings), &library(0..8, 30, 12), upload_size);
            assert!(found > 0.9, "{algorithm:?} in uploads of {upload_size}: {found}");
        }
    }
}

#[test]
fn k_means_makes_k_clusters_and_no_more() {
    let mut index =
        Index::new(Settings { algorithm: Algorithm::KMeans, k: Some(4), ..Settings::default() });
    assert!(quality(&mut index, &library(0..4, 30, 12), 120) > 0.8);
    post(&mut index, 0, &["nothing in common"]);
    assert_eq!(index.clusters(), 4);
}

#[test]
fn order_helps_where_text_is_weak() {
    let mut cases = library(0..16, 30, 2);
    let ordered = quality(&mut index_for(Algorithm::TimeGraph), &cases, 480);
    cases.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    let shuffled = quality(&mut index_for(Algorithm::TimeGraph), &cases, 480);
    assert!(ordered > 0.9 && ordered > shuffled + 0.2, "{ordered} against {shuffled}");
}

#[test]
fn interleaved_authors_are_not_taken_for_one_topic() {
    let cases = library(0..8, 60, 8);
    let mut bursts: Vec<_> = cases.chunks(3).collect();
    bursts.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    assert!(quality(&mut index_for(Algorithm::TimeGraph), &bursts.concat(), 480) > 0.95);
}

#[test]
fn a_later_upload_extends_old_topics_and_founds_new_ones() {
    let mut index = index_for(Algorithm::TimeGraph);
    quality(&mut index, &library(0..4, 40, 8), 160);
    assert!(quality(&mut index, &library(2..6, 30, 9), 120) > 0.95);
    assert_eq!(index.clusters(), 6);
}

#[test]
fn copies_share_a_cluster_whatever_came_between() {
    let mut index = index_for(Algorithm::TimeGraph);
    let copies = post(&mut index, 0, &["恢复数据库"; 500]);
    quality(&mut index, &library(0..4, 20, 8), 80);
    let late = post(&mut index, 0, &["<p>恢復數據庫</p>"]);
    assert!(copies.iter().all(|copy| copy.cluster == late[0].cluster));
}

#[test]
fn a_lone_case_keeps_its_cluster_through_a_small_edit_only() {
    let mut index = index_for(Algorithm::TimeGraph);
    let first = post(&mut index, 0, &["相机 冷启动 时间"])[0].cluster;
    let mut edit = |title| index.place(&[arrival(0, &titled(title), 0)])[0].cluster;
    assert_eq!(edit("相机 冷启动 时间 统计"), first);
    assert_ne!(edit("蓝牙耳机配对"), first);
}

#[test]
fn a_cluster_is_named_after_its_own_words_as_written() {
    let mut index = index_for(Algorithm::TimeGraph);
    let titles = ["查看WiFi下载速率", "查看WiFi上传速率", "查看相册", "查看壁纸", "查看头像"];
    let cluster = post(&mut index, 0, &titles)[0].cluster;
    assert_eq!(index.describe(cluster).name, "查看 WiFi 速率");
    let strongest = &index.shared_words(CaseNumber(0))[0];
    assert_eq!((strongest.word.as_str(), strongest.cases), ("查看", 4));
}

#[derive(Clone, Debug)]
enum Step {
    /// New cases, or edits where the number is taken: a number, a title and a creation day.
    Upload(Vec<(usize, String, i64)>),
    Delete(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let case = || (0..150_usize, "(a[0-5] ){0,3}(b[0-9]{2} |打开|设置|相机){0,4}", 0..4_i64);
    prop_oneof![
        6 => prop::collection::vec(case(), 1..3).prop_map(Step::Upload),
        1 => prop::collection::vec(case(), 60..90).prop_map(Step::Upload),
        2 => (0..150_usize).prop_map(Step::Delete),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_rebuilt_index_places_cases_exactly_as_the_live_one(
        algorithm in prop::sample::select(&Algorithm::ALL),
        steps in prop::collection::vec(step(), 1..30),
    ) {
        let mut live = index_for(algorithm);
        let mut rows = std::collections::BTreeMap::<usize, (Text, i64, Placement)>::new();
        for step in steps {
            let mut rebuilt = index_for(algorithm);
            let stored: Vec<_> = rows.iter().map(|(&number, (text, time, _))| arrival(number, text, *time)).collect();
            rebuilt.restore(&stored, rows.values().map(|row| row.2));
            rebuilt.set_next_cluster(live.next_cluster());
            match step {
                Step::Delete(number) => {
                    live.remove(CaseNumber(number as u32));
                    rows.remove(&number);
                }
                Step::Upload(cases) => {
                    let cases = cases.into_iter().map(|(number, title, day)| (number, (titled(&title), day * 86_400)));
                    let cases: std::collections::BTreeMap<_, _> = cases.collect();
                    let upload: Vec<_> = cases.iter().map(|(&number, (text, time))| arrival(number, text, *time)).collect();
                    let placed = live.place(&upload);
                    prop_assert_eq!(&rebuilt.place(&upload), &placed);
                    rows.extend(cases.into_iter().zip(placed).map(|((number, (text, time)), placed)| (number, (text, time, placed))));
                }
            }
            prop_assert!(rows.iter().all(|(&number, row)| live.placement(CaseNumber(number as u32)) == Some(row.2)));
        }
    }
}
