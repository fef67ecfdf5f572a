//! Classes and their dependencies, as callers write them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// From the strongest to the weakest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = DependencyKind)]
pub enum Kind {
    Inheritance,
    Composition,
    Aggregation,
    Association,
    #[default]
    Dependency,
}

/// `from` depends on `to`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Dependency<'a> {
    #[serde(borrow)]
    #[schema(value_type = String)]
    pub from: Cow<'a, str>,
    #[serde(borrow)]
    #[schema(value_type = String)]
    pub to: Cow<'a, str>,
    #[serde(default)]
    pub kind: Kind,
    /// How many of the target's attributes are used.
    #[serde(default)]
    pub attributes: u32,
    /// How many of its methods.
    #[serde(default)]
    pub methods: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = ClassGraph)]
pub struct Graph<'a> {
    pub classes: Vec<String>,
    pub dependencies: Vec<Dependency<'a>>,
}
