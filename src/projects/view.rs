//! A stored case as callers see it, in answers and in exports alike.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    case::{Case, Time},
    cluster::ClusterId,
    store::cases::StoredCase,
};

#[derive(Serialize, ToSchema)]
#[schema(as = Case)]
pub struct CaseView {
    pub id: String,
    #[serde(flatten)]
    pub content: Case,
    /// Null only for a deleted version in a history.
    #[schema(required)]
    pub cluster: Option<ClusterId>,
    /// How alike the case and its cluster were when it was placed, from 0 to 1.
    #[schema(required)]
    score: Option<f32>,
    /// Counts the case's versions from 1.
    revision: u32,
    /// When this version arrived.
    #[schema(value_type = String, format = DateTime)]
    uploaded_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    deleted_at: Option<Time>,
}

impl From<StoredCase> for CaseView {
    fn from(StoredCase { version, placement, deleted_at }: StoredCase) -> Self {
        Self {
            id: version.id,
            content: version.case,
            cluster: placement.map(|placement| placement.cluster),
            score: placement.map(|placement| placement.rounded_score()),
            revision: version.revision,
            uploaded_at: version.uploaded_at,
            deleted_at,
        }
    }
}
