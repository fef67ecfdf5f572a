//! A comparison of models as tables.

use serde::Deserialize;
use utoipa::ToSchema;

use super::Cell;
use crate::evaluation::Standings;

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ComparisonFormat)]
pub enum Format {
    #[default]
    Json,
    Markdown,
    /// The models, each with its tests against the best.
    Csv,
}

type Table = (Vec<String>, Vec<Vec<String>>);

pub fn markdown(standings: &Standings) -> String {
    let row = |cells: &[String]| {
        format!("| {} |\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let table = |(headings, rows): Table| {
        row(&headings)
            + &"|---".repeat(headings.len())
            + "|\n"
            + &rows.iter().map(|cells| row(cells)).collect::<String>()
    };
    let friedman = standings.friedman.map(|test| {
        format!("Friedman: χ² = {:.3}, p = {}\n", test.statistic, figure(Some(test.p_value)))
    });
    let notes = standings.notes.iter().map(|note| format!("Note: {note}\n"));
    [table(models(standings)), table(pairs(standings))]
        .into_iter()
        .chain(friedman)
        .chain(notes)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn csv(standings: &Standings) -> Vec<u8> {
    let ((headings, rows), (tests, pairs)) = (models(standings), pairs(standings));
    let against_best = std::iter::once(vec![String::new(); tests.len()]).chain(pairs);
    let cell =
        |(at, text): (usize, String)| if at == 0 { Cell::Text(text) } else { Cell::Figure(text) };
    let rows = rows.into_iter().zip(against_best).map(|(row, tests)| {
        row.into_iter().chain(tests.into_iter().skip(2)).enumerate().map(cell).collect()
    });
    super::csv(&headings.iter().chain(&tests[2..]).map(String::as_str).collect::<Vec<_>>(), rows)
}

fn models(Standings { measure, models, .. }: &Standings) -> Table {
    let headings = ["model".into(), "rank".into(), format!("mean {measure}"), "deviation".into()];
    let rows = models.iter().map(|model| {
        let spread = [
            model.over_groups.map(|spread| spread.mean),
            model.over_groups.and_then(|spread| spread.deviation),
        ];
        let figures =
            spread.into_iter().chain(model.overall.values().copied().map(Some)).map(figure);
        [model.name.clone(), format!("{:.2}", model.rank)].into_iter().chain(figures).collect()
    });
    (
        headings.into_iter().chain(models[0].overall.keys().map(ToString::to_string)).collect(),
        rows.collect(),
    )
}

fn pairs(standings: &Standings) -> Table {
    let headings = [
        "a",
        "b",
        "effect size",
        "Wilcoxon p",
        "Wilcoxon adjusted",
        "McNemar p",
        "McNemar adjusted",
    ];
    let rows = standings.pairs.iter().map(|pair| {
        let (effect, wilcoxon) =
            pair.wilcoxon.as_ref().map(|test| (test.effect_size, test.p_value)).unzip();
        let figures = [
            effect,
            wilcoxon,
            pair.wilcoxon_adjusted,
            pair.mcnemar.as_ref().map(|test| test.p_value),
            pair.mcnemar_adjusted,
        ];
        [pair.a.clone(), pair.b.clone()].into_iter().chain(figures.map(figure)).collect()
    });
    (headings.map(String::from).into(), rows.collect())
}

fn figure(value: Option<f64>) -> String {
    match value {
        Some(value) if value != 0.0 && value.abs() < 1e-4 => format!("{value:.1e}"),
        Some(value) if value.is_finite() => format!("{value:.4}"),
        _ => String::new(),
    }
}

/// A name must not end its cell, or become a link or a tag.
fn escaped(text: &str) -> String {
    let characters =
        text.chars().map(|character| if character.is_control() { ' ' } else { character });
    characters
        .flat_map(|character| {
            "\\|<>[]*`&~".contains(character).then_some('\\').into_iter().chain([character])
        })
        .collect()
}
