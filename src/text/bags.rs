//! Turns cases into bags of weighted terms. A bag depends on its own case alone.

use std::{ops::Range, sync::LazyLock};

use foldhash::{HashMap, HashMapExt};
use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

use super::{Analyzer, Folded, PartOfSpeech, Token, TokenKind, fold::is_han, tag};
use crate::case::Text;

/// The title's share of a bag; the rest goes to the body, however much longer that is.
const TITLE_SHARE: f32 = 0.38;
/// Preconditions are mostly shared set-up.
const PRECONDITION_WEIGHT: f32 = 0.5;
/// The paper's α: what a noun counts in the first, second and last third of a text.
const WEIGHT_BY_THIRD: [f32; 3] = [0.5, 0.3, 0.2];
/// A case says what it is about long before this many different terms.
const MAX_TERMS: usize = 512;
/// Room for one case, so that a single post never grows a table.
const USUAL_TERMS: usize = 100;
const MAX_SPELLING_BYTES: usize = 48;
/// A bag's length in fixed point. Sums of whole numbers do not depend on their order.
const UNIT: f32 = 4096.0;

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));

/// A term's identity in every project and process.
pub type TermKey = u64;

/// The key of a folded word. The forms of an English word share one.
pub fn term_key(word: &str) -> TermKey {
    let is_english =
        word.len() <= MAX_SPELLING_BYTES && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let stem = if is_english { STEMMER.stem(word) } else { word.into() };
    xxh3_64(stem.as_bytes())
}

/// Each two neighbouring characters, if `word` is a Chinese one of three or more.
pub fn character_pairs(word: &str) -> Option<impl Iterator<Item = &str>> {
    const HAN_BYTES: usize = 3;
    (word.len() > 2 * HAN_BYTES && word.chars().all(is_han)).then(|| {
        let starts = (0..word.len() - HAN_BYTES).step_by(HAN_BYTES);
        starts.map(|start| &word[start..start + 2 * HAN_BYTES])
    })
}

#[derive(Debug)]
pub struct Term {
    pub key: TermKey,
    /// As first written. Numbers and pieces of longer words have none, and are never shown.
    pub spelling: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// An index into the list of terms that the bag came with.
    pub term: u32,
    pub weight: u16,
    /// How many of the case's terms first occur before this one.
    pub position: u16,
}

/// A case's features, ordered by their terms' keys.
pub type Bag = Box<[Feature]>;

#[derive(Debug, Default)]
pub struct Bags {
    pub terms: Vec<Term>,
    pub bags: Vec<Bag>,
}

impl Bags {
    /// Every word and number once, with the parts of long words so that 分区表 meets 分区.
    pub fn of_words<'a>(analyzer: &Analyzer, texts: impl Iterator<Item = &'a Text>) -> Self {
        let mut builder = Builder::new();
        let mut lines = Lines::new();
        for text in texts {
            for (index, line) in text.parts().enumerate().filter(|(_, line)| !line.is_empty()) {
                for &term in lines.terms_of(line, analyzer, &mut builder) {
                    let Some(tally) = builder.tally(term) else { break };
                    match index {
                        0 => tally.title = 1.0,
                        1 => tally.body = PRECONDITION_WEIGHT,
                        _ => tally.body = 1.0,
                    }
                }
            }
            builder.finish_bag();
        }
        builder.done
    }

    /// The paper's features: the nouns of the title and steps, each weighing `α · tf`.
    pub fn of_nouns<'a>(analyzer: &Analyzer, texts: impl Iterator<Item = &'a Text>) -> Self {
        let mut builder = Builder::new();
        for text in texts {
            let (mut nouns, mut length) = (Vec::new(), 0);
            for line in std::iter::once(&text.title).chain(&text.steps) {
                let folded = Folded::new(line);
                let tokens = analyzer.tokens(&folded);
                for (token, tag) in tokens.iter().zip(tag(&tokens)) {
                    if tag == PartOfSpeech::Noun {
                        nouns.push((builder.terms_of(token, line)[0], length));
                    }
                    if token.kind != TokenKind::Symbol {
                        length += token.folded.chars().count();
                    }
                }
            }
            for (noun, start) in nouns {
                if let Some(tally) = builder.tally(noun) {
                    tally.body += WEIGHT_BY_THIRD[3 * start / length];
                }
            }
            builder.finish_bag();
        }
        builder.done
    }
}

/// Steps repeat from case to case, and phrases from line to line, so each is segmented only once.
struct Lines<'a> {
    terms: Vec<u32>,
    of_line: HashMap<&'a str, Range<usize>>,
    of_run: HashMap<Box<str>, Range<usize>>,
}

impl<'a> Lines<'a> {
    fn new() -> Self {
        let terms = Vec::with_capacity(2 * USUAL_TERMS);
        Self { terms, of_line: HashMap::new(), of_run: HashMap::new() }
    }

    fn terms_of(&mut self, line: &'a str, analyzer: &Analyzer, builder: &mut Builder) -> &[u32] {
        let Self { terms, of_line, of_run } = self;
        let range = of_line.entry(line).or_insert_with(|| {
            let line_start = terms.len();
            analyzer.pieces(&Folded::new(line), |piece| {
                let (run, start) = (piece.chinese(), terms.len());
                if let Some(known) = run.and_then(|run| of_run.get(run)) {
                    return terms.extend_from_within(known.clone());
                }
                analyzer.cut(piece, |token| terms.extend(builder.terms_of(&token, line)));
                of_run.extend(run.map(|run| (run.into(), start..terms.len())));
            });
            line_start..terms.len()
        });
        &terms[range.clone()]
    }
}

struct Builder {
    done: Bags,
    term_with_key: HashMap<TermKey, u32>,
    terms_of_word: HashMap<Box<str>, Range<usize>>,
    word_terms: Vec<u32>,
    /// The bag being filled, in order of first occurrence.
    tallies: Vec<Tally>,
    /// For each term, where it stands in `tallies` if it is there.
    tally_of_term: Vec<u16>,
}

struct Tally {
    term: u32,
    title: f32,
    body: f32,
}

impl Builder {
    fn new() -> Self {
        Self {
            done: Bags { terms: Vec::with_capacity(USUAL_TERMS), bags: Vec::new() },
            term_with_key: HashMap::with_capacity(USUAL_TERMS),
            terms_of_word: HashMap::with_capacity(USUAL_TERMS),
            word_terms: Vec::with_capacity(USUAL_TERMS),
            tallies: Vec::with_capacity(USUAL_TERMS),
            tally_of_term: Vec::with_capacity(USUAL_TERMS),
        }
    }

    /// The token's own term, and then those of its pieces.
    fn terms_of(&mut self, token: &Token, source: &str) -> &[u32] {
        // Small whole numbers mostly count steps, in more styles than any rule could list.
        let is_count = token.kind == TokenKind::Number && token.folded.len() <= 2;
        if is_count || matches!(token.kind, TokenKind::StopWord | TokenKind::Symbol) {
            return &[];
        }
        if let Some(known) = self.terms_of_word.get(token.folded) {
            return &self.word_terms[known.clone()];
        }
        let (word, start) = (token.folded, self.word_terms.len());
        let written = &source[token.span.clone()];
        let spelling = if written.contains(['<', '&']) { word } else { written };
        let is_shown = token.kind != TokenKind::Number && spelling.len() <= MAX_SPELLING_BYTES;
        self.push_term(word, is_shown.then_some(spelling));
        if let Some(pairs) = character_pairs(word) {
            for pair in pairs {
                self.push_term(pair, None);
            }
        } else if word.contains('_') {
            for part in word.split('_').filter(|part| part.len() > 1) {
                self.push_term(part, None);
            }
        }
        self.terms_of_word.insert(word.into(), start..self.word_terms.len());
        &self.word_terms[start..]
    }

    fn push_term(&mut self, word: &str, spelling: Option<&str>) {
        let key = term_key(word);
        let term = *self.term_with_key.entry(key).or_insert_with(|| {
            self.done.terms.push(Term { key, spelling: None });
            self.tally_of_term.push(0);
            self.done.terms.len() as u32 - 1
        });
        let known = &mut self.done.terms[term as usize].spelling;
        *known = known.take().or_else(|| spelling.map(Box::from));
        self.word_terms.push(term);
    }

    /// The term's tally in the bag being filled, unless the bag is full.
    fn tally(&mut self, term: u32) -> Option<&mut Tally> {
        let at = &mut self.tally_of_term[term as usize];
        if self.tallies.get(usize::from(*at)).is_none_or(|tally| tally.term != term) {
            if self.tallies.len() == MAX_TERMS {
                return None;
            }
            *at = self.tallies.len() as u16;
            self.tallies.push(Tally { term, title: 0.0, body: 0.0 });
        }
        self.tallies.get_mut(usize::from(*at))
    }

    fn finish_bag(&mut self) {
        let length = |weight: &dyn Fn(&Tally) -> f32| {
            let squares = self.tallies.iter().map(|tally| weight(tally).powi(2));
            squares.sum::<f32>().sqrt().max(f32::EPSILON)
        };
        let title_scale = TITLE_SHARE / length(&|tally| tally.title);
        let body_scale = (1.0 - TITLE_SHARE) / length(&|tally| tally.body);
        let weight = |tally: &Tally| tally.title * title_scale + tally.body * body_scale;
        let scale = UNIT / length(&weight);
        let features = self.tallies.iter().zip(0..).map(|(tally, position)| Feature {
            term: tally.term,
            weight: (weight(tally) * scale).max(1.0) as u16,
            position,
        });
        let mut bag: Bag = features.collect();
        bag.sort_unstable_by_key(|feature| self.done.terms[feature.term as usize].key);
        self.done.bags.push(bag);
        self.tallies.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(title: &str, steps: &[&str]) -> Text {
        let steps = steps.iter().map(|&step| step.to_owned()).collect();
        Text { title: title.into(), steps, ..Text::default() }
    }

    #[test]
    fn width_script_case_markup_and_step_numbers_make_no_difference() {
        let texts = [
            text("连接WiFi失败", &["打开设置", "Connect the devices"]),
            text(
                "<p>連接<b>ＷＩＦＩ</b>失敗</p>",
                &["１、打開設置。", "2 connecting&nbsp;3.device"],
            ),
        ];
        for read in [Bags::of_words, Bags::of_nouns] {
            let bags = read(&Analyzer::default(), texts.iter()).bags;
            assert!(bags[0].len() >= 4);
            assert!(bags[0].iter().map(|f| f.term).eq(bags[1].iter().map(|f| f.term)));
        }
        let bags = Bags::of_words(&Analyzer::default(), texts.iter()).bags;
        assert_eq!(bags[0], bags[1]);
    }

    #[test]
    fn a_bag_is_the_same_whatever_was_read_before_it() {
        let analyzer = Analyzer::new(&["冷启动".into()], &["应用".into()]);
        let texts = ["应用冷启动耗时，启动", "启动：耗时", "热启动耗时", "耗时 應用"]
            .map(|title| text(title, &[]));
        let last = |texts: &[Text]| {
            let Bags { terms, bags } = Bags::of_words(&analyzer, texts.iter());
            let key = |f: &Feature| (terms[f.term as usize].key, f.weight, f.position);
            bags[bags.len() - 1].iter().map(key).collect::<Vec<_>>()
        };
        for at in 1..texts.len() {
            assert_eq!(last(&texts[..=at]), last(&texts[at..=at]));
        }
    }

    #[test]
    fn long_words_meet_their_parts() {
        let texts = [text("分区表 max_connections", &[]), text("分区 connection", &[])];
        let bags = Bags::of_words(&Analyzer::default(), texts.iter()).bags;
        assert!(bags[1].iter().all(|part| bags[0].iter().any(|f| f.term == part.term)));
    }

    #[test]
    fn a_noun_weighs_by_the_third_in_which_it_starts() {
        let texts = [text("打开相机", &["打开相册", "打开蓝牙"])];
        let Bags { terms, mut bags } = Bags::of_nouns(&Analyzer::default(), texts.iter());
        bags[0].sort_by_key(|feature| feature.position);
        let tenths = |feature: &Feature| {
            (5.0 * f32::from(feature.weight) / f32::from(bags[0][0].weight)).round() as u8
        };
        let nouns = bags[0]
            .iter()
            .map(|f| (terms[f.term as usize].spelling.as_deref().unwrap(), tenths(f)));
        assert_eq!(nouns.collect::<Vec<_>>(), [("相机", 5), ("相册", 3), ("蓝牙", 2)]);
    }
}
