//! What the verifier needs to know about a function or call.

use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::{AttrList, Place, Type, ValueType};

/// The types of a function or call, and the few other facts that [`verify`](super::Rules::verify) needs.
///
/// ```
/// use irattr::ValueType;
/// use irattr::rules::Signature;
///
/// // call i32 (ptr, ...) @printf(ptr %format, i64 %n)
/// let call = Signature::call(ValueType::integer(32), [ValueType::POINTER])
///     .variadic([ValueType::integer(64)]);
/// assert_eq!(call.type_at(irattr::Place::Param(1)), Some(ValueType::integer(64)));
/// ```
#[derive(Clone, Debug)]
pub struct Signature {
    pub(super) result: ValueType,
    /// The parameters, then a call's variadic arguments.
    pub(super) params: Vec<ValueType>,
    pub(super) fixed_params: usize,
    pub(super) is_variadic: bool,
    pub(super) is_call: bool,
    pub(super) is_intrinsic: bool,
    pub(super) is_inline_asm: bool,
    pub(crate) has_unnamed_addr: bool,
    pub(super) callee: AttrList,
    pub(super) held_types: HashMap<Type, ValueType>,
    pub(super) must_tail: Option<MustTail>,
}

/// The function that a `musttail` call stands in.
#[derive(Clone, Debug)]
pub(super) struct MustTail {
    pub(super) caller: AttrList,
    pub(super) has_tail_convention: bool,
}

impl Signature {
    /// Describes a function that is declared or defined.
    pub fn function(result: ValueType, params: impl IntoIterator<Item = ValueType>) -> Signature {
        let params: Vec<_> = params.into_iter().collect();
        Signature {
            result,
            fixed_params: params.len(),
            params,
            is_variadic: false,
            is_call: false,
            is_intrinsic: false,
            is_inline_asm: false,
            has_unnamed_addr: false,
            callee: AttrList::new(),
            held_types: HashMap::new(),
            must_tail: None,
        }
    }

    /// Describes a call, invoke or callbr by the function type through which it calls.
    pub fn call(result: ValueType, params: impl IntoIterator<Item = ValueType>) -> Signature {
        Signature { is_call: true, ..Signature::function(result, params) }
    }

    /// Says that the parameters end in `...`, and what a call passes there. A function passes `[]`.
    #[must_use]
    pub fn variadic(mut self, arguments: impl IntoIterator<Item = ValueType>) -> Signature {
        self.is_variadic = true;
        self.params.truncate(self.fixed_params);
        self.params.extend(arguments);
        self
    }

    /// Says whether the function, or the one called, is an intrinsic: its name starts `llvm.`.
    #[must_use]
    pub fn intrinsic(self, is_intrinsic: bool) -> Signature {
        Signature { is_intrinsic, ..self }
    }

    /// Says whether the call is to inline assembly.
    #[must_use]
    pub fn inline_asm(self, is_inline_asm: bool) -> Signature {
        Signature { is_inline_asm, ..self }
    }

    /// Says whether the function is `unnamed_addr`, as `jumptable` requires.
    #[must_use]
    pub fn unnamed_addr(self, has_unnamed_addr: bool) -> Signature {
        Signature { has_unnamed_addr, ..self }
    }

    /// Gives the list of the function that a direct call names. A call may have `speculatable` and
    /// `immarg` only where its callee does.
    #[must_use]
    pub fn callee(self, callee: AttrList) -> Signature {
        Signature { callee, ..self }
    }

    /// Says that the call is `musttail`, and gives the list of the function that makes it.
    /// `has_tail_convention` says whether the calling convention is `tailcc` or `swifttailcc`.
    #[must_use]
    pub fn must_tail(self, caller: AttrList, has_tail_convention: bool) -> Signature {
        Signature { must_tail: Some(MustTail { caller, has_tail_convention }), ..self }
    }

    /// Describes a type that an attribute such as `byval` holds. One that is not described counts
    /// as sized.
    #[must_use]
    pub fn held_type(mut self, ty: Type, summary: ValueType) -> Signature {
        self.held_types.insert(ty, summary);
        self
    }

    /// How many parameters come before `...`, if there is one.
    pub(crate) fn variadic_from(&self) -> Option<usize> {
        self.is_variadic.then_some(self.fixed_params)
    }

    /// Whether the result or a parameter is anything but a number or a pointer.
    #[cfg(feature = "module")]
    pub(crate) fn has_vector_or_aggregate(&self) -> bool {
        self.params.iter().chain([&self.result]).any(|ty| ty.is_vector_or_aggregate())
    }

    /// Returns the type of the result or of a parameter, if the signature has that place.
    pub fn type_at(&self, place: Place) -> Option<ValueType> {
        match place {
            Place::Function => None,
            Place::Return => Some(self.result),
            Place::Param(n) => self.params.get(n as usize).copied(),
        }
    }
}
