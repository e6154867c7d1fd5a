//! The few functions of LLVM's C API that the example calls, found at run time. A real host has
//! them from `llvm-sys`.

use std::ffi::{c_char, c_int, c_uint, c_void};

use libloading::Library;

/// Any of `LLVMContextRef`, `LLVMValueRef`, `LLVMAttributeRef` and so on.
pub(crate) type Ref = *mut c_void;

macro_rules! functions {
    ($($name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)?;)+) => {
        #[expect(non_snake_case, reason = "they are LLVM's")]
        impl Llvm {
            $(pub(crate) unsafe fn $name(&self, $($arg: $ty),*) $(-> $result)? {
                type Function = unsafe extern "C" fn($($ty),*) $(-> $result)?;
                let name = concat!("LLVM", stringify!($name));
                // SAFETY: the signature is that of `llvm-c/Core.h`, and the caller keeps its rules.
                unsafe { self.0.get::<Function>(name.as_bytes()).expect(name)($($arg),*) }
            })+
        }
    };
}

/// A loaded `libLLVM`. It is never unloaded.
pub(crate) struct Llvm(&'static Library);

impl Llvm {
    /// # Safety
    /// `path` must name LLVM's library.
    pub(crate) unsafe fn load(path: &str) -> Result<Llvm, libloading::Error> {
        Ok(Llvm(Box::leak(Box::new(unsafe { Library::new(path) }?))))
    }
}

functions! {
    ContextCreate() -> Ref;
    ModuleCreateWithNameInContext(name: *const c_char, context: Ref) -> Ref;
    Int64TypeInContext(context: Ref) -> Ref;
    PointerType(pointee: Ref, address_space: c_uint) -> Ref;
    FunctionType(result: Ref, params: *const Ref, count: c_uint, is_variadic: c_int) -> Ref;
    AddFunction(module: Ref, name: *const c_char, ty: Ref) -> Ref;
    GetGlobalParent(global: Ref) -> Ref;
    PrintModuleToString(module: Ref) -> *mut c_char;
    DisposeMessage(message: *mut c_char);

    GetEnumAttributeKindForName(name: *const u8, length: usize) -> c_uint;

    CreateEnumAttribute(context: Ref, kind: c_uint, value: u64) -> Ref;
    CreateStringAttribute(context: Ref, key: *const u8, key_length: c_uint, value: *const u8, length: c_uint) -> Ref;
    CreateTypeAttribute(context: Ref, kind: c_uint, ty: Ref) -> Ref;
    CreateConstantRangeAttribute(context: Ref, kind: c_uint, bits: c_uint, lower: *const u64, upper: *const u64) -> Ref;
    AddAttributeAtIndex(function: Ref, index: c_uint, attribute: Ref);

    GetAttributeCountAtIndex(function: Ref, index: c_uint) -> c_uint;
    GetAttributesAtIndex(function: Ref, index: c_uint, attributes: *mut Ref);
    IsEnumAttribute(attribute: Ref) -> c_int;
    IsStringAttribute(attribute: Ref) -> c_int;
    IsTypeAttribute(attribute: Ref) -> c_int;
    GetEnumAttributeKind(attribute: Ref) -> c_uint;
    GetEnumAttributeValue(attribute: Ref) -> u64;
    GetStringAttributeKind(attribute: Ref, length: *mut c_uint) -> *const u8;
    GetStringAttributeValue(attribute: Ref, length: *mut c_uint) -> *const u8;
    GetTypeAttributeValue(attribute: Ref) -> Ref;
}
