//! The one way to page through a list.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use utoipa::ToSchema;

use super::Problem;
use crate::store::{Page, Stretch};

#[derive(Serialize, ToSchema)]
pub(super) struct List<T> {
    pub items: Vec<T>,
    /// Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
    /// or empty and still have one.
    #[schema(required)]
    pub next: Option<String>,
}

impl<T> List<T> {
    /// `scope` names the list, and `key` says where in it an item stands.
    pub fn new<S, K: Serialize>(
        page: Page<S>,
        scope: &impl Serialize,
        key: impl Fn(&S) -> K,
    ) -> Self
    where
        T: From<S>,
    {
        Self::of(page.up_to(None, key), scope)
    }

    pub fn of<S>(page: Stretch<S, impl Serialize>, scope: &impl Serialize) -> Self
    where
        T: From<S>,
    {
        let next = page.next.map(|key| Cursor::encode(scope, &key));
        Self { items: page.items.into_iter().map(T::from).collect(), next }
    }
}

/// How many items a page has at most.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(try_from = "u32")]
#[schema(default = 100, minimum = 1, maximum = 1000)]
pub(super) struct Limit(pub u32);

impl Default for Limit {
    fn default() -> Self {
        Self(100)
    }
}

impl TryFrom<u32> for Limit {
    type Error = &'static str;

    fn try_from(limit: u32) -> Result<Self, Self::Error> {
        (1..=1000).contains(&limit).then_some(Self(limit)).ok_or("must be between 1 and 1000")
    }
}

/// The `next` of the page before.
#[derive(Default, Deserialize, ToSchema)]
pub(super) struct Cursor(String);

impl Cursor {
    pub fn encode(scope: &impl Serialize, key: &impl Serialize) -> String {
        URL_SAFE_NO_PAD.encode(json!([scope, key]).to_string())
    }

    /// The key of the last item seen, which must be from the list named `scope`.
    pub fn key<K: DeserializeOwned>(&self, scope: &impl Serialize) -> Result<Option<K>, Problem> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let json = URL_SAFE_NO_PAD.decode(&self.0).unwrap_or_default();
        match serde_json::from_slice::<(serde_json::Value, K)>(&json) {
            Ok((found, key)) if found == json!(scope) => Ok(Some(key)),
            _ => Err(Problem::malformed(
                "invalid_cursor",
                "`cursor` is not from this list: start again without it",
            )),
        }
    }
}
