//! Checks across functions and files: what no single list can show.
//!
//! A [`Program`] remembers what each module defines for the others, as a linker would. Add every
//! module first, and then check each. The modules need
//! [`signatures`](crate::module::Reader::signatures), and need not be kept in between.
//!
//! ```
//! use irattr::Context;
//! use irattr::module::Reader;
//! use irattr::program::Program;
//!
//! let read = |text| Reader::new().read(&Context::new(), text);
//! let rust = &read("declare void @put(i8 zeroext)")?[0];
//! let c = &read("define void @put(i8 signext %c) { ret void }")?[0];
//!
//! let program = Program::from_iter([rust, c]);
//! let finding = program.check_abi(rust)?.next().unwrap();
//! assert_eq!(
//!     finding.to_string(),
//!     "@put, parameter 0: the declaration has `zeroext`, but the definition has `signext`"
//! );
//! assert_eq!(finding.callee().module_index(), Some(1));
//! assert_eq!(program.check_abi(c)?.count(), 0);
//!
//! let without_signatures = &Reader::new().signatures(false).read(&Context::new(), "declare void @put(i8)")?[0];
//! assert!(program.check_abi(without_signatures).is_err());
//! assert!(Program::from_iter([without_signatures, c]).check_abi(c).is_err());
//! # Ok::<(), irattr::Error>(())
//! ```

mod abi;
mod bodies;
mod finding;
mod inline;
mod linking;

pub use finding::{Counterpart, Finding};
pub use linking::Program;
