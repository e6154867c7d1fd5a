//! What is kept of a module.

use std::fmt;
use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};

use super::flags::Flag;
use super::site::{Callee, Site};
use super::symbols::{Alias, Function, Global};
use crate::releases::{Spellings, Writers};
use crate::types::{DataLayout, Flat, Layout};
use crate::{AttrList, ErrorKind, Release, Route, Type, ValueType};

/// The functions and global variables of one module, with their attributes.
#[derive(Clone, Debug)]
pub struct Module {
    pub(super) functions: Vec<Function>,
    pub(super) globals: Vec<Global>,
    pub(super) aliases: Vec<Alias>,
    pub(super) header: Header,
    pub(super) layouts: HashMap<Type, Layout>,
    /// Of each type in a signature.
    pub(super) flattened: HashMap<ValueType, Flat>,
    pub(super) skipped: Vec<Skipped>,
    pub(crate) has_signatures: bool,
    pub(super) routing: OnceLock<Routing>,
}

/// What the routes of all the sites of a module share.
#[derive(Clone, Debug)]
pub(super) struct Routing {
    pub(super) route: Route,
    /// The functions that have a direct caller in which memory may be freed.
    pub(super) used_where_freed: HashSet<String>,
}

/// What a module says of itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    pub(super) source_filename: Option<String>,
    pub(super) triple: Option<String>,
    pub(super) data_layout: Option<String>,
    /// The one that the caller states, or that bitcode names.
    pub(super) writer: Option<Release>,
    /// Of text only.
    pub(super) spellings: Spellings,
    /// What bitcode's `memory` shows of a writer that has a vendor's name.
    pub(super) memory_writer: Option<Release>,
    pub(super) flags: Vec<(String, Flag)>,
    /// The strings of `!llvm.ident`, each of which names a compiler. Only text needs them.
    pub(super) idents: Vec<String>,
    pub(super) assembly: String,
}

/// The value of a name, triple or data layout. Bitcode leaves out an empty one, so text does too.
pub(super) fn header_text(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(bytes).into_owned())
}

impl Module {
    /// Returns the functions, declared or defined, in module order.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// Returns the global variables in module order, with or without attributes.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// Returns the aliases and `ifunc`s in module order.
    pub fn aliases(&self) -> &[Alias] {
        &self.aliases
    }

    /// Returns the function that one of this module's calls names, directly or through aliases.
    /// It needs [`signatures`](super::Reader::signatures).
    pub fn callee_of(&self, call: &Site) -> Option<&Function> {
        self.functions.get(self.callee_index(call)?)
    }

    pub(super) fn callee_index(&self, call: &Site) -> Option<usize> {
        match call.callee()? {
            Callee::Function(index) => Some(index),
            Callee::Alias(index) => self.aliases.get(index)?.function,
            Callee::InlineAsm | Callee::Other => None,
        }
    }

    /// Returns the name of the source file, if the module has one.
    pub fn source_filename(&self) -> Option<&str> {
        self.header.source_filename.as_deref()
    }

    /// Returns the target triple, such as `x86_64-unknown-linux-gnu`, if the module has one.
    pub fn triple(&self) -> Option<&str> {
        self.header.triple.as_deref()
    }

    /// Returns the data layout string, if the module has one.
    pub fn data_layout(&self) -> Option<&str> {
        self.header.data_layout.as_deref()
    }

    /// Returns the assembly that stands outside functions, as `module asm`. It may define functions
    /// of its own, which are not among the [`functions`](Self::functions).
    pub fn assembly(&self) -> &str {
        &self.header.assembly
    }

    /// Returns the release that wrote the module: the one [stated](super::Reader::route), or else
    /// the one that bitcode names. For text it is that of the clang or rustc in `!llvm.ident`, unless
    /// a spelling in use shows that another release has printed the module since.
    pub fn writer(&self) -> Option<Release> {
        let Header { writer, spellings, idents, .. } = &self.header;
        writer.or_else(|| spellings.named_in(idents)?.certain())
    }

    /// The releases that can have written the module.
    pub(crate) fn writers(&self) -> Writers {
        let Header { writer, spellings, idents, .. } = &self.header;
        writer.map_or_else(|| spellings.writers(idents), Writers::only)
    }

    /// Returns the size and alignment, under the module's data layout, of a type that one of its
    /// attributes holds. It needs [`signatures`](super::Reader::signatures), and is `None` for a
    /// type without a fixed size.
    ///
    /// ```
    /// use irattr::module::Reader;
    /// use irattr::{Context, Type};
    ///
    /// let text = r#"
    ///     target datalayout = "i64:64"
    ///     %Pair = type { i8, i64 }
    ///     declare void @f(ptr byval(%Pair))"#;
    /// let modules = Reader::new().read(&Context::new(), text)?;
    /// let layout = modules[0].layout_of(&Type::named("Pair")).unwrap();
    /// assert_eq!((layout.size(), layout.align().bytes()), (16, 8));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn layout_of(&self, ty: &Type) -> Option<Layout> {
        self.layouts.get(ty).copied()
    }

    /// The scalars and vectors of a type from one of this module's signatures.
    pub(crate) fn flattened(&self, ty: ValueType) -> &Flat {
        &self.flattened[&ty]
    }

    /// The layout of a pointer in address space 0. It parses the data layout, so ask once.
    pub(crate) fn pointer_layout(&self) -> Option<Layout> {
        let text = self.data_layout().unwrap_or_default();
        Some(DataLayout::parse(text.as_bytes()).pointer(0)?.1)
    }

    /// Returns the list of every function, call and global variable, in module order.
    pub fn lists(&self) -> impl Iterator<Item = &AttrList> + Clone {
        let sites = self.functions.iter().flat_map(Function::sites);
        sites.map(Site::attrs).chain(self.globals.iter().map(|global| &global.list))
    }

    /// Returns all that the module has and these lists lack: each attribute passed over by
    /// [`OnUnknown::Skip`](crate::OnUnknown::Skip), and each group that is used and never defined.
    /// LLVM ignores such a group too, but it may mean that the file has lost its end.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

/// Something in a module that was not understood and was left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Skipped {
    pub(super) kind: ErrorKind,
    pub(super) message: String,
    pub(super) line: Option<usize>,
}

impl Skipped {
    /// Returns [`ErrorKind::UnknownAttribute`] for one attribute that this crate does not know, and
    /// [`ErrorKind::Damaged`] for a missing group or list, which could have held any.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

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
