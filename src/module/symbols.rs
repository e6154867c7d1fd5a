//! What a module names: functions, variables and aliases.

use std::borrow::Cow;

use super::linkage::Linkage;
use super::site::Site;
use crate::attr::escape::unescape;
use crate::{Align, AttrList, AttrSet, Place};

/// `printed` is a name as LLVM prints it.
pub(super) fn is_intrinsic(printed: &str) -> bool {
    printed.starts_with("@llvm.") || printed.starts_with("@\"llvm.")
}

fn symbol_of(printed: &str) -> Cow<'_, [u8]> {
    match printed.as_bytes() {
        [b'@', b'"', inside @ .., b'"'] => unescape(inside),
        [b'@', b'0'..=b'9', ..] | [] => Cow::Borrowed(&[]),
        [_, name @ ..] => Cow::Borrowed(name),
    }
}

/// A function's own list, and those of the calls in its body.
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) name: String,
    pub(super) linkage: Linkage,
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

    /// Returns the name as the linker sees it: without `@`, quotes or escapes. It is empty for
    /// what has only a number, such as `@0`.
    pub fn symbol(&self) -> Cow<'_, [u8]> {
        symbol_of(&self.name)
    }

    /// Returns the linkage.
    pub fn linkage(&self) -> Linkage {
        self.linkage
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

    /// Returns whether it is one of LLVM's own, whose names start with `llvm.`.
    pub fn is_intrinsic(&self) -> bool {
        is_intrinsic(&self.name)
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
    pub(super) linkage: Linkage,
    pub(super) list: AttrList,
}

impl Global {
    /// Returns the name as LLVM prints it, in printable ASCII.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name as the linker sees it: without `@`, quotes or escapes. It is empty for
    /// what has only a number, such as `@0`.
    pub fn symbol(&self) -> Cow<'_, [u8]> {
        symbol_of(&self.name)
    }

    /// Returns the linkage.
    pub fn linkage(&self) -> Linkage {
        self.linkage
    }

    /// Returns the attributes, which are usually none.
    pub fn attrs(&self) -> &AttrSet {
        self.list.get(Place::Function)
    }
}

/// A second name for a function or variable, or an `ifunc`. It has no attributes of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alias {
    pub(super) name: String,
    pub(super) linkage: Linkage,
    pub(super) function: Option<usize>,
}

impl Alias {
    /// Returns the name as LLVM prints it, in printable ASCII.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name as the linker sees it: without `@`, quotes or escapes. It is empty for
    /// what has only a number, such as `@0`.
    pub fn symbol(&self) -> Cow<'_, [u8]> {
        symbol_of(&self.name)
    }

    /// Returns the linkage.
    pub fn linkage(&self) -> Linkage {
        self.linkage
    }

    /// Returns the index in [`Module::functions`](super::Module::functions) of the function that
    /// it names, through any other aliases. An `ifunc` has none, as it chooses at run time.
    pub fn function_index(&self) -> Option<usize> {
        self.function
    }
}
