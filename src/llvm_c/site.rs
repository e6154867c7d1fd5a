//! The functions and calls of LLVM's modules.
//!
//! SAFETY, throughout: a [`Site`] or a [`ModuleRef`] is alive while we hold it, which is during one
//! call of `Llvm`. Each function is called only for the sort of value that it takes.

use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{CStr, c_uint};
use core::iter::successors;

use super::context::{LlvmContext, Shown};
use super::functions::{AttributeRef, ModuleRef, TypeRef, ValueRef};
use crate::{Error, Place, SiteKind};

/// A function or a call.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    llvm: &'a LlvmContext,
    value: ValueRef,
    pub(super) kind: SiteKind,
}

impl<'a> Site<'a> {
    /// Returns `None` for any other value.
    ///
    /// # Safety
    /// `value` must outlive the site.
    pub(super) unsafe fn of(llvm: &'a LlvmContext, value: ValueRef) -> Option<Site<'a>> {
        let c = &llvm.c;
        let is = |test: unsafe extern "C" fn(ValueRef) -> Option<ValueRef>, value| unsafe {
            test(value).is_some()
        };
        let calls = [c.LLVMIsACallInst, c.LLVMIsAInvokeInst, c.LLVMIsACallBrInst];
        let kind = if is(c.LLVMIsAFunction, value) {
            SiteKind::Function
        } else if !calls.into_iter().any(|test| is(test, value)) {
            return None;
        } else if is(c.LLVMIsAInlineAsm, unsafe { (c.LLVMGetCalledValue)(value) }) {
            SiteKind::InlineAsm
        } else {
            SiteKind::Call
        };
        Some(Site { llvm, value, kind })
    }

    /// The C API has each function twice.
    fn either<T>(self, for_function: T, for_call: T) -> T {
        if self.kind == SiteKind::Function { for_function } else { for_call }
    }

    pub(super) fn is_in_its_context(self) -> bool {
        let c = &self.llvm.c;
        self.llvm.raw == unsafe { (c.LLVMGetTypeContext)((c.LLVMTypeOf)(self.value)) }
    }

    /// A call that is not yet inserted has none.
    pub(super) fn module(self) -> Option<ModuleRef> {
        let c = &self.llvm.c;
        unsafe {
            let function = match self.kind {
                SiteKind::Function => self.value,
                _ => (c.LLVMGetBasicBlockParent)((c.LLVMGetInstructionParent)(self.value)?)?,
            };
            (c.LLVMGetGlobalParent)(function)
        }
    }

    pub(super) fn triple(self) -> Option<&'a [u8]> {
        let module = self.module()?;
        Some(unsafe { CStr::from_ptr((self.llvm.c.LLVMGetTarget)(module)) }.to_bytes())
    }

    /// For a call, the number of its arguments.
    pub(super) fn param_count(self) -> u32 {
        let c = &self.llvm.c;
        unsafe { self.either(c.LLVMCountParams, c.LLVMGetNumArgOperands)(self.value) }
    }

    /// Each place, with LLVM's index for it.
    pub(super) fn places(self) -> impl Iterator<Item = (Place, c_uint)> {
        let indices = [c_uint::MAX].into_iter().chain(0..=self.param_count());
        indices.map(|index| (Place::from_llvm_index(index), index))
    }

    pub(super) fn param_type(self, place: Place) -> Option<TypeRef> {
        let (c, Place::Param(n)) = (&self.llvm.c, place) else { return None };
        let param = self.either(c.LLVMGetParam, c.LLVMGetOperand);
        (n < self.param_count()).then(|| unsafe { (c.LLVMTypeOf)(param(self.value, n)) })
    }

    pub(super) fn attributes(self, index: c_uint) -> Vec<AttributeRef> {
        let c = &self.llvm.c;
        let count = self.either(c.LLVMGetAttributeCountAtIndex, c.LLVMGetCallSiteAttributeCount);
        let fill = self.either(c.LLVMGetAttributesAtIndex, c.LLVMGetCallSiteAttributes);
        unsafe {
            let count = count(self.value, index) as usize;
            let mut found = Vec::with_capacity(count);
            fill(self.value, index, found.as_mut_ptr());
            found.set_len(count);
            found
        }
    }

    pub(super) fn add(self, index: c_uint, attribute: AttributeRef) {
        let c = &self.llvm.c;
        let add = self.either(c.LLVMAddAttributeAtIndex, c.LLVMAddCallSiteAttribute);
        unsafe { add(self.value, index, attribute) }
    }

    pub(super) fn remove(self, index: c_uint, attribute: AttributeRef) {
        let c = &self.llvm.c;
        match self.llvm.show(attribute) {
            Shown::String { key, .. } => {
                let remove = self.either(
                    c.LLVMRemoveStringAttributeAtIndex,
                    c.LLVMRemoveCallSiteStringAttribute,
                );
                unsafe { remove(self.value, index, key.as_ptr(), key.len() as c_uint) }
            }
            Shown::Type { kind, .. } | Shown::Other { kind } => {
                let remove = self
                    .either(c.LLVMRemoveEnumAttributeAtIndex, c.LLVMRemoveCallSiteEnumAttribute);
                unsafe { remove(self.value, index, kind) }
            }
        }
    }

    /// LLVM's text of a declaration, from the start of its parameters on.
    pub(super) fn print_from_params(self) -> String {
        let text = unsafe { self.llvm.take((self.llvm.c.LLVMPrintValueToString)(self.value)) };
        text.split_once('(').map_or("", |(_, rest)| rest.trim_end()).into()
    }
}

impl LlvmContext {
    /// Each function of `module`, followed by its calls.
    pub(super) fn sites(&self, module: ModuleRef) -> impl Iterator<Item = Site<'_>> {
        let c = &self.c;
        let functions = unsafe {
            successors((c.LLVMGetFirstFunction)(module), |it| (c.LLVMGetNextFunction)(*it))
        };
        let values = functions.flat_map(move |function| unsafe {
            let blocks = successors((c.LLVMGetFirstBasicBlock)(function), |it| {
                (c.LLVMGetNextBasicBlock)(*it)
            });
            let instructions = blocks.flat_map(|block| {
                successors((c.LLVMGetFirstInstruction)(block), |it| (c.LLVMGetNextInstruction)(*it))
            });
            [function].into_iter().chain(instructions)
        });
        values.filter_map(|value| unsafe { Site::of(self, value) })
    }

    /// The number that the text of `module` has for each of the unnamed `structs`, if it has one.
    /// Only the printer of a value in the module knows them, so one is added for that long.
    pub(super) fn struct_numbers(
        &self,
        module: ModuleRef,
        structs: &[TypeRef],
    ) -> Result<Vec<Option<u64>>, Error> {
        let ty = self.function_type(self.void_type(), structs, false)?;
        let value = unsafe { (self.c.LLVMAddFunction)(module, c"".as_ptr(), ty) };
        let text = Site { llvm: self, value, kind: SiteKind::Function }.print_from_params();
        unsafe { (self.c.LLVMDeleteFunction)(value) };
        let params = text.split([',', ')']).take(structs.len());
        Ok(params.map(|param| param.trim().strip_prefix('%')?.parse().ok()).collect())
    }
}
