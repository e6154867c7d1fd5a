//! The IR: functions that do nothing but pass their parameters on.

use irattr::{AttrList, Context};

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) ctx: Context,
    /// A struct's position is the type id that `byval` and its kin hold.
    pub(crate) structs: Vec<Struct>,
    pub(crate) functions: Vec<Function>,
}

pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) fields: Vec<String>,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) params: Vec<Value>,
    pub(crate) attrs: AttrList,
    pub(crate) is_extern: bool,
    pub(crate) calls: Vec<Call>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Value {
    pub(crate) ty: String,
    pub(crate) name: String,
}

pub(crate) struct Call {
    pub(crate) callee: String,
    pub(crate) args: Vec<Value>,
    pub(crate) attrs: AttrList,
}
