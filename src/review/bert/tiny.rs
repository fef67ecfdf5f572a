//! A BERT small enough for tests, with random weights.

use std::{collections::BTreeMap, path::Path};

use candle_core::{Device, Tensor};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use super::{FILES, Weights};

const HIDDEN: usize = 8;
const INTERMEDIATE: usize = 16;
const LAYERS: usize = 2;
const POSITIONS: usize = 256;
const WORDS: &str = "[UNK] [CLS] [SEP] ? why bad good this code name is please fix 为 什 么 好 差";

/// Writes the three files of a model that spells unknown lower-case words letter by letter.
pub(crate) fn write_tiny(folder: &Path) {
    let letters = ('a'..='z').flat_map(|letter| [letter.to_string(), format!("##{letter}")]);
    let vocabulary: BTreeMap<_, _> =
        WORDS.split(' ').map(String::from).chain(letters).zip(0..).collect();
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12,
        "hidden_size": HIDDEN, "intermediate_size": INTERMEDIATE,
        "num_hidden_layers": LAYERS, "num_attention_heads": 2,
        "max_position_embeddings": POSITIONS, "vocab_size": vocabulary.len(), "type_vocab_size": 2,
    });
    let [config_file, tokenizer_file, weights_file] = FILES.map(|file| folder.join(file));
    fs_err::write(config_file, config.to_string()).unwrap();
    fs_err::write(tokenizer_file, tokenizer(&vocabulary).to_string()).unwrap();
    candle_core::safetensors::save(&weights(vocabulary.len()), weights_file).unwrap();
}

pub fn noise(shape: &[usize], random: &mut Xoshiro256PlusPlus) -> Tensor {
    let values = (0..shape.iter().product()).map(|_| random.random_range(-0.5f32..0.5)).collect();
    Tensor::from_vec(values, shape, &Device::Cpu).unwrap()
}

fn tokenizer(vocabulary: &BTreeMap<String, u32>) -> Value {
    json!({
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true, "handle_chinese_chars": true, "lowercase": true,
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2] },
        "model": {
            "type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]",
            "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
        },
    })
}

/// Named as in Google's own checkpoints.
fn weights(vocabulary: usize) -> Weights {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights = Weights::new();
    let mut add = |name: String, shape: &[usize], (spread, mean)| {
        let weight = noise(shape, &mut random).affine(spread, mean).unwrap();
        weights.insert(format!("bert.{name}"), weight);
    };
    let mut norms = vec!["embeddings".to_owned()];
    for (table, rows, spread) in
        [("word", vocabulary, 2.0), ("position", POSITIONS, 0.2), ("token_type", 2, 0.2)]
    {
        add(format!("embeddings.{table}_embeddings.weight"), &[rows, HIDDEN], (spread, 0.0));
    }
    for layer in (0..LAYERS).map(|number| format!("encoder.layer.{number}")) {
        for (dense, outputs, inputs) in [
            ("attention.self.query", HIDDEN, HIDDEN),
            ("attention.self.key", HIDDEN, HIDDEN),
            ("attention.self.value", HIDDEN, HIDDEN),
            ("attention.output.dense", HIDDEN, HIDDEN),
            ("intermediate.dense", INTERMEDIATE, HIDDEN),
            ("output.dense", HIDDEN, INTERMEDIATE),
        ] {
            add(format!("{layer}.{dense}.weight"), &[outputs, inputs], (1.0, 0.0));
            add(format!("{layer}.{dense}.bias"), &[outputs], (0.2, 0.0));
        }
        norms.extend([format!("{layer}.attention.output"), format!("{layer}.output")]);
    }
    for norm in norms {
        add(format!("{norm}.LayerNorm.gamma"), &[HIDDEN], (0.2, 1.0));
        add(format!("{norm}.LayerNorm.beta"), &[HIDDEN], (0.2, 0.0));
    }
    weights
}
