//! Finds the attribute lists in a whole module: text from LLVM 3 to 23, or bitcode from 3.2 to 23.
//!
//! [`Edit`] changes the attributes of a text module, and keeps every other byte.
//!
//! Modules are read as written, apart from retired spellings, and from the protections that a
//! [module flag](Reader::read) asks for. Unlike LLVM, the reader keeps an
//! intrinsic's declared attributes, counts `llvm.dbg.*` calls, and drops nothing: a misplaced
//! attribute is left for [`Module::verify`] to report.
//!
//! ```
//! use irattr::module::Reader;
//! use irattr::{Context, Kind, Place};
//!
//! let text = "
//!     define void @f(ptr nocapture %p) #0 {
//!       call void @f(ptr nonnull %p)
//!       ret void
//!     }
//!     attributes #0 = { nounwind }";
//! let modules = Reader::new().read(&Context::new(), text)?;
//! let function = &modules[0].functions()[0];
//! assert_eq!(function.name(), "@f");
//! assert!(function.attrs().has(Place::Function, Kind::NO_UNWIND));
//! assert_eq!(function.calls()[0].attrs().get(Place::Param(0)).as_str(), "nonnull");
//! # Ok::<(), irattr::Error>(())
//! ```

mod bc;
mod convention;
mod convert;
mod draft;
mod edit;
mod flags;
mod inferred;
mod interner;
mod linkage;
mod ll;
mod model;
mod not_ir;
mod options;
mod reader;
mod routes;
mod site;
mod source;
mod symbols;
mod typing;
mod verify;

pub(crate) use convention::Convention;
pub use edit::{Edit, Edited};
pub(crate) use flags::Flag;
pub use linkage::Linkage;
pub use model::{Module, Skipped};
pub use reader::{Reader, is_bitcode};
pub use site::{Callee, Site};
pub use symbols::{Alias, Function, Global};

pub use crate::types::Layout;
