//! All the attribute code that a host needs: one function each way, the same for every release.
//!
//! This host names a type by the address of its `LLVMTypeRef`. For a library before 12, which lacks
//! the functions for types, leave out the arms that call them.

#![expect(unsafe_op_in_unsafe_fn, reason = "nearly every line calls LLVM")]

use std::ffi::c_uint;
use std::ptr::null_mut;

use irattr::c_api::{Bridge, Imported, Record};
use irattr::rules::Loss;
use irattr::{Attrs, Error, Place, Type};

use crate::ffi::{Llvm, Ref};

/// A function in a context of the library that `bridge` was made for.
pub(crate) struct Function<'a> {
    pub(crate) llvm: &'a Llvm,
    pub(crate) bridge: &'a Bridge,
    pub(crate) context: Ref,
    pub(crate) value: Ref,
}

impl Function<'_> {
    /// # Safety
    /// Each type in `attrs` must be the address of a type of the function's context.
    pub(crate) unsafe fn write(&self, place: Place, attrs: &Attrs) -> Result<Vec<Loss>, Error> {
        let (c, cx, exported) = (self.llvm, self.context, self.bridge.export(place, attrs)?);
        for record in exported.records() {
            let attribute = match record {
                Record::Enum { kind, value } => c.CreateEnumAttribute(cx, *kind, *value),
                Record::String { key: k, value: v } => {
                    c.CreateStringAttribute(cx, k.as_ptr(), k.len() as _, v.as_ptr(), v.len() as _)
                }
                Record::Type { kind, ty } => {
                    c.CreateTypeAttribute(cx, *kind, ty.id().expect("an address") as Ref)
                }
                Record::Range { kind, bits, lower: l, upper: u } => {
                    c.CreateConstantRangeAttribute(cx, *kind, *bits, l.as_ptr(), u.as_ptr())
                }
                _ => unreachable!("no release up to 23 needs {record:?}"),
            };
            c.AddAttributeAtIndex(self.value, place.to_llvm_index()?, attribute);
        }
        Ok(exported.losses().to_vec())
    }

    /// # Safety
    /// The function must be alive.
    pub(crate) unsafe fn read(&self, place: Place) -> Result<Imported, Error> {
        let (c, index) = (self.llvm, place.to_llvm_index()?);
        let mut found = vec![null_mut(); c.GetAttributeCountAtIndex(self.value, index) as usize];
        c.GetAttributesAtIndex(self.value, index, found.as_mut_ptr());
        let bytes = |get: unsafe fn(&Llvm, Ref, *mut c_uint) -> *const u8, it, mut length| {
            let start = get(c, it, &mut length); // Null for an empty string, so no slice is made.
            Vec::from_iter((0..length as usize).map(|at| *start.add(at)))
        };
        let kind = |it| c.GetEnumAttributeKind(it);
        let records = found.into_iter().map(|it| match () {
            _ if c.IsStringAttribute(it) != 0 => Record::String {
                key: bytes(Llvm::GetStringAttributeKind, it, 0),
                value: bytes(Llvm::GetStringAttributeValue, it, 0),
            },
            _ if c.IsEnumAttribute(it) != 0 => {
                Record::Enum { kind: kind(it), value: c.GetEnumAttributeValue(it) }
            }
            _ if c.IsTypeAttribute(it) == 0 => Record::Opaque { kind: kind(it) },
            _ => {
                Record::Type { kind: kind(it), ty: Type::from_id(c.GetTypeAttributeValue(it) as _) }
            }
        });
        self.bridge.import(place, records)
    }
}
