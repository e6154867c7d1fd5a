//! How one function or call passes its values, in terms that hold across modules.

use crate::attr::row::{Fits, Traits};
use crate::module::{Module, Site};
use crate::{Align, Attr, Kind, Place, ValueType};

/// No target has wider registers for integers, so none extends an integer of this width.
const REGISTER_BITS: u32 = 64;

/// All that bears on the ABI, without the names of types: Rust's `[24 x i8]` is C's `%struct.item`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Convention {
    pub(super) result: Passing,
    /// The parameters, then a call's variadic arguments.
    pub(super) params: Box<[Passing]>,
    /// How many of `params` come before `...`, if there is one.
    pub(super) variadic_from: Option<usize>,
    /// `void ()`, which compilers also write for a function whose address is all that they need.
    pub(super) may_be_placeholder: bool,
}

/// How one value is passed.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Passing {
    /// How many parameters another compiler may spread it over: 2 for `{ i64, i64 }` or `i128`.
    pub(super) scalars: u64,
    /// Those that bear on the ABI.
    pub(super) attrs: Box<[Attr]>,
    /// The size in bytes of the type that `byval`, `sret` or their kin hold.
    pub(super) held_size: Option<u64>,
    /// The alignment of the copy that `byval` puts on the stack.
    pub(super) copy_align: Option<u64>,
}

impl Convention {
    /// `None` without a signature.
    pub(super) fn of(module: &Module, site: &Site) -> Option<Convention> {
        let signature = site.signature()?;
        let places = (0..).map(Place::Param);
        let types = places.map_while(|place| Some((place, signature.type_at(place)?)));
        let params: Box<[_]> =
            types.map(|(place, ty)| Passing::of(module, site, place, ty)).collect();
        let result = signature.type_at(Place::Return)?;
        Some(Convention {
            result: Passing::of(module, site, Place::Return, result),
            variadic_from: signature.variadic_from(),
            may_be_placeholder: result == ValueType::VOID && params.is_empty(),
            params,
        })
    }

    /// The parameter that points to room for the result.
    pub(super) fn sret(&self) -> Option<usize> {
        self.params.iter().position(|param| param.get(Kind::SRET).is_some())
    }
}

impl Passing {
    fn of(module: &Module, site: &Site, place: Place, ty: ValueType) -> Passing {
        let set = site.attrs().get(place);
        let width = ty.integer_width().filter(|_| ty.is(Fits::Integer));
        let fills_register = width.is_some_and(|width| width >= REGISTER_BITS);
        let kinds = set.kinds().filter(|kind| kind.row().traits.contains(Traits::ABI));
        let kinds = kinds.filter(|&kind| !(fills_register && is_extension(kind)));
        let attrs: Box<[_]> = kinds.filter_map(|kind| set.get(kind)).collect();
        let layout = attrs.iter().find_map(Attr::as_type).and_then(|ty| module.layout_of(ty));
        // A slot of the stack is aligned as a pointer is, whatever less is asked for. So Rust's
        // `align 4` and clang's `align 8` are the same on x86-64.
        let copy_align = set.alignment().or(layout.map(|layout| layout.align()));
        let copy_align = copy_align.filter(|_| set.has(Kind::BY_VAL)).map(Align::bytes);
        let slot = module.pointer_layout().map_or(1, |pointer| pointer.size());
        Passing {
            scalars: match width {
                Some(width) => width.div_ceil(REGISTER_BITS).into(),
                None => module.flattened(ty).scalars.len() as u64,
            },
            attrs,
            held_size: layout.map(|layout| layout.size()),
            copy_align: copy_align.map(|align| align.max(slot)),
        }
    }

    pub(super) fn get(&self, kind: Kind) -> Option<&Attr> {
        self.attrs.iter().find(|attr| attr.kind() == Some(kind))
    }

    pub(super) fn extension(&self) -> Option<&Attr> {
        self.attrs.iter().find(|attr| attr.kind().is_some_and(is_extension))
    }

    /// `byval` or one of its kin, which say that the value is in memory and what it is.
    pub(super) fn in_memory(&self) -> Option<&Attr> {
        self.attrs.iter().find(|attr| attr.as_type().is_some())
    }
}

pub(super) fn is_extension(kind: Kind) -> bool {
    kind == Kind::SIGN_EXT || kind == Kind::ZERO_EXT
}
