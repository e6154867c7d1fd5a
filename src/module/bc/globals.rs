//! The records of variables, functions and aliases.
//!
//! From LLVM 5 each starts with the offset and length of its name, which the layouts here leave
//! out. Releases append operands, and a writer may leave off those that are 0.

use super::codes::module;
use super::type_records::Types;
use crate::Align;
use crate::module::convention::Convention;
use crate::module::linkage::Linkage;
use crate::types::TypeId;

/// What a record says, apart from the name.
pub(super) struct GlobalRecord {
    /// What it points to.
    pub(super) ty: Option<TypeId>,
    pub(super) address_space: u64,
    pub(super) linkage: Linkage,
    /// The number of its attribute list, or 0.
    pub(super) list: u64,
    pub(super) sort: Sort,
}

pub(super) enum Sort {
    Variable,
    Function {
        convention: Convention,
        is_definition: bool,
        alignment: Option<Align>,
        unnamed_addr: bool,
    },
    /// With the number of the value that it names. An `ifunc` names none.
    Alias(Option<u64>),
}

impl GlobalRecord {
    /// `None` if the record is malformed.
    pub(super) fn read(code: u64, operands: &[u64], types: &Types) -> Option<GlobalRecord> {
        let written = types.get(*operands.first()?);
        // Up to 3.6 each record has the type of the pointer, and since then that of the pointee.
        let pointee = written.and_then(|ty| types.table.pointee(ty));
        match code {
            module::VARIABLE => variable(operands, written, pointee),
            module::FUNCTION => function(operands, pointee.or(written)),
            module::OLD_ALIAS => old_alias(operands, pointee),
            _ => alias(operands, written, code == module::IFUNC),
        }
    }
}

fn optional(operands: &[u64], at: usize) -> u64 {
    operands.get(at).copied().unwrap_or(0)
}

/// `[type, flags, initializer, linkage, 8 others, list]`
fn variable(
    operands: &[u64],
    written: Option<TypeId>,
    pointee: Option<TypeId>,
) -> Option<GlobalRecord> {
    const LINKAGE: usize = 3;
    const LIST: usize = 12;
    const TYPE_IS_POINTEE: u64 = 1 << 1;
    const ADDRESS_SPACE_SHIFT: u32 = 2;
    let [_, flags, ..] = *operands else { return None };
    let (ty, address_space) = match flags & TYPE_IS_POINTEE {
        0 => (pointee, 0),
        _ => (written, flags >> ADDRESS_SPACE_SHIFT),
    };
    let (linkage, list) = (linkage(optional(operands, LINKAGE)), optional(operands, LIST));
    Some(GlobalRecord { ty, address_space, linkage, list, sort: Sort::Variable })
}

/// `[type, convention, is declaration, linkage, list, alignment, 3 others, unnamed_addr, 6 others,
/// address space]`
fn function(operands: &[u64], ty: Option<TypeId>) -> Option<GlobalRecord> {
    const UNNAMED_ADDR: usize = 9;
    const ADDRESS_SPACE: usize = 16;
    /// As against `local_unnamed_addr`, which is 2.
    const GLOBALLY_UNNAMED: u64 = 1;
    let [_, convention, is_declaration, linkage_code, list, log2_plus_one, ..] = *operands else {
        return None;
    };
    let alignment = match log2_plus_one.checked_sub(1) {
        Some(log2) => Some(Align::from_log2(log2.try_into().ok()?)?),
        None => None,
    };
    let unnamed_addr = optional(operands, UNNAMED_ADDR) == GLOBALLY_UNNAMED;
    Some(GlobalRecord {
        ty,
        address_space: optional(operands, ADDRESS_SPACE),
        linkage: linkage(linkage_code),
        list,
        sort: Sort::Function {
            convention: Convention::from_bits(convention),
            is_definition: is_declaration == 0,
            alignment,
            unnamed_addr,
        },
    })
}

/// `[type, address space, aliasee or resolver, linkage]`
fn alias(operands: &[u64], ty: Option<TypeId>, is_ifunc: bool) -> Option<GlobalRecord> {
    let [_, address_space, aliasee, linkage_code, ..] = *operands else { return None };
    let sort = Sort::Alias((!is_ifunc).then_some(aliasee));
    Some(GlobalRecord { ty, address_space, linkage: linkage(linkage_code), list: 0, sort })
}

/// `[pointer type, aliasee, linkage]`
fn old_alias(operands: &[u64], ty: Option<TypeId>) -> Option<GlobalRecord> {
    let [_, aliasee, linkage_code, ..] = *operands else { return None };
    let sort = Sort::Alias(Some(aliasee));
    Some(GlobalRecord { ty, address_space: 0, linkage: linkage(linkage_code), list: 0, sort })
}

/// An unknown code is external, as in LLVM.
fn linkage(code: u64) -> Linkage {
    use super::codes::linkage::*;
    match code {
        APPENDING => Linkage::Appending,
        INTERNAL => Linkage::Internal,
        EXTERN_WEAK => Linkage::ExternWeak,
        COMMON => Linkage::Common,
        PRIVATE | OLD_LINKER_PRIVATE | OLD_LINKER_PRIVATE_WEAK => Linkage::Private,
        AVAILABLE_EXTERNALLY => Linkage::AvailableExternally,
        WEAK_ANY | OLD_WEAK_ANY => Linkage::WeakAny,
        WEAK_ODR | OLD_WEAK_ODR => Linkage::WeakOdr,
        LINK_ONCE_ANY | OLD_LINK_ONCE_ANY => Linkage::LinkOnceAny,
        LINK_ONCE_ODR | OLD_LINK_ONCE_ODR => Linkage::LinkOnceOdr,
        _ => Linkage::External,
    }
}
