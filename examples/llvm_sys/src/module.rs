//! Loading, walking and printing a module. None of this is about attributes.

use std::ffi::{CStr, c_char};
use std::iter::{once, successors};
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::*;

/// A module in a context of its own.
// SAFETY, throughout: the context lives until `drop`, and owns the module.
pub struct Module {
    context: LLVMContextRef,
    raw: LLVMModuleRef,
}

unsafe fn take(message: *mut c_char) -> String {
    let text = CStr::from_ptr(message).to_string_lossy().into_owned();
    LLVMDisposeMessage(message);
    text
}

/// One of LLVM's linked lists.
fn chain<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    successors(present(first), move |item| present(unsafe { next(*item) }))
}

impl Module {
    /// Reads text or bitcode.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Module, String> {
        let (start, length) = (bytes.as_ref().as_ptr().cast(), bytes.as_ref().len());
        unsafe {
            let (mut module, mut message) =
                (Module { context: LLVMContextCreate(), raw: null_mut() }, null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, length, c"".as_ptr());
            let failed =
                LLVMParseIRInContext2(module.context, buffer, &mut module.raw, &mut message);
            LLVMDisposeMemoryBuffer(buffer);
            if failed != 0 { Err(take(message)) } else { Ok(module) }
        }
    }

    /// Returns its context, which lives as long as the module.
    pub fn context(&self) -> LLVMContextRef {
        self.context
    }

    /// Returns each function, followed by its calls.
    pub fn sites(&self) -> impl Iterator<Item = LLVMValueRef> {
        let is_call = |value: &LLVMValueRef| {
            let tests = [LLVMIsACallInst, LLVMIsAInvokeInst, LLVMIsACallBrInst];
            tests.iter().any(|test| !unsafe { test(*value) }.is_null())
        };
        let functions = chain(unsafe { LLVMGetFirstFunction(self.raw) }, LLVMGetNextFunction);
        functions.flat_map(move |function| unsafe {
            let blocks = chain(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock);
            let instructions = blocks
                .flat_map(|block| chain(LLVMGetFirstInstruction(block), LLVMGetNextInstruction));
            once(function).chain(instructions.filter(is_call))
        })
    }

    /// Returns LLVM's text of it.
    pub fn print(&self) -> String {
        unsafe { take(LLVMPrintModuleToString(self.raw)) }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        unsafe { LLVMContextDispose(self.context) }
    }
}
