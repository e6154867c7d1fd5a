//! The functions of LLVM's C API that we call. Every release from 14 to 23 has them all.

use alloc::format;
use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr::NonNull;

use crate::{Error, ErrorKind};

macro_rules! handles {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub(super) struct $name(pub(super) NonNull<c_void>);
    )+};
}

handles!(AttributeRef, BlockRef, BufferRef, ContextRef, ModuleRef, TypeRef, ValueRef);

macro_rules! functions {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)+) => {
        #[expect(non_snake_case, reason = "they are LLVM's names")]
        pub(super) struct Functions {
            $(pub(super) $name: unsafe extern "C" fn($($argument: $ty),*) $(-> $result)?,)+
        }

        impl Functions {
            // Being inline, this is compiled only into a crate that calls it. So no other has to
            // link LLVM, and the linker meets these names before the library that has them.
            #[inline]
            pub(super) fn linked() -> Functions {
                unsafe extern "C" {
                    $(fn $name($($argument: $ty),*) $(-> $result)?;)+
                }
                Functions { $($name),+ }
            }

            /// # Safety
            /// `find` must give null or the address of the function of that name.
            pub(super) unsafe fn loaded(
                find: &mut dyn FnMut(&CStr) -> *const c_void,
            ) -> Result<Functions, Error> {
                Ok(Functions {
                    $($name: {
                        type Function = unsafe extern "C" fn($($ty),*) $(-> $result)?;
                        let address = address(find, concat!(stringify!($name), "\0"))?;
                        // SAFETY: the signature is that of LLVM's header.
                        unsafe { core::mem::transmute::<NonNull<c_void>, Function>(address) }
                    },)+
                })
            }
        }
    };
}

fn address(
    find: &mut dyn FnMut(&CStr) -> *const c_void,
    name: &str,
) -> Result<NonNull<c_void>, Error> {
    let name = CStr::from_bytes_with_nul(name.as_bytes()).expect("the macro adds the zero");
    NonNull::new(find(name).cast_mut()).ok_or_else(|| {
        let message = format!("the library lacks `{}`: expected libLLVM", name.to_string_lossy());
        Error::of(ErrorKind::Unsupported, message)
    })
}

functions! {
    LLVMContextShouldDiscardValueNames(context: ContextRef) -> c_int;
    LLVMContextSetDiscardValueNames(context: ContextRef, discards: c_int);
    LLVMCreateMemoryBufferWithMemoryRangeCopy(start: *const u8, length: usize, name: *const c_char) -> BufferRef;
    LLVMParseIRInContext(context: ContextRef, text: BufferRef, module: &mut Option<ModuleRef>, message: &mut *mut c_char) -> c_int;
    LLVMDisposeModule(module: ModuleRef);
    LLVMDisposeMessage(message: *mut c_char);
    LLVMPrintValueToString(value: ValueRef) -> *mut c_char;
    LLVMPrintTypeToString(ty: TypeRef) -> *mut c_char;

    LLVMGetTarget(module: ModuleRef) -> *const c_char;
    LLVMAddFunction(module: ModuleRef, name: *const c_char, ty: TypeRef) -> ValueRef;
    LLVMDeleteFunction(function: ValueRef);
    LLVMGetFirstFunction(module: ModuleRef) -> Option<ValueRef>;
    LLVMGetNextFunction(function: ValueRef) -> Option<ValueRef>;
    LLVMGetFirstBasicBlock(function: ValueRef) -> Option<BlockRef>;
    LLVMGetNextBasicBlock(block: BlockRef) -> Option<BlockRef>;
    LLVMGetFirstInstruction(block: BlockRef) -> Option<ValueRef>;
    LLVMGetNextInstruction(instruction: ValueRef) -> Option<ValueRef>;
    LLVMGetInstructionParent(instruction: ValueRef) -> Option<BlockRef>;
    LLVMGetBasicBlockParent(block: BlockRef) -> Option<ValueRef>;
    LLVMGetGlobalParent(function: ValueRef) -> Option<ModuleRef>;

    LLVMIsAFunction(value: ValueRef) -> Option<ValueRef>;
    LLVMIsACallInst(value: ValueRef) -> Option<ValueRef>;
    LLVMIsAInvokeInst(value: ValueRef) -> Option<ValueRef>;
    LLVMIsACallBrInst(value: ValueRef) -> Option<ValueRef>;
    LLVMIsAInlineAsm(value: ValueRef) -> Option<ValueRef>;
    LLVMGetCalledValue(call: ValueRef) -> ValueRef;
    LLVMCountParams(function: ValueRef) -> c_uint;
    LLVMGetParam(function: ValueRef, n: c_uint) -> ValueRef;
    LLVMGetNumArgOperands(call: ValueRef) -> c_uint;
    LLVMGetOperand(call: ValueRef, n: c_uint) -> ValueRef;

    LLVMTypeOf(value: ValueRef) -> TypeRef;
    LLVMGetTypeContext(ty: TypeRef) -> ContextRef;
    LLVMGetElementType(ty: TypeRef) -> TypeRef;
    LLVMGetTypeByName2(context: ContextRef, name: *const c_char) -> Option<TypeRef>;
    LLVMVoidTypeInContext(context: ContextRef) -> TypeRef;
    LLVMArrayType(element: TypeRef, length: c_uint) -> TypeRef;
    LLVMStructTypeInContext(context: ContextRef, fields: *const TypeRef, count: c_uint, is_packed: c_int) -> TypeRef;
    LLVMFunctionType(result: TypeRef, params: *const TypeRef, count: c_uint, is_variadic: c_int) -> TypeRef;

    LLVMGetEnumAttributeKindForName(name: *const u8, length: usize) -> c_uint;
    LLVMGetEnumAttributeKind(attribute: AttributeRef) -> c_uint;
    LLVMIsStringAttribute(attribute: AttributeRef) -> c_int;
    LLVMGetStringAttributeKind(attribute: AttributeRef, length: &mut c_uint) -> *const u8;
    LLVMGetStringAttributeValue(attribute: AttributeRef, length: &mut c_uint) -> *const u8;
    LLVMCreateStringAttribute(context: ContextRef, key: *const u8, key_length: c_uint, value: *const u8, length: c_uint) -> AttributeRef;
    LLVMIsTypeAttribute(attribute: AttributeRef) -> c_int;
    LLVMGetTypeAttributeValue(attribute: AttributeRef) -> Option<TypeRef>;
    LLVMCreateTypeAttribute(context: ContextRef, kind: c_uint, ty: TypeRef) -> AttributeRef;

    LLVMGetAttributeCountAtIndex(function: ValueRef, index: c_uint) -> c_uint;
    LLVMGetAttributesAtIndex(function: ValueRef, index: c_uint, found: *mut AttributeRef);
    LLVMAddAttributeAtIndex(function: ValueRef, index: c_uint, attribute: AttributeRef);
    LLVMRemoveEnumAttributeAtIndex(function: ValueRef, index: c_uint, kind: c_uint);
    LLVMRemoveStringAttributeAtIndex(function: ValueRef, index: c_uint, key: *const u8, length: c_uint);

    LLVMGetCallSiteAttributeCount(call: ValueRef, index: c_uint) -> c_uint;
    LLVMGetCallSiteAttributes(call: ValueRef, index: c_uint, found: *mut AttributeRef);
    LLVMAddCallSiteAttribute(call: ValueRef, index: c_uint, attribute: AttributeRef);
    LLVMRemoveCallSiteEnumAttribute(call: ValueRef, index: c_uint, kind: c_uint);
    LLVMRemoveCallSiteStringAttribute(call: ValueRef, index: c_uint, key: *const u8, length: c_uint);
}
