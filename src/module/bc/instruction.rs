//! The type of the value that each instruction gives.
//!
//! In the layouts here a `value` is one operand, or two if it is defined later and so needs its
//! type. An `untyped` is a value that is always one operand.

use super::codes::body::*;
use super::type_records::Types;
use super::values::{Value, Values};
use crate::module::convention::Convention;
use crate::module::typing::Typing;
use crate::types::{Shape, TypeId};

/// Whether the record gives no value and mentions no type, so that it can be passed unread.
pub(super) fn needs_no_reading(code: u64) -> bool {
    let is_terminator = matches!(
        code,
        RETURN
            | BRANCH
            | SWITCH
            | INDIRECT_BRANCH
            | UNREACHABLE
            | RESUME
            | CLEANUP_RETURN
            | CATCH_RETURN
    );
    let is_debug_record = matches!(
        code,
        DEBUG_VALUE
            | DEBUG_DECLARE
            | DEBUG_ASSIGN
            | DEBUG_SIMPLE_VALUE
            | DEBUG_LABEL
            | DEBUG_DECLARE_VALUE
    );
    is_terminator
        || is_debug_record
        || matches!(code, FENCE | OLD_STORE | OLD_ATOMIC_STORE)
        || matches!(
            code,
            BLOCK_COUNT | LOCATION | SAME_LOCATION | OPERAND_BUNDLE | BLOCK_ADDRESS_USERS
        )
}

/// One record. Its methods return `None` if it is not understood.
pub(super) struct Instruction<'a> {
    pub(super) operands: &'a [u64],
    pub(super) values: &'a Values,
    pub(super) types: &'a mut Types,
    /// A type that the instruction mentions besides that of its result. LLVM numbers unnamed
    /// structs by their first use, so to print `byval(%0)` as it does, we must see each use.
    pub(super) mentioned: Option<TypeId>,
}

impl Instruction<'_> {
    fn number(&mut self) -> Option<u64> {
        self.operands.split_off_first().copied()
    }

    fn skip(&mut self, count: u64) -> Option<()> {
        self.operands.split_off(..usize::try_from(count).ok()?).map(drop)
    }

    fn ty(&mut self) -> Option<TypeId> {
        let position = self.number()?;
        self.types.get(position)
    }

    fn value(&mut self) -> Option<Value> {
        self.values.take(&mut self.operands, self.types)
    }

    fn value_type(&mut self) -> Option<TypeId> {
        self.value()?.ty
    }

    fn pointee(&mut self) -> Option<TypeId> {
        let pointer = self.value_type()?;
        self.types.table.pointee(pointer)
    }

    fn intern(&mut self, shape: Shape) -> TypeId {
        self.types.table.intern(shape)
    }

    fn lane_of(&self, ty: TypeId) -> TypeId {
        if let Shape::Vector { element, .. } = *self.types.table.shape(ty) { element } else { ty }
    }

    /// `element`, in a vector if `model` is one.
    fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match *self.types.table.shape(model) {
            Shape::Vector { lanes, scalable, .. } => {
                self.intern(Shape::Vector { lanes, scalable, element })
            }
            _ => element,
        }
    }

    fn member(&self, aggregate: TypeId, index: Option<u64>) -> Option<TypeId> {
        match *self.types.table.shape(aggregate) {
            Shape::Array { element, .. } | Shape::Vector { element, .. } => Some(element),
            _ => self.types.table.parts(aggregate).get(usize::try_from(index?).ok()?).copied(),
        }
    }

    /// The type of the result of all but a call; `void` if there is none.
    pub(super) fn result(&mut self, code: u64) -> Option<TypeId> {
        match code {
            // `[value, ...]`, where the result is of the value's type.
            UNARY | BINARY | FREEZE | SELECT | OLD_SELECT | INSERT_ELEMENT | INSERT_VALUE => {
                self.value_type()
            }
            // `[type, ...]`
            PHI | LANDING_PAD | OLD_LANDING_PAD => self.ty(),
            CATCH_PAD | CLEANUP_PAD | CATCH_SWITCH => Some(self.intern(Shape::Token)),
            // `[value, type, operation]`
            CAST => self.value().and_then(|_| self.ty()),
            // `[value, untyped, predicate]`
            COMPARE | OLD_COMPARE => {
                let (operand, flag) = (self.value_type()?, self.intern(Shape::Integer(1)));
                Some(self.shaped_like(operand, flag))
            }
            // `[vector value, index value]`
            EXTRACT_ELEMENT => self.value_type().map(|vector| self.lane_of(vector)),
            // `[vector value, untyped, mask value]`
            SHUFFLE_VECTOR => {
                let (vector, (), mask) = (self.value_type()?, self.skip(1)?, self.value_type()?);
                Some(self.shaped_like(mask, self.lane_of(vector)))
            }
            // `[aggregate value, indexes...]`
            EXTRACT_VALUE => {
                let aggregate = self.value_type()?;
                self.operands.iter().try_fold(aggregate, |ty, index| self.member(ty, Some(*index)))
            }
            // `[type of the list, untyped, type]`
            VA_ARG => self.skip(2).and_then(|()| self.ty()),
            ALLOCA => self.alloca(),
            // `[pointer value, type from 3.7, alignment, is volatile]`
            LOAD => self.load(2),
            // The same, and then `[ordering, scope]`.
            ATOMIC_LOAD => self.load(4),
            // `[pointer value, value, ...]`
            STORE | ATOMIC_STORE => {
                self.mentioned = self.value().and_then(|_| self.value_type());
                Some(self.intern(Shape::Void))
            }
            // `[pointer value, value, ...]`
            ATOMIC_RMW => self.value().and_then(|_| self.value_type()),
            CMPXCHG => {
                self.value().and_then(|_| self.value_type()).map(|ty| self.with_success_flag(ty))
            }
            // `[pointer value, untyped, ...]`
            OLD_ATOMIC_RMW => self.pointee(),
            OLD_CMPXCHG => {
                /// Before 3.5 it had fewer, and gave only the old value.
                const OPERANDS_WITH_WEAK_FLAG: usize = 8;
                let has_flag = self.operands.len() >= OPERANDS_WITH_WEAK_FLAG;
                self.pointee().map(|ty| if has_flag { self.with_success_flag(ty) } else { ty })
            }
            // `[flags, type, pointer value, index values...]`
            GEP => {
                self.mentioned = self.skip(1).and_then(|()| self.ty());
                self.element_pointer()
            }
            OLD_GEP | OLD_INBOUNDS_GEP => self.element_pointer(),
            _ => None,
        }
    }

    /// Only the number of operands tells whether the type is among them.
    fn load(&mut self, operands_after_type: usize) -> Option<TypeId> {
        let pointee = self.pointee();
        if self.operands.len() > operands_after_type { self.ty() } else { pointee }
    }

    fn with_success_flag(&mut self, ty: TypeId) -> TypeId {
        let flag = self.intern(Shape::Integer(1));
        self.intern(Shape::Struct { packed: false, fields: [ty, flag].into() })
    }

    /// `[type, type of the count, count, flags, address space?]`
    fn alloca(&mut self) -> Option<TypeId> {
        const GIVES_POINTEE: u64 = 1 << 6;
        let (ty, (), flags) = (self.ty()?, self.skip(2)?, self.number()?);
        let address_space = self.number().unwrap_or(0) as u32;
        Some(if flags & GIVES_POINTEE == 0 {
            ty
        } else {
            self.types.table.pointer(address_space, Some(ty))
        })
    }

    /// `[pointer value, index values...]`
    fn element_pointer(&mut self) -> Option<TypeId> {
        let mut model = self.value_type()?;
        let Shape::Pointer { address_space, mut pointee } =
            *self.types.table.shape(self.lane_of(model))
        else {
            return None;
        };
        // The first index steps over whole pointees, and does not enter one.
        let mut is_first = true;
        while !self.operands.is_empty() {
            let index = self.value()?;
            model = index.ty.filter(|&ty| self.lane_of(ty) != ty).unwrap_or(model);
            if !std::mem::take(&mut is_first) {
                pointee = pointee
                    .and_then(|aggregate| self.member(aggregate, index.index.map(u64::from)));
            }
        }
        let pointer = self.types.table.pointer(address_space, pointee);
        Some(self.shaped_like(model, pointer))
    }

    /// Returns the types of a call, and the target of its callee. The three records start
    ///
    /// - `call`: `[list, flags, fast-math flags?]`
    /// - `invoke`: `[list, flags, normal block, unwind block]`
    /// - `callbr`: `[list, flags, default block, count, blocks...]`
    ///
    /// and go on `[function type?, callee value, untyped arguments..., variadic values...]`.
    pub(super) fn call(&mut self, code: u64) -> Option<(Typing, u32)> {
        const INVOKE_HAS_TYPE: u64 = 1 << 13;
        const MUST_TAIL: u64 = 1 << 14;
        const HAS_TYPE: u64 = 1 << 15;
        const HAS_FAST_MATH: u64 = 1 << 17;
        let ((), flags) = (self.skip(1)?, self.number()?);
        let has = |flag: u64| flags & flag != 0;
        let (before_callee, gives_type) = match code {
            CALL => (u64::from(has(HAS_FAST_MATH)), has(HAS_TYPE)),
            INVOKE => (2, has(INVOKE_HAS_TYPE)),
            _ => (self.skip(1).and_then(|()| self.number())?, has(HAS_TYPE)),
        };
        self.skip(before_callee)?;
        let given = if gives_type { Some(self.ty()?) } else { None };
        let callee = self.value()?;
        let ty = given.or_else(|| self.types.table.pointee(callee.ty?))?;
        let Shape::Function { result, params, variadic } = self.types.table.shape(ty) else {
            return None;
        };
        self.operands.split_off(..params.len())?;
        let fixed_params = variadic.then_some(params.len());
        // The flags start with the convention, but for the bit of a call that says `tail`.
        let convention = Convention::from_bits(if code == INVOKE { flags } else { flags >> 1 });
        let mut typing = Typing {
            convention,
            result: *result,
            params: params.to_vec(),
            fixed_params,
            is_must_tail: code == CALL && has(MUST_TAIL),
        };
        while !self.operands.is_empty() {
            typing.params.push(self.value_type()?);
        }
        Some((typing, callee.target))
    }
}
