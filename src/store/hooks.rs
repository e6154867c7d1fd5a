//! The store's locks, and the points at which test builds differ from real ones.
//!
//! | `--cfg`              | Effect                                                          |
//! |----------------------|-----------------------------------------------------------------|
//! | `irattr_shuttle`     | `shuttle` schedules the threads, and every limit is tiny        |
//! | `irattr_short_hash`  | tables see 2 bits of each hash, so nearly every lookup collides |
//! | `irattr_lock_timing` | the time for which the global lock is held is added up          |
//!
//! `shuttle` is a development dependency, so that it is in no user's lock file. Only the library's
//! own tests can therefore be modelled.

#[cfg(all(test, irattr_shuttle))]
pub(super) use modelled::{Mutex, Mutex as BriefMutex, MutexGuard, pretend_busy, yield_point};
#[cfg(not(all(test, irattr_shuttle)))]
pub(super) use real::{BriefMutex, Mutex, MutexGuard, pretend_busy, yield_point};

#[cfg(not(all(test, irattr_shuttle)))]
mod real {
    #[cfg(feature = "std")]
    pub(crate) use parking_lot::{Mutex, MutexGuard};
    #[cfg(not(feature = "std"))]
    pub(crate) use spin::mutex::{SpinMutex as Mutex, SpinMutexGuard as MutexGuard};

    #[cfg(feature = "std")]
    type WhileWaiting = spin::Yield;
    #[cfg(not(feature = "std"))]
    type WhileWaiting = spin::Spin;

    /// For a few instructions at a time. Unlocking is a plain store, which saves one of the four
    /// atomic operations that an edit would take.
    pub(crate) type BriefMutex<T> = spin::mutex::SpinMutex<T, WhileWaiting>;

    /// Marks a step at which another thread's progress changes the outcome.
    #[inline(always)]
    pub(crate) fn yield_point() {}

    /// Whether to start a cache that only a busy context would have.
    #[inline(always)]
    pub(crate) fn pretend_busy() -> bool {
        false
    }
}

#[cfg(all(test, irattr_shuttle))]
mod modelled {
    use shuttle::rand::Rng;
    pub(crate) use shuttle::sync::MutexGuard;

    #[derive(Default)]
    pub(crate) struct Mutex<T>(shuttle::sync::Mutex<T>);

    impl<T> Mutex<T> {
        pub(crate) const fn new(value: T) -> Mutex<T> {
            Mutex(shuttle::sync::Mutex::new(value))
        }

        pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
            self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
        }

        pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
            self.0.try_lock().ok()
        }
    }

    /// `shuttle` does not model `Arc`, `Weak` or our atomics, so it must be told where to switch.
    pub(crate) fn yield_point() {
        shuttle::thread::sleep(std::time::Duration::ZERO);
    }

    pub(crate) fn pretend_busy() -> bool {
        shuttle::rand::thread_rng().gen_ratio(1, 4)
    }
}

/// The limit `real`, or under `shuttle` one that a short race can reach.
pub(super) const fn limit(real: usize, modelled: usize) -> usize {
    if cfg!(all(test, irattr_shuttle)) { modelled } else { real }
}

/// What tables and comparisons see of `hash`.
#[inline(always)]
pub(super) fn visible(hash: u64) -> u64 {
    if cfg!(irattr_short_hash) { hash & 0b11 } else { hash }
}

/// Runs from when a table's lock is taken until it is dropped, just before the lock is.
pub(super) struct HoldTimer(#[cfg(irattr_lock_timing)] Option<std::time::Instant>);

impl HoldTimer {
    #[inline(always)]
    pub(super) fn start(_is_global: bool) -> HoldTimer {
        HoldTimer(
            #[cfg(irattr_lock_timing)]
            _is_global.then(std::time::Instant::now),
        )
    }
}

#[cfg(irattr_lock_timing)]
pub use timing::global_lock_time;

#[cfg(irattr_lock_timing)]
mod timing {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::Duration;

    static NANOS: AtomicU64 = AtomicU64::new(0);

    impl Drop for super::HoldTimer {
        fn drop(&mut self) {
            if let Some(start) = self.0 {
                NANOS.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
            }
        }
    }

    /// Returns how long the global lock has been held. For benchmarks only.
    pub fn global_lock_time() -> Duration {
        Duration::from_nanos(NANOS.load(Relaxed))
    }
}
