//! What LLVM knows of a callee by its name, and of arguments by their values.

/// What LLVM knows by name of an intrinsic or a library function, beyond its attributes: when an
/// unused call of it may be deleted.
///
/// Get it from `Intrinsics::builtin` or `Library::builtin` in the module `known`, and give it to
/// [`CallSite::with_builtin`](super::CallSite::with_builtin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    pub(crate) removal: Removal,
    /// `nobuiltin` says that a call is not of the library's function. It cannot say so of an intrinsic.
    pub(crate) is_of_library: bool,
}

/// When an unused call may be deleted. The tables of `known` say which function has which rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Removal {
    ByAttributes,
    /// It does nothing, and is there for the debugger.
    Never,
    /// It allocates, or its effects are there only to keep it in its place.
    Always,
    /// It checks its first argument.
    IfTrue,
    /// It assumes its first argument, and whatever its bundles say.
    IfTrueWithoutBundles,
    /// It marks the lifetime of its last argument.
    IfSlotIsUnused,
    /// Its last argument says whether floating-point exceptions matter.
    UnlessStrict,
    /// It frees its first argument.
    IfNull,
    /// It leaves `errno` alone if its arguments are within one of these.
    IfWithin(Boxes),
}

/// What a host knows of one argument of a call, for
/// [`CallSite::with_arguments`](super::CallSite::with_arguments).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument(Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Unknown,
    Null,
    Undefined,
    True,
    UnusedSlot,
    LaxExceptions,
    /// The bits of an `f64`.
    Float(u64),
}

impl Argument {
    /// Any value that is none of the others.
    pub const UNKNOWN: Argument = Argument(Value::Unknown);
    /// The constant `null`.
    pub const NULL: Argument = Argument(Value::Null);
    /// The constant `undef` or `poison`.
    pub const UNDEFINED: Argument = Argument(Value::Undefined);
    /// The constant `i1 true`.
    pub const TRUE: Argument = Argument(Value::True);
    /// An `alloca` that nothing uses but `llvm.lifetime.start` and `.end`.
    pub const UNUSED_SLOT: Argument = Argument(Value::UnusedSlot);
    /// The metadata `!"fpexcept.ignore"` or `!"fpexcept.maytrap"`.
    pub const LAX_EXCEPTIONS: Argument = Argument(Value::LaxExceptions);

    /// Returns a floating-point constant. One that an `f64` cannot hold exactly is
    /// [`UNKNOWN`](Self::UNKNOWN).
    pub const fn float(value: f64) -> Argument {
        Argument(Value::Float(value.to_bits()))
    }

    /// `bounds` are a lowest and a highest `f64`.
    fn is_within(self, bounds: &[[u8; 8]]) -> bool {
        let (Value::Float(bits), &[lowest, highest]) = (self.0, bounds) else { return false };
        // This order has a place for each NaN, and tells the two zeros apart.
        let compare = |bound| f64::from_bits(bits).total_cmp(&f64::from_le_bytes(bound));
        compare(lowest).is_ge() && compare(highest).is_le()
    }
}

/// Each box has the lowest and the highest `f64` for each of `params` parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Boxes {
    pub(crate) params: usize,
    pub(crate) bytes: &'static [u8],
}

impl Boxes {
    pub(super) fn contain(self, arguments: &[Argument]) -> bool {
        let (bounds, _) = self.bytes.as_chunks();
        let is_inside = |bounds: &[_]| {
            arguments.iter().zip(bounds.chunks(2)).all(|(argument, own)| argument.is_within(own))
        };
        arguments.len() == self.params && bounds.chunks(2 * self.params).any(is_inside)
    }
}
