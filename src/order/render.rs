//! A scored order as a table or a picture. Names stay text in each.

use std::fmt::Write;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Score, Stub, system::System};
use crate::export::{self, Cell};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrderFormat)]
pub enum Format {
    #[default]
    Json,
    /// A row for each step.
    Csv,
    /// For Graphviz.
    Dot,
    Mermaid,
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Csv => export::Format::Csv.media_type(),
            Self::Dot => "text/vnd.graphviz; charset=utf-8",
            Self::Mermaid => "text/plain; charset=utf-8",
        }
    }
}

impl System<'_> {
    /// `answer` is what JSON shows, and `score` its order.
    pub fn render(&self, answer: &impl Serialize, score: &Score, format: Format) -> Vec<u8> {
        match format {
            Format::Json => serde_json::to_vec(answer).expect("an answer has text keys"),
            Format::Csv => table(score),
            Format::Dot => {
                let node = |step, name: &str| {
                    format!("  n{step} [label=\"{step}. {}\"]", escaped(name, "&"))
                };
                let stub = " [style=dashed, color=red, label=stub, constraint=false]";
                let arc =
                    |from, to| format!("  n{from} -> n{to}{}", if from < to { stub } else { "" });
                self.picture(score, ["digraph order {\n  node [shape=box]\n", "}\n"], node, arc)
            }
            Format::Mermaid => {
                let node =
                    |step, name: &str| format!("  n{step}[\"{step}: {}\"]", escaped(name, ""));
                let arc = |from, to| {
                    format!("  n{from} {} n{to}", if from < to { "-. stub .->" } else { "-->" })
                };
                self.picture(score, ["flowchart TD\n", ""], node, arc)
            }
        }
    }

    /// Nodes are known by their steps.
    fn picture(
        &self,
        score: &Score,
        [head, tail]: [&str; 2],
        node: impl Fn(usize, &str) -> String,
        arc: impl Fn(usize, usize) -> String,
    ) -> Vec<u8> {
        let steps: HashMap<_, _> = score.order.iter().copied().zip(1..).collect();
        let step = |class: usize| steps[self.classes[class].as_str()];
        let nodes = score.order.iter().zip(1..).map(|(name, step)| node(step, name));
        let arcs = self.links.iter().map(|link| arc(step(link.from), step(link.to)));
        (nodes.chain(arcs).fold(head.to_owned(), |text, line| text + &line + "\n") + tail)
            .into_bytes()
    }
}

/// Both languages take character references: `&#34;` in DOT, and `#34;` in Mermaid.
fn escaped(name: &str, lead: &str) -> String {
    name.chars().fold(String::new(), |mut text, character| {
        match character {
            _ if character.is_alphanumeric() || matches!(character, '.' | ' ') => {
                text.push(character);
            }
            // Graphviz would still read a backslash as the start of an escape.
            '\\' if !lead.is_empty() => text.push_str(r"\\"),
            _ if character.is_control() => text.push(' '),
            _ => drop(write!(text, "{lead}#{};", u32::from(character))),
        }
        text
    })
}

fn table(score: &Score) -> Vec<u8> {
    let mut steps = vec![[Vec::new(), Vec::new()]; score.order.len()];
    for stub in &score.stubs {
        steps[stub.needed_at - 1][0].push(stub);
        steps[stub.retired_at - 1][1].push(stub);
    }
    let lines = |stubs: &[&Stub], line: fn(&Stub) -> String| {
        Cell::Text(stubs.iter().copied().map(line).collect::<Vec<_>>().join("\n"))
    };
    let rows = score.order.iter().zip(steps).zip(1..).map(|((&class, [needed, retired]), step)| {
        vec![
            Cell::Number(step),
            Cell::Text(class.into()),
            lines(&needed, |stub| {
                format!("{} ({} attributes, {} methods)", stub.to, stub.attributes, stub.methods)
            }),
            Cell::Text(format!("{:.6}", needed.iter().fold(0.0, |sum, stub| sum + stub.cost))),
            lines(&retired, |stub| stub.from.into()),
        ]
    });
    export::csv(&["step", "class", "stubs_to_write", "cost", "replaces_its_stub_in"], rows)
}
