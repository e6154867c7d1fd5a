//! What a check across functions reports.

use std::fmt;
use std::ops::Range;

use crate::module::{Function, Site};
use crate::{Kind, Place};

/// A declaration or a call of the module that was checked, and how it disagrees with its callee.
#[derive(Clone, Debug)]
pub struct Finding<'m> {
    pub(super) function: &'m Function,
    pub(super) call: Option<usize>,
    pub(super) place: Place,
    pub(super) kinds: Vec<Kind>,
    pub(super) keys: Vec<Box<[u8]>>,
    pub(super) message: String,
    pub(super) callee: Counterpart<'m>,
    pub(super) is_certain: bool,
}

/// The other side of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counterpart<'m> {
    pub(super) name: &'m str,
    pub(super) module: Option<usize>,
    pub(super) function: usize,
    pub(super) is_definition: bool,
}

impl<'m> Finding<'m> {
    /// Returns the function that is declared, or that makes the call.
    pub fn function(&self) -> &'m Function {
        self.function
    }

    /// Returns which of the function's [`calls`](Function::calls) it is, if it is a call.
    pub fn call_index(&self) -> Option<usize> {
        self.call
    }

    /// The declaration or the call.
    fn site(&self) -> &'m Site {
        self.call.map_or(self.function.site(), |call| &self.function.calls()[call])
    }

    /// Returns the place, with parameters numbered as the declaration or call numbers them.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Returns `false` if the check could not tell. The message then says why.
    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    /// Returns the kinds that disagree, that of the caller's side first.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Returns the keys of the string attributes that disagree.
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.keys.iter().map(|key| &**key)
    }

    /// Returns what each side has. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns the bytes of the text to underline: the site's attribute if it has one that is at
    /// fault, or else the callee's name. Bitcode has none.
    pub fn span(&self) -> Option<Range<usize>> {
        match self.kinds.first() {
            Some(&kind) if self.place != Place::Function => {
                self.site().span_of_kind(self.place, kind)
            }
            _ => self.site().span(),
        }
    }

    /// Returns the function that the site was compared with.
    pub fn callee(&self) -> Counterpart<'m> {
        self.callee
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.function.name())?;
        // A message about the whole call names the callee itself.
        match (self.call, self.place) {
            (Some(call), Place::Function) => write!(f, ", call {call}")?,
            (Some(call), place) => write!(f, ", call {call} of {}, {place}", self.callee.name)?,
            (None, place) => write!(f, ", {place}")?,
        }
        write!(f, ": {}", self.message)
    }
}

impl<'m> Counterpart<'m> {
    /// Returns the name by which it is called, as LLVM prints it. That may be an alias.
    pub fn name(&self) -> &'m str {
        self.name
    }

    /// Returns the number that [`Program::add`](super::Program::add) gave its module, or `None` if
    /// it was found in the module that was checked.
    pub fn module_index(&self) -> Option<usize> {
        self.module
    }

    /// Returns its index among that module's [`functions`](crate::module::Module::functions).
    pub fn function_index(&self) -> usize {
        self.function
    }

    /// Returns whether it has a body. Where the program has none, calls are compared with the
    /// declaration.
    pub fn is_definition(&self) -> bool {
        self.is_definition
    }
}
