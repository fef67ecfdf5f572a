//! The projects that are in memory. The least recently used leave when all exceed a budget.

use std::{
    ops::{Deref, DerefMut},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

use foldhash::HashMap;
use tokio::sync::OwnedMutexGuard;

use super::{Name, library::Library, posts::Posts};

/// What a slot counts for even when empty, so that mistyped names cannot pile up.
const SLOT_BYTES: usize = 64 * 1024;

#[derive(Debug)]
pub(super) struct Cache {
    budget: usize,
    slots: Mutex<HashMap<Name, (Arc<Slot>, Instant)>>,
    /// The sum of the slots' `bytes`.
    used: Arc<AtomicUsize>,
}

impl Cache {
    pub fn new(budget: usize) -> Self {
        Self { budget, slots: Mutex::default(), used: Arc::default() }
    }

    /// The project's slot. Other projects may leave to make room, unless they are in use.
    pub fn slot(&self, name: &Name) -> Arc<Slot> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || (Arc::new(Slot::new(name.clone(), self.used.clone())), Instant::now());
        let (slot, last_used) = slots.entry(name.clone()).or_insert_with(new);
        *last_used = Instant::now();
        let slot = slot.clone();
        while self.used.load(Relaxed) > self.budget {
            let idle = slots.values().filter(|(slot, _)| Arc::strong_count(slot) == 1);
            let Some((oldest, _)) = idle.min_by_key(|(_, last_used)| last_used) else {
                break;
            };
            discard(oldest.library.try_lock().ok().and_then(|mut library| library.take()));
            let name = oldest.name.clone();
            slots.remove(&name);
        }
        slot
    }

    pub fn is_half_full(&self) -> bool {
        2 * self.used.load(Relaxed) >= self.budget
    }

    /// Slots and bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.slots.lock().unwrap_or_else(PoisonError::into_inner).len(), self.used.load(Relaxed))
    }
}

/// Freeing a large library takes a second, which no request should wait for.
pub(super) fn discard(library: Option<Library>) {
    if let Some(library) = library {
        tokio::task::spawn_blocking(move || drop(library));
    }
}

#[derive(Debug)]
pub(super) struct Slot {
    pub name: Name,
    pub posts: Posts,
    library: Arc<tokio::sync::Mutex<Option<Library>>>,
    bytes: AtomicUsize,
    used: Arc<AtomicUsize>,
}

impl Slot {
    fn new(name: Name, used: Arc<AtomicUsize>) -> Self {
        let slot = Self {
            name,
            posts: Posts::default(),
            library: Arc::default(),
            bytes: AtomicUsize::new(0),
            used,
        };
        slot.account(SLOT_BYTES);
        slot
    }

    pub async fn lock(self: Arc<Self>) -> Turn {
        Turn { library: self.library.clone().lock_owned().await, slot: self }
    }

    fn account(&self, bytes: usize) {
        self.used.fetch_add(bytes, Relaxed);
        self.used.fetch_sub(self.bytes.swap(bytes, Relaxed), Relaxed);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.account(0);
    }
}

/// A turn as the project's writer in this process, with its library if that is in memory.
pub(super) struct Turn {
    pub slot: Arc<Slot>,
    library: OwnedMutexGuard<Option<Library>>,
}

impl Deref for Turn {
    type Target = Option<Library>;

    fn deref(&self) -> &Self::Target {
        &self.library
    }
}

impl DerefMut for Turn {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.library
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // A panic may have left the library half changed.
        if std::thread::panicking() {
            *self.library = None;
        }
        self.slot.account(SLOT_BYTES + self.library.as_ref().map_or(0, Library::bytes));
    }
}
