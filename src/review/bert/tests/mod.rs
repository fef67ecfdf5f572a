mod gradients;

use std::{ops::ControlFlow, sync::Mutex};

use super::{frozen::Frozen, *};
use crate::review::{Example, Objective};

const QUICK: Settings =
    Settings { epochs: 1, layers: 1, learning_rate: 1e-2, batch: 4, max_tokens: 16 };

fn tiny() -> Pretrained {
    tiny_with(|config| config).unwrap()
}

fn tiny_with(edit_config: impl Fn(String) -> String) -> Result<Pretrained, Error> {
    let folder = tempfile::tempdir()?;
    write_tiny(folder.path());
    let config = folder.path().join(FILES[0]);
    fs_err::write(&config, edit_config(fs_err::read_to_string(&config)?))?;
    Pretrained::load(folder.path())
}

/// One label for saying "bad" and one for saying "why".
fn examples(subjects: &[&str]) -> Vec<Example> {
    let remarks = ["is good", "is bad", "why good", "why bad"];
    (subjects.iter().flat_map(|subject| remarks.map(|remark| format!("{subject} {remark}"))))
        .map(|text| Example { targets: vec![text.contains("bad"), text.contains("why")], text })
        .collect()
}

fn tune(base: &Pretrained, settings: Settings, seed: u64) -> Result<Tuned, Error> {
    let examples = examples(&["this", "code", "name", "this code"]);
    train(base, &examples, settings, Objective::default(), seed, &|_| ControlFlow::Continue(()))
}

fn assert_close(left: &[f32], right: &[f32]) {
    assert_eq!(left.len(), right.len());
    assert!(left.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-5), "{left:?} {right:?}");
}

#[test]
fn it_learns_a_toy_task_and_names_the_word_behind_it() -> Result<(), Error> {
    let base = tiny();
    let tuned = tune(&base, Settings { epochs: 12, batch: 8, ..QUICK }, 1)?;
    for unseen in examples(&["this name"]) {
        let logits = &tuned.read(&base, &[&unseen.text])?[0].logits;
        let labels: Vec<_> = logits.iter().map(|&logit| logit >= 0.0).collect();
        assert_eq!(labels, unseen.targets, "{}: {logits:?}", unseen.text);
    }
    let shares = &tuned.read(&base, &["code is bad"])?[0].shares;
    let [code, is, bad] = [0, 1, 2].map(|word| shares[2 * word]);
    assert!(bad > code.max(is), "{shares:?}");
    Ok(())
}

#[test]
fn padding_changes_nothing() -> Result<(), Error> {
    let base = tiny();
    let tuned = tune(&base, QUICK, 1)?;
    let texts = ["please fix this bad code name", "", "why bad"];
    for (text, together) in texts.iter().zip(tuned.read(&base, &texts)?) {
        let alone = &tuned.read(&base, &[text])?[0];
        assert_close(&alone.logits, &together.logits);
        assert_close(&alone.shares, &together.shares);
    }
    Ok(())
}

#[test]
fn words_are_whole_and_end_at_the_token_limit() -> Result<(), Error> {
    let base = tiny();
    let text = format!("Fix typos 为什么?{}", " bad".repeat(1000));
    let reading = &tune(&base, QUICK, 1)?.read(&base, &[&text])?[0];
    let words: Vec<_> = reading.words.iter().map(|word| &text[word.clone()]).collect();
    assert_eq!(words, ["Fix", "typos", "为", "什", "么", "?", "bad", "bad", "bad", "bad"]);
    assert_eq!(reading.shares.len(), 2 * words.len());
    Ok(())
}

#[test]
fn a_full_cache_changes_nothing() -> Result<(), Error> {
    let base = tiny();
    let texts = [base.tokenizer.split("why", 16)?, base.tokenizer.split("this is bad", 16)?];
    let hidden = |room| {
        let mut frozen = Frozen::new(&base, 1, &texts, room);
        frozen.keep(&[0])?;
        frozen.keep(&[1])?;
        frozen.batch(&[1, 0])?.hidden.flatten_all()?.to_vec1()
    };
    assert_close(&hidden(100)?, &hidden(usize::MAX)?);
    Ok(())
}

#[test]
fn the_seed_decides_the_model() -> Result<(), Error> {
    let base = tiny();
    let bytes = |seed| tune(&base, QUICK, seed)?.to_bytes();
    let first = bytes(1)?;
    assert_eq!(first, bytes(1)?);
    assert_ne!(first, bytes(2)?);
    Ok(())
}

#[test]
fn a_stored_model_reads_the_same_but_only_on_its_base() -> Result<(), Error> {
    let base = tiny();
    let tuned = tune(&base, QUICK, 1)?;
    let bytes = tuned.to_bytes()?;
    let restored = Tuned::from_bytes(&bytes)?;
    assert_eq!(restored.read(&tiny(), &["why bad"])?, tuned.read(&base, &["why bad"])?);

    let other = tiny_with(|config| config.replace("1e-12", "1e-5"))?;
    assert!(matches!(restored.read(&other, &["why"]), Err(Error::OtherBase)));
    assert!(matches!(Tuned::from_bytes(&bytes[..bytes.len() - 1]), Err(Error::Damaged(_))));
    Ok(())
}

#[test]
fn progress_rises_to_one_unless_it_stops_training() {
    let (base, examples) = (tiny(), examples(&["this", "code"]));
    let run = |stop_at: f32| {
        let seen = Mutex::new(Vec::new());
        let outcome = train(&base, &examples, QUICK, Objective::default(), 1, &|share| {
            seen.lock().unwrap().push(share);
            if share < stop_at { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (outcome, seen.into_inner().unwrap())
    };
    let (outcome, whole) = run(f32::INFINITY);
    assert!(outcome.is_ok() && whole.is_sorted());
    assert_eq!(whole.last(), Some(&1.0));

    let (outcome, part) = run(0.3);
    assert!(matches!(outcome, Err(Error::Stopped)));
    assert!(part.len() < whole.len());
}

#[test]
fn bad_settings_are_refused_by_name() {
    let base = tiny();
    for (name, settings) in [
        ("epochs", Settings { epochs: 0, ..QUICK }),
        ("layers", Settings { layers: 3, ..QUICK }),
        ("learning_rate", Settings { learning_rate: f64::NAN, ..QUICK }),
        ("batch", Settings { batch: 0, ..QUICK }),
        ("max_tokens", Settings { max_tokens: 257, ..QUICK }),
    ] {
        let error = tune(&base, settings, 1).unwrap_err();
        assert!(matches!(&error, Error::Setting(reason) if reason.contains(name)), "{error}");
    }
}

#[test]
fn missing_or_ragged_examples_are_refused() {
    let mut ragged = examples(&["this"]);
    ragged[2].targets.pop();
    for examples in [Vec::new(), ragged] {
        let proceed = |_| ControlFlow::Continue(());
        let outcome = train(&tiny(), &examples, QUICK, Objective::default(), 1, &proceed);
        assert!(matches!(outcome, Err(Error::Examples)));
    }
}

#[test]
fn another_architecture_is_refused() {
    let error = tiny_with(|config| config.replace("bert", "roberta")).unwrap_err();
    assert!(error.to_string().contains("`model_type` must be `bert`"), "{error}");
}
