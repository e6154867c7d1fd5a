//! Putting off an interrupt until no file is half written.
//!
//! Signals are blocked and not handled, so each then does what it would have done: one that
//! `nohup` ignores stays ignored, and the shell sees which one ended the command.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow};

/// While this lives, its thread takes no signal.
pub(crate) struct Held {
    #[cfg(unix)]
    before: Option<SigSet>,
}

/// A signal goes to any thread that takes it, so all others must hold theirs too.
pub(crate) fn hold() -> Held {
    Held {
        #[cfg(unix)]
        before: SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK).ok(),
    }
}

#[cfg(unix)]
impl Drop for Held {
    fn drop(&mut self) {
        _ = self.before.map(|before| before.thread_set_mask());
    }
}
