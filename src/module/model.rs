//! What is kept of a module.

use std::fmt;

use super::Site;
use crate::{Align, AttrList, AttrSet, Place};

/// The functions and global variables of one module, with their attributes.
#[derive(Clone, Debug)]
pub struct Module {
    pub(super) functions: Vec<Function>,
    pub(super) globals: Vec<Global>,
    pub(super) skipped: Vec<Skipped>,
}

impl Module {
    pub(super) const EMPTY: Module =
        Module { functions: Vec::new(), globals: Vec::new(), skipped: Vec::new() };

    /// Returns the functions, declared or defined, in module order.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// Returns the global variables in module order, with or without attributes.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// Returns the list of every function, call and global variable, in module order.
    pub fn lists(&self) -> impl Iterator<Item = &AttrList> + Clone {
        let sites = self.functions.iter().flat_map(Function::sites);
        sites.map(Site::attrs).chain(self.globals.iter().map(|global| &global.list))
    }

    /// Returns all that the module has and these lists lack: each attribute passed over by
    /// [`skip_unknown`](super::Reader::skip_unknown), and each use of a group that hand-written
    /// text never defines, which LLVM ignores too.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Gives what has no name the number that LLVM prints: variables come first, then aliases.
    pub(super) fn number_unnamed(&mut self, unnamed_aliases: usize) {
        let mut numbers = 0..;
        let globals = self.globals.iter_mut().map(|global| &mut global.name);
        for (name, number) in globals.filter(|name| name.is_empty()).zip(&mut numbers) {
            *name = format!("@{number}");
        }
        let functions = self.functions.iter_mut().map(|function| &mut function.name);
        for (name, number) in
            functions.filter(|name| name.is_empty()).zip(numbers.skip(unnamed_aliases))
        {
            *name = format!("@{number}");
        }
    }
}

/// A function's own list, and those of the calls in its body.
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) name: String,
    pub(super) site: Site,
    pub(super) calls: Vec<Site>,
    pub(super) is_definition: bool,
    pub(super) alignment: Option<Align>,
}

impl Function {
    /// Returns the name as LLVM prints it, in printable ASCII: `@main`, `@"a b"`, `@0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the function's own list.
    pub fn attrs(&self) -> &AttrList {
        self.site.attrs()
    }

    /// Returns the function's own list, with its signature.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Returns every call, invoke and callbr of the body, in order.
    pub fn calls(&self) -> &[Site] {
        &self.calls
    }

    /// Returns [`site`](Self::site) and then the [`calls`](Self::calls).
    pub fn sites(&self) -> impl Iterator<Item = &Site> + Clone {
        std::iter::once(&self.site).chain(&self.calls)
    }

    /// Returns whether the function has a body.
    pub fn is_definition(&self) -> bool {
        self.is_definition
    }

    /// Returns the alignment of the code. Text writes it as `align`, but it is not in the list.
    pub fn alignment(&self) -> Option<Align> {
        self.alignment
    }
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    pub(super) name: String,
    pub(super) list: AttrList,
}

impl Global {
    /// Returns the name as LLVM prints it, in printable ASCII.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the attributes, which are usually none.
    pub fn attrs(&self) -> &AttrSet {
        self.list.get(Place::Function)
    }
}

/// Something in a module that was not understood and was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub(super) message: String,
    pub(super) line: Option<usize>,
}

impl Skipped {
    /// Returns what it was. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns its line, counted from 1, if the module was text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}
