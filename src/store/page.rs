//! Reading a list a page at a time.

use futures_util::{Stream, TryStreamExt};

use super::Error;

/// A page ends once its items have this many bytes.
const PAGE_BYTES: usize = 16_000_000;

#[derive(Debug)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub has_more: bool,
}

impl<T> Page<T> {
    /// Reads from a query that was asked for one row more than `limit`.
    pub(super) async fn read(
        mut rows: impl Stream<Item = sqlx::Result<T>> + Unpin,
        limit: u32,
        bytes: impl Fn(&T) -> usize,
    ) -> Result<Self, Error> {
        let (mut items, mut total) = (Vec::new(), 0);
        while let Some(item) = rows.try_next().await? {
            total += bytes(&item);
            if items.len() == limit as usize || total > PAGE_BYTES && !items.is_empty() {
                return Ok(Self { items, has_more: true });
            }
            items.push(item);
        }
        Ok(Self { items, has_more: false })
    }

    /// For a query that looked no further than `end`, if there is one.
    pub fn up_to<K>(self, end: Option<K>, key: impl Fn(&T) -> K) -> Stretch<T, K> {
        let next = self.items.last().filter(|_| self.has_more).map(key).or(end);
        Stretch { items: self.items, next }
    }
}

/// A page of a search, which may stop before it is full so that it never takes long.
#[derive(Debug)]
pub struct Stretch<T, K> {
    pub items: Vec<T>,
    /// What to go on after, unless this is the end.
    pub next: Option<K>,
}
