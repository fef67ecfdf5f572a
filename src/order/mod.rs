//! Class integration test orders: what one costs in stubs, and the cheapest.
//!
//! `docs/orders.md` gives the cost and the methods.

pub mod bytecode;
mod clock;
mod dqn;
mod exact;
mod free_arcs;
mod graph;
mod network;
mod render;
mod request;
mod score;
mod solve;
mod system;
#[cfg(test)]
mod tests;

use std::time::Instant;

pub use graph::{Dependency, Graph, Kind};
pub use render::Format;
pub use request::{Method, Request};
pub use score::{Score, Stub};
use serde::{Deserialize, Serialize};
pub use solve::Plan;
use utoipa::{IntoParams, ToSchema};

use self::system::{Constraints, System};
use crate::{import, watcher::Watcher};

pub const MAX_CLASSES: usize = 200_000;
pub const MAX_DEPENDENCIES: usize = 2_000_000;
/// Orders times dependencies, since each order may have a stub for each.
const MAX_SCORED: usize = 5_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Body(#[from] import::Error),
    #[error(transparent)]
    Bytecode(#[from] bytecode::Error),
    #[error("`{field}` {problem}")]
    Invalid { field: String, problem: String },
    #[error("`{field}` is `{class}`, which is not among the `classes`")]
    Unknown { field: String, class: String },
    #[error("`{field}` has `{class}` twice")]
    Repeated { field: String, class: String },
    #[error("`{field}` lacks {count} of the classes, such as `{class}`")]
    Missing { field: String, class: String, count: usize },
    #[error("no order exists, because this is a cycle of {kinds}: {cycle}")]
    Cycle { kinds: String, cycle: String },
    #[error(
        "a graph has at most {MAX_CLASSES} classes and {MAX_DEPENDENCIES} dependencies, derived ones included"
    )]
    TooLarge,
    #[error(transparent)]
    Training(#[from] dqn::Error),
}

impl Error {
    fn invalid(field: &str, problem: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), problem: problem.into() }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Body(error) => error.code(),
            Self::Bytecode(error) => error.code(),
            Self::Invalid { .. } => "invalid_body",
            Self::Unknown { .. } => "unknown_class",
            Self::Repeated { .. } => "repeated_class",
            Self::Missing { .. } => "missing_class",
            Self::Cycle { .. } => "unbreakable_cycle",
            Self::TooLarge => "graph_too_large",
            Self::Training(_) => "internal",
        }
    }
}

/// All but `format` are for a jar, which has no place for options in the body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SolveOptions {
    #[param(inline)]
    pub format: Format,
    /// Only the classes in these packages or below them, joined by commas.
    packages: Option<String>,
    /// Kinds joined by commas, or nothing for none.
    unbreakable: Option<String>,
    dynamic: bool,
    time_limit_ms: Option<u32>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = OrderScores)]
pub enum Scores<'a> {
    One {
        #[serde(flatten)]
        score: Score<'a>,
        constraints: Constraints,
    },
    /// For `orders`.
    Several { results: Vec<Score<'a>>, constraints: Constraints },
}

/// Scores the order or orders of a JSON request.
pub fn score(body: &[u8], format: Format) -> Result<Vec<u8>, Error> {
    let text = import::decode(body)?;
    let request = parse(&text)?;
    let system = System::new(&request)?;
    let constraints = system.constraints.clone();
    let scores = match (&request.order, &request.orders) {
        (Some(order), None) => {
            Scores::One { score: system.score_named("order", order)?, constraints }
        }
        (None, Some(orders)) if orders.len().saturating_mul(system.links.len()) > MAX_SCORED => {
            return Err(Error::invalid(
                "orders",
                format!("times the dependencies is over {MAX_SCORED}: send them in parts"),
            ));
        }
        (None, Some(orders)) if format == Format::Json && !orders.is_empty() => {
            let score =
                |(at, order): (_, &Vec<_>)| system.score_named(&format!("orders[{at}]"), order);
            Scores::Several {
                results: orders.iter().enumerate().map(score).collect::<Result<_, _>>()?,
                constraints,
            }
        }
        _ => {
            return Err(Error::invalid(
                "order",
                "is needed, or in JSON a list of `orders`, but not both",
            ));
        }
    };
    let first = match &scores {
        Scores::One { score, .. } => score,
        Scores::Several { results, .. } => &results[0],
    };
    Ok(system.render(&scores, first, format))
}

/// Solves a JSON request or a jar. The time limit counts from `started`.
pub fn solve(
    body: &[u8],
    options: &SolveOptions,
    started: Instant,
    watcher: Watcher,
) -> Result<Vec<u8>, Error> {
    let text;
    let request = if bytecode::is_archive(body) {
        options.request(extract(body, options.packages.as_deref())?.graph)?
    } else if *options == (SolveOptions { format: options.format, ..SolveOptions::default() }) {
        text = import::decode(body)?;
        parse(&text)?
    } else {
        return Err(Error::invalid(
            "format",
            "is the only option in the query that goes with JSON: put the others in the body",
        ));
    };
    let system = System::new(&request)?;
    let plan = system.solve(&request, started, watcher)?;
    Ok(system.render(&plan, &plan.score, options.format))
}

/// The graph of a jar. `packages` are joined by commas.
pub fn extract(archive: &[u8], packages: Option<&str>) -> Result<bytecode::Extraction, Error> {
    Ok(bytecode::read(archive, &import::items(packages).collect::<Vec<_>>())?)
}

impl SolveOptions {
    fn request<'a>(&self, graph: Graph<'a>) -> Result<Request<'a>, Error> {
        let kind = |name: &str| {
            name.parse().map_err(|_| {
                Error::invalid(
                    "unbreakable",
                    format!("has `{name}`, which is no kind of dependency"),
                )
            })
        };
        let mut request = Request::from(graph);
        request.unbreakable = self
            .unbreakable
            .as_deref()
            .map(|kinds| import::items(Some(kinds)).map(kind).collect())
            .transpose()?;
        (request.dynamic, request.time_limit_ms) = (self.dynamic, self.time_limit_ms);
        Ok(request)
    }
}

fn parse(text: &str) -> Result<Request<'_>, Error> {
    let mut request: Request = import::parse(text)?;
    let matrix = request.attribute_coupling.as_ref().or(request.method_coupling.as_ref());
    if let Some(rows) = matrix.filter(|_| request.classes.is_empty()) {
        request.classes = (0..rows.len()).map(|class| class.to_string()).collect();
    }
    Ok(request)
}
