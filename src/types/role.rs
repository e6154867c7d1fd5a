//! Which types LLVM allows inside which.

use super::shape::Shape;

/// Where a type stands, which limits what it may be.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Value,
    Pointee,
    Result,
    Param,
    Field,
    Element,
    Lane,
}

impl Role {
    pub(crate) fn allows(self, shape: &Shape) -> bool {
        use Shape::{
            Byte, Float, Function, Integer, Label, Metadata, Pointer, Target, Token, Void, X86Amx,
        };
        match self {
            Role::Value => !matches!(shape, Void),
            Role::Pointee => !matches!(shape, Void | Label | Metadata | Token | X86Amx),
            Role::Result => !matches!(shape, Function { .. } | Label | Metadata),
            Role::Param => !matches!(shape, Void | Function { .. } | Label),
            Role::Field => !matches!(shape, Void | Label | Metadata | Token | Function { .. }),
            Role::Element => Role::Field.allows(shape) && *shape != X86Amx,
            Role::Lane => match shape {
                Target { name, .. } => **name == *b"llvm.test.vectorelement",
                _ => matches!(shape, Integer(_) | Byte(_) | Float(_) | Pointer { .. }),
            },
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Role::Value => "the type of a value",
            Role::Pointee => "pointed to",
            Role::Result => "the result of a function",
            Role::Param => "the type of a parameter",
            Role::Field => "a field of a struct",
            Role::Element => "the element of an array",
            Role::Lane => "the element of a vector",
        }
    }
}
