//! Contexts in succession, for a process that never ends.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use once_cell::sync::Lazy;

use super::context::Context;
use super::hooks::Mutex;

/// Hands out one context until it is full, and then a new one, so that dead sets are freed.
///
/// Take [`current`](Self::current) for each piece of work, and keep lists rather than contexts. A
/// list moves to the context that it is next edited in, and an old generation is freed with its
/// last list. So nobody has to find the handles: one that is forgotten pins one generation, not all
/// that came after it. Lists of two generations still compare and hash by contents.
///
/// ```
/// use irattr::{Attr, AttrList, Generations, Place};
///
/// let generations = Generations::with_limit(64 * 1024);
/// let mut list = AttrList::new();
/// for bytes in 1..=100_000 {
///     list.add(&generations.current(), Place::Return, Attr::dereferenceable(bytes)?);
/// }
/// assert!(list.context().unwrap().heap_bytes() < 512 * 1024);
/// # Ok::<(), irattr::Error>(())
/// ```
pub struct Generations {
    current: Mutex<Context>,
    limit: usize,
}

// No caller's code runs under the lock.
impl UnwindSafe for Generations {}
impl RefUnwindSafe for Generations {}

impl Generations {
    /// Returns generations of 2 MB of sets each. Rust's whole `std` has a twentieth of that.
    pub fn new() -> Generations {
        Generations::with_limit(2 << 20)
    }

    /// Returns generations that each end once their sets hold more than `bytes`.
    ///
    /// Each generation has its own copy of the sets that stay in use, so allow several times their
    /// size. A generation can pass its limit by what is added between two calls of
    /// [`current`](Self::current).
    pub fn with_limit(bytes: usize) -> Generations {
        Generations { current: Mutex::default(), limit: bytes }
    }

    /// Returns the process-wide generations, for hosts with nowhere to keep their own.
    pub fn global() -> &'static Generations {
        static GLOBAL: Lazy<Generations> = Lazy::new(Generations::new);
        &GLOBAL
    }

    /// Returns the context for new work.
    pub fn current(&self) -> Context {
        let mut current = self.current.lock();
        let (_, bytes) = current.sets().count_and_bytes();
        let retired = (bytes > self.limit).then(|| std::mem::take(&mut *current));
        let context = current.clone();
        // Unlock first: this may free a whole generation.
        drop(current);
        drop(retired);
        context
    }
}

impl Default for Generations {
    fn default() -> Generations {
        Generations::new()
    }
}

impl fmt::Debug for Generations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generations").field("limit", &self.limit).finish_non_exhaustive()
    }
}
