//! Describes the body of an upload. `import` reads it without these types, so that each case can
//! fail alone.

#![expect(dead_code, reason = "only the schemas are used")]

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum Cases {
    One(Box<NewCase>),
    Many(Vec<NewCase>),
}

/// Every field is optional, as long as the case has some text. An absent or null field keeps its
/// stored value, and an empty one clears it. Other fields are kept under `extra`.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"id": "TC-1", "title": "相机冷启动时间", "steps": ["点击相机图标"], "expected": ["1.5秒内显示取景画面"]})))]
pub(super) struct NewCase {
    /// At most 512 bytes. Without one, the case gets an id made from its content.
    id: Option<TextOrNumber>,
    title: Option<String>,
    precondition: Option<String>,
    steps: Option<Steps>,
    expected: Option<Texts>,
    module: Option<String>,
    /// RFC 3339, a date and time with the year first, or Unix seconds or milliseconds.
    created_at: Option<TextOrNumber>,
    /// A write older than the stored version or deletion is ignored.
    updated_at: Option<TextOrNumber>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum TextOrNumber {
    Text(String),
    Number(f64),
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Texts {
    One(String),
    Many(Vec<String>),
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Steps {
    One(String),
    Many(Vec<Step>),
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Step {
    Text(String),
    Pair { action: String, expected: Option<String> },
}
