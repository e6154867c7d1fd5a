//! The type of the value that each instruction gives.

use super::type_records::Types;
use super::values::{Value, Values};
use crate::module::typing::Typing;
use crate::types::{Shape, TypeId};

/// The record codes of block 12. Where a layout was replaced, the old one comes first.
pub(super) mod code {
    pub(crate) const INVOKE: u64 = 13;
    pub(crate) const CALL: u64 = 34;
    pub(crate) const CALLBR: u64 = 57;

    pub(super) const CAST: u64 = 3;
    pub(super) const EXTRACT_ELEMENT: u64 = 6;
    pub(super) const SHUFFLE_VECTOR: u64 = 8;
    pub(super) const ALLOCA: u64 = 19;
    pub(super) const LOAD: u64 = 20;
    pub(super) const VA_ARG: u64 = 23;
    pub(super) const EXTRACT_VALUE: u64 = 26;
    pub(super) const OLD_CMPXCHG: u64 = 37;
    pub(super) const OLD_ATOMIC_RMW: u64 = 38;
    pub(super) const ATOMIC_LOAD: u64 = 41;
    pub(super) const GEP: u64 = 43;
    pub(super) const CMPXCHG: u64 = 46;
    pub(super) const ATOMIC_RMW: u64 = 59;

    pub(super) const OLD_GEPS: [u64; 2] = [4, 30];
    pub(super) const COMPARISONS: [u64; 2] = [9, 28];
    /// Arithmetic, `select`, `insertelement`, `insertvalue` and `freeze`.
    pub(super) const LIKE_FIRST_OPERAND: [u64; 7] = [2, 5, 7, 27, 29, 56, 58];
    /// `phi` and `landingpad`.
    pub(super) const TYPE_FIRST: [u64; 3] = [16, 40, 47];
    /// `catchpad`, `cleanuppad` and `catchswitch`.
    pub(super) const PADS: [u64; 3] = [50, 51, 52];
    pub(super) const STORES: [u64; 2] = [44, 45];
    /// The other terminators, old stores, `fence`, and records that are not instructions.
    pub(super) const NO_VALUE: [u64; 22] =
        [1, 10, 11, 12, 15, 24, 31, 33, 35, 36, 39, 42, 48, 49, 55, 60, 61, 62, 63, 64, 65, 66];
}

/// One record. Its methods return `None` if it is not understood.
pub(super) struct Instruction<'a> {
    pub(super) operands: &'a [u64],
    pub(super) values: &'a Values,
    pub(super) types: &'a mut Types,
    /// A type that the instruction mentions besides that of its result.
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
            code::CAST => self.value().and_then(|_| self.ty()),
            code::EXTRACT_ELEMENT => self.value_type().map(|vector| self.lane_of(vector)),
            code::SHUFFLE_VECTOR => {
                let (vector, (), mask) = (self.value_type()?, self.skip(1)?, self.value_type()?);
                Some(self.shaped_like(mask, self.lane_of(vector)))
            }
            code::ALLOCA => self.alloca(),
            code::LOAD | code::ATOMIC_LOAD => {
                let pointee = self.pointee();
                // From 3.7 the type comes before the alignment and the other flags.
                let flags = if code == code::LOAD { 2 } else { 4 };
                if self.operands.len() > flags { self.ty() } else { pointee }
            }
            code::VA_ARG => self.skip(2).and_then(|()| self.ty()),
            code::EXTRACT_VALUE => {
                let aggregate = self.value_type()?;
                self.operands.iter().try_fold(aggregate, |ty, index| self.member(ty, Some(*index)))
            }
            // Before 3.5, `cmpxchg` gave only the old value.
            code::OLD_CMPXCHG if self.operands.len() < 8 => self.pointee(),
            code::OLD_CMPXCHG => self.pointee().map(|ty| self.with_success_flag(ty)),
            code::CMPXCHG => {
                self.value().and_then(|_| self.value_type()).map(|ty| self.with_success_flag(ty))
            }
            code::OLD_ATOMIC_RMW => self.pointee(),
            code::ATOMIC_RMW => self.value().and_then(|_| self.value_type()),
            code::GEP => {
                self.mentioned = self.skip(1).and_then(|()| self.ty());
                self.element_pointer()
            }
            _ if code::OLD_GEPS.contains(&code) => self.element_pointer(),
            _ if code::COMPARISONS.contains(&code) => {
                let (operand, flag) = (self.value_type()?, self.intern(Shape::Integer(1)));
                Some(self.shaped_like(operand, flag))
            }
            _ if code::LIKE_FIRST_OPERAND.contains(&code) => self.value_type(),
            _ if code::TYPE_FIRST.contains(&code) => self.ty(),
            _ if code::PADS.contains(&code) => Some(self.intern(Shape::Token)),
            _ if code::STORES.contains(&code) => {
                self.mentioned = self.value().and_then(|_| self.value_type());
                Some(self.intern(Shape::Void))
            }
            _ => code::NO_VALUE.contains(&code).then(|| self.intern(Shape::Void)),
        }
    }

    fn with_success_flag(&mut self, ty: TypeId) -> TypeId {
        let flag = self.intern(Shape::Integer(1));
        self.intern(Shape::Struct { packed: false, fields: [ty, flag].into() })
    }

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
                pointee = pointee.and_then(|aggregate| self.member(aggregate, index.index));
            }
        }
        let pointer = self.types.table.pointer(address_space, pointee);
        Some(self.shaped_like(model, pointer))
    }

    /// The types of a call, invoke or callbr.
    pub(super) fn call(&mut self, code: u64) -> Option<Typing> {
        let ((), flags) = (self.skip(1)?, self.number()?);
        let has_flag = |bit: u32| flags >> bit & 1 == 1;
        // What stands before the callee: fast-math flags, or the blocks that follow.
        let (before_callee, gives_type) = match code {
            code::CALL => (u64::from(has_flag(17)), has_flag(15)),
            code::INVOKE => (2, has_flag(13)),
            _ => (self.skip(1).and_then(|()| self.number())?, has_flag(15)),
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
        let mut typing =
            Typing { result: *result, params: params.to_vec(), fixed_params, role: callee.role };
        while !self.operands.is_empty() {
            typing.params.push(self.value_type()?);
        }
        Some(typing)
    }
}
