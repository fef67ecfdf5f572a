//! From a case's text to words: folding, segmenting, tagging and weighing.
//!
//! Width, script, letter case, editor HTML and step numbers are folded away, but every token keeps
//! its span in the text as it was written.

mod bags;
mod fold;
mod lexicon;
mod likeness;
mod nouns;
mod sieve;
mod tokens;

pub use bags::{Bag, Bags, Feature, Term, TermKey, character_pairs, term_key};
pub use fold::{Folded, is_han, plain};
pub use lexicon::{entries, warm_up};
pub use likeness::likeness;
pub use nouns::{PartOfSpeech, part_of_speech, tag};
pub use sieve::{Probe, Sieve};
pub use tokens::{Analyzer, Token, TokenKind, unsegmented};
