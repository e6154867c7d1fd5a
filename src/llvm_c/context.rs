//! The attributes and types of one `LLVMContext`, and its parser and printer.
//!
//! SAFETY, throughout: the context outlives this, as `Llvm`'s constructors require. Each attribute
//! and type here is one of its own, and LLVM keeps those for as long as the context.

use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::{CStr, c_char, c_uint};
use core::ptr::null_mut;

use super::functions::{AttributeRef, ContextRef, Functions, ModuleRef, TypeRef};
use crate::{Error, ErrorKind, Kind};

pub(super) struct LlvmContext {
    pub(super) c: Functions,
    pub(super) raw: ContextRef,
}

/// What the C API shows of an attribute.
pub(super) enum Shown<'a> {
    String { key: &'a [u8], value: &'a [u8] },
    Type { kind: c_uint, ty: TypeRef },
    Other { kind: c_uint },
}

fn length_of<T>(items: &[T]) -> Result<c_uint, Error> {
    let too_long = |_| Error::of(ErrorKind::Limit, "LLVM's C API takes no length over 2^32 - 1");
    items.len().try_into().map_err(too_long)
}

impl LlvmContext {
    /// The library's number for `kind`, if it has it.
    pub(super) fn number_of(&self, kind: Kind) -> Option<c_uint> {
        let name = kind.name();
        let number = unsafe { (self.c.LLVMGetEnumAttributeKindForName)(name.as_ptr(), name.len()) };
        (number != 0).then_some(number)
    }

    pub(super) fn show(&self, attribute: AttributeRef) -> Shown<'_> {
        let c = &self.c;
        let bytes = |get: unsafe extern "C" fn(AttributeRef, &mut c_uint) -> *const u8| unsafe {
            let mut length = 0;
            let start = get(attribute, &mut length);
            // An empty string may start at null.
            if length == 0 { &[] } else { core::slice::from_raw_parts(start, length as usize) }
        };
        unsafe {
            if (c.LLVMIsStringAttribute)(attribute) != 0 {
                let [key, value] = [c.LLVMGetStringAttributeKind, c.LLVMGetStringAttributeValue];
                return Shown::String { key: bytes(key), value: bytes(value) };
            }
            let kind = (c.LLVMGetEnumAttributeKind)(attribute);
            let holds_type = (c.LLVMIsTypeAttribute)(attribute) != 0;
            match holds_type.then(|| (c.LLVMGetTypeAttributeValue)(attribute)).flatten() {
                Some(ty) => Shown::Type { kind, ty },
                None => Shown::Other { kind },
            }
        }
    }

    pub(super) fn string_attribute(&self, key: &[u8], value: &[u8]) -> Result<AttributeRef, Error> {
        let (create, lengths) =
            (self.c.LLVMCreateStringAttribute, [length_of(key)?, length_of(value)?]);
        Ok(unsafe { create(self.raw, key.as_ptr(), lengths[0], value.as_ptr(), lengths[1]) })
    }

    /// `kind` must be one that holds a type.
    pub(super) fn type_attribute(&self, kind: c_uint, ty: TypeRef) -> AttributeRef {
        unsafe { (self.c.LLVMCreateTypeAttribute)(self.raw, kind, ty) }
    }

    pub(super) fn struct_named(&self, name: &[u8]) -> Option<TypeRef> {
        let name = CString::new(name).ok()?;
        unsafe { (self.c.LLVMGetTypeByName2)(self.raw, name.as_ptr()) }
    }

    pub(super) fn void_type(&self) -> TypeRef {
        unsafe { (self.c.LLVMVoidTypeInContext)(self.raw) }
    }

    pub(super) fn array_type(&self, element: TypeRef, length: c_uint) -> TypeRef {
        unsafe { (self.c.LLVMArrayType)(element, length) }
    }

    pub(super) fn struct_type(
        &self,
        fields: &[TypeRef],
        is_packed: bool,
    ) -> Result<TypeRef, Error> {
        let (create, count) = (self.c.LLVMStructTypeInContext, length_of(fields)?);
        Ok(unsafe { create(self.raw, fields.as_ptr(), count, is_packed.into()) })
    }

    pub(super) fn function_type(
        &self,
        result: TypeRef,
        params: &[TypeRef],
        is_variadic: bool,
    ) -> Result<TypeRef, Error> {
        let (create, count) = (self.c.LLVMFunctionType, length_of(params)?);
        Ok(unsafe { create(result, params.as_ptr(), count, is_variadic.into()) })
    }

    /// What `ty` points to, if it is one of the typed pointers of LLVM 16 and before.
    pub(super) fn pointee(&self, ty: TypeRef) -> Option<TypeRef> {
        self.print_type(ty).ends_with('*').then(|| unsafe { (self.c.LLVMGetElementType)(ty) })
    }

    /// A struct with a name is followed by ` = type` and its fields. One without is named by its
    /// address: `%"type 0x5603c8"`.
    pub(super) fn print_type(&self, ty: TypeRef) -> String {
        unsafe { self.take((self.c.LLVMPrintTypeToString)(ty)) }
    }

    /// Parses `text` as a module of its own, which is gone again once `look` returns. If LLVM
    /// refuses it, the error is its message.
    pub(super) fn with_module<T>(
        &self,
        text: &str,
        look: impl FnOnce(ModuleRef) -> T,
    ) -> Result<T, String> {
        let (c, mut module, mut message) = (&self.c, None, null_mut());
        unsafe {
            // The parser refuses a context that discards names, as a compiler's usually does.
            let discards_names = (c.LLVMContextShouldDiscardValueNames)(self.raw);
            (c.LLVMContextSetDiscardValueNames)(self.raw, 0);
            let text = (c.LLVMCreateMemoryBufferWithMemoryRangeCopy)(
                text.as_ptr(),
                text.len(),
                c"".as_ptr(),
            );
            // It frees the buffer.
            (c.LLVMParseIRInContext)(self.raw, text, &mut module, &mut message);
            (c.LLVMContextSetDiscardValueNames)(self.raw, discards_names);

            let Some(module) = module else {
                let message = self.take(message);
                let first_line = message.lines().next().unwrap_or_default();
                let (_position, cause) =
                    first_line.split_once("error: ").unwrap_or(("", first_line));
                return Err(cause.into());
            };
            let seen = look(module);
            (c.LLVMDisposeModule)(module);
            Ok(seen)
        }
    }

    /// # Safety
    /// `message` must be one that LLVM has handed over.
    pub(super) unsafe fn take(&self, message: *mut c_char) -> String {
        let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
        unsafe { (self.c.LLVMDisposeMessage)(message) };
        text
    }
}
