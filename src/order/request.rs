//! What callers ask, for scoring and solving alike.

use serde::{Deserialize, Serialize, de::IgnoredAny};
use utoipa::ToSchema;

use super::{Dependency, Graph, Kind};

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = OrderRequest)]
pub struct Request<'a> {
    /// With matrices alone they may be left out, and are then `0`, `1` and so on.
    pub classes: Vec<String>,
    #[serde(borrow)]
    pub dependencies: Vec<Dependency<'a>>,
    /// Row i, column j: how many attributes of class j class i uses. Its dependencies are added to `dependencies`.
    pub attribute_coupling: Option<Vec<Vec<u32>>>,
    /// The same for methods.
    pub method_coupling: Option<Vec<Vec<u32>>>,
    /// The kinds that may not be stubbed: by default inheritance, composition and aggregation.
    pub unbreakable: Option<Vec<Kind>>,
    pub weights: Weights,
    /// Whether a class that associates with or aggregates another also depends on that one's descendants.
    pub dynamic: bool,

    /// To score.
    pub order: Option<Vec<String>>,
    /// To score several at once.
    pub orders: Option<Vec<Vec<String>>>,

    /// Classes that are integrated already, in their order. They stay at the front.
    pub integrated: Vec<String>,
    pub method: Method,
    /// By default 10,000, and 600,000 for `dqn`.
    #[schema(minimum = 1, maximum = 3_600_000)]
    pub time_limit_ms: Option<u32>,
    pub seed: u64,
    /// For `dqn`: 3000 by default.
    pub episodes: Option<u32>,

    /// What came with a graph from bytecode.
    #[serde(rename = "notes")]
    #[schema(ignore, value_type = Object)]
    _notes: IgnoredAny,
}

impl<'a> From<Graph<'a>> for Request<'a> {
    fn from(Graph { classes, dependencies }: Graph<'a>) -> Self {
        Self { classes, dependencies, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrderMethod)]
pub enum Method {
    #[default]
    Exact,
    /// The paper's deep Q-network.
    Dqn,
}

/// Only their ratio counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CouplingWeights)]
pub struct Weights {
    pub attributes: f64,
    pub methods: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self { attributes: 0.5, methods: 0.5 }
    }
}
