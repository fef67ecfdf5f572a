//! Puts cases into clusters, from their text and their times alone.
//!
//! An [`Index`] is a function of the cases that it holds and of their clusters, whatever the order
//! in which they were added, edited and removed. It can therefore be dropped and rebuilt from the
//! stored rows without changing any later placement. To keep it so, sums are whole numbers, rarity
//! is applied when scoring, and no tie is broken by a term's id.

mod accumulator;
mod centroids;
mod describe;
mod index;
mod k_means;
mod reader;
mod regroup;
mod settings;
mod similar;
mod single_pass;
mod sketch;
mod t_single_pass;
mod time_graph;
mod vocabulary;

#[cfg(test)]
pub(crate) mod tests;

pub use describe::{Description, Extent, SharedWord};
pub use index::{Arrival, Index};
pub use reader::{Reader, Reading};
pub use regroup::Move;
use serde::{Deserialize, Serialize};
pub use settings::{Algorithm, InvalidSetting, Settings};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

/// Counts from 1 within a project, and is never given to another cluster.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema,
)]
pub struct ClusterId(pub u32);

impl ClusterId {
    pub const FIRST: Self = Self(1);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a case came to its cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Basis {
    /// No cluster fitted, so it founded one.
    Founded,
    /// The cluster fitted it best.
    Nearest,
    /// It was grouped with other cases of its upload.
    Grouped,
    /// A case with the same words was already there.
    Twin,
    /// A person moved it there. It stays through edits and regrouping.
    Moved,
    /// A person merged or split its cluster. It stays through regrouping.
    Curated,
}

impl Basis {
    fn is_decided(self) -> bool {
        matches!(self, Self::Moved | Self::Curated)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub cluster: ClusterId,
    pub basis: Basis,
    /// How alike the case and the cluster were, from 0 to 1.
    pub score: f32,
    /// What time multiplied the cluster's pull by; 1 where it played no part.
    pub time_factor: f32,
}

impl Placement {
    /// The score to as many digits as mean anything.
    pub fn rounded_score(&self) -> f32 {
        (self.score * 1000.0).round() / 1000.0
    }

    fn by_text(cluster: ClusterId, basis: Basis, score: f32) -> Self {
        Self { cluster, basis, score, time_factor: 1.0 }
    }
}
