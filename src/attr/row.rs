//! The columns of the kind table, and the macro that turns its rows into constants.

use alloc::string::String;
use alloc::vec::Vec;

use bitflags::bitflags;

use super::Place;

/// All that is true of one kind.
pub(crate) struct Row {
    pub(crate) spelling: &'static str,
    /// The row's doc comment.
    pub(crate) summary: &'static str,
    /// The number that stands for the kind in bitcode.
    pub(crate) code: u8,
    pub(crate) payload: Payload,
    pub(crate) places: Places,
    pub(crate) intersect: Intersect,
    pub(crate) fits: Fits,
    /// The first LLVM release that has the kind in some form; 5 stands for 5 and before.
    pub(crate) since: u8,
    pub(crate) older: Older,
    pub(crate) traits: Traits,
}

/// What an attribute of the kind holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payload {
    Flag,
    Type,
    Align,
    StackAlign,
    AllocKind,
    AllocSize,
    Bytes,
    /// A flag that may be limited to a number of bytes.
    OptionalBytes,
    Captures,
    DenormalFpEnv,
    FpClass,
    Memory,
    UnwindTable,
    VScaleRange,
    Range,
    ByteRanges,
}

impl Payload {
    /// Whether a set holds the payload as one integer, in or beside its flag word.
    pub(crate) const fn is_int(self) -> bool {
        !matches!(self, Payload::Flag) && !self.is_object()
    }

    /// Whether a set holds the payload out of line.
    pub(crate) const fn is_object(self) -> bool {
        use Payload as P;
        match self {
            P::Type | P::Range | P::ByteRanges | P::OptionalBytes => true,
            P::Flag | P::Align | P::StackAlign | P::AllocKind | P::AllocSize | P::Bytes => false,
            P::Captures | P::DenormalFpEnv | P::FpClass | P::Memory => false,
            P::UnwindTable | P::VScaleRange => false,
        }
    }

    /// Whether a value that we cannot read could be a newer LLVM's, not a mistake.
    pub(crate) const fn may_gain_values(self) -> bool {
        use Payload as P;
        match self {
            // LLVM adds words to these, and gives flags payloads.
            P::AllocKind | P::Captures | P::DenormalFpEnv | P::FpClass | P::Memory => true,
            P::UnwindTable | P::Flag => true,
            P::Align | P::StackAlign | P::AllocSize | P::Bytes | P::OptionalBytes => false,
            P::VScaleRange | P::Range | P::ByteRanges | P::Type => false,
        }
    }

    /// The bits that a set reserves for the payload beside its flag word: none, or a power of two
    /// up to 64, so that fields laid out widest first never straddle two words.
    pub(super) const fn packed_bits(self) -> u32 {
        match self {
            Payload::AllocSize | Payload::Bytes | Payload::VScaleRange => 64,
            Payload::FpClass | Payload::Memory => 16,
            Payload::AllocKind
            | Payload::Captures
            | Payload::DenormalFpEnv
            | Payload::UnwindTable => 8,
            Payload::Flag | Payload::Align | Payload::StackAlign => 0,
            Payload::Type | Payload::Range | Payload::ByteRanges | Payload::OptionalBytes => 0,
        }
    }
}

bitflags! {
    /// Where the kind may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Places: u8 {
        const FUNCTION = 1;
        const RETURN = 1 << 1;
        const PARAM = 1 << 2;
    }
}

impl Places {
    pub(crate) const fn of(place: Place) -> Places {
        match place {
            Place::Function => Places::FUNCTION,
            Place::Return => Places::RETURN,
            Place::Param(_) => Places::PARAM,
        }
    }

    /// The places in words, to follow "applies only to".
    pub(crate) fn describe(self) -> String {
        let names = [
            (Places::FUNCTION, "functions"),
            (Places::RETURN, "results"),
            (Places::PARAM, "parameters"),
        ];
        let present = names.iter().filter(|(place, _)| self.contains(*place));
        present.map(|(_, name)| *name).collect::<Vec<_>>().join(" and ")
    }
}

/// What becomes of the kind when two calls are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intersect {
    /// Kept if both have it.
    And,
    /// The smaller value is kept if both have it.
    Min,
    /// The payload has its own way to weaken.
    Custom,
    /// Both must have the same, or neither.
    Preserve,
}

/// The types of value that the kind can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fits {
    Any,
    /// Anything but `void`.
    Value,
    Integer,
    /// An integer or a byte type, which can be widened to fill a register.
    Extensible,
    /// An integer or a vector of them.
    Integers,
    Pointer,
    /// A pointer or a vector of them.
    Pointers,
    /// A float, or a vector, array or uniform literal struct of them.
    Floats,
}

/// What to do for a release that lacks the kind and has no other spelling for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Older {
    /// A hint or a promise: the program means the same without it.
    Drop,
    /// ABI, security or required semantics.
    Refuse,
}

bitflags! {
    /// The rules that single out the kind.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        /// On a parameter or result, it changes how the value is passed.
        const ABI = 1;
        /// Removing it from a value whose type changed may change what the program does.
        const UNSAFE_TO_DROP = 1 << 1;
        /// Breaking it is undefined behaviour at once, rather than poison.
        const IMPLIES_UB = 1 << 2;
        /// At most one parameter of a function has it, not counting a call's variadic arguments.
        const ONCE = 1 << 3;
        /// Inlining needs it on both caller and callee, or on neither.
        const INLINE_MATCH = 1 << 4;
        /// After inlining, the caller has it if either had it.
        const INLINE_OR = 1 << 5;
        /// After inlining, the caller has it if both had it.
        const INLINE_AND = 1 << 6;
        /// Beside `ONCE`: the variadic arguments count too.
        const EVEN_VARIADIC = 1 << 7;
    }
}

macro_rules! kinds {
    ($(
        #[doc = $summary:literal]
        $name:ident $spelling:literal $code:literal $payload:ident [$($place:ident)+]
        $intersect:ident $fits:ident $since:literal $older:ident [$($trait:ident)*];
    )+) => {
        use super::row::{Fits, Intersect, Older, Payload, Places, Row, Traits};
        use super::{Attr, Kind};

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum RowNumber { $($name),+ }

        pub(super) const ROWS: &[Row] = &[$(Row {
            spelling: $spelling,
            summary: $summary.trim_ascii(),
            code: $code,
            payload: Payload::$payload,
            places: Places::empty()$(.union(Places::$place))+,
            intersect: Intersect::$intersect,
            fits: Fits::$fits,
            since: $since,
            older: Older::$older,
            traits: Traits::empty()$(.union(Traits::$trait))*,
        }),+];

        impl Kind {
            $(
                #[doc = concat!("`", $spelling, "`.", $summary)]
                pub const $name: Kind = Kind::from_row(RowNumber::$name as usize);
            )+

            /// The kind that LLVM spells `word`.
            pub(crate) fn from_spelling(word: &str) -> Option<Kind> {
                match word {
                    $($spelling => Some(Kind::$name),)+
                    _ => None,
                }
            }

            /// The live kind that has `code` in bitcode.
            pub(crate) fn from_code(code: u64) -> Option<Kind> {
                match code {
                    $($code => Some(Kind::$name),)+
                    _ => None,
                }
            }
        }

        impl Attr {
            $(kinds!(@constant $payload $name $spelling $summary);)+
        }
    };
    (@constant Flag $name:ident $spelling:literal $summary:literal) => {
        #[doc = concat!("`", $spelling, "`.", $summary)]
        pub const $name: Attr = Attr::scalar(Kind::$name, 0);
    };
    (@constant OptionalBytes $name:ident $spelling:literal $summary:literal) => {
        #[doc = concat!("`", $spelling, "` without a size.", $summary)]
        pub const $name: Attr = Attr::optional_bytes(Kind::$name, super::ALL_BYTES);
    };
    (@constant $($other:tt)+) => {};
}
pub(super) use kinds;
