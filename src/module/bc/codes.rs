//! The numbers of blocks and records, from LLVM's "Bitcode File Format" and from what its releases
//! write. A record's layout stands where it is read.

pub(super) mod block {
    pub(crate) const MODULE: u64 = 8;
    pub(crate) const LISTS: u64 = 9;
    pub(crate) const GROUPS: u64 = 10;
    pub(crate) const CONSTANTS: u64 = 11;
    pub(crate) const BODY: u64 = 12;
    pub(crate) const IDENTIFICATION: u64 = 13;
    pub(crate) const VALUE_NAMES: u64 = 14;
    pub(crate) const METADATA: u64 = 15;
    pub(crate) const TYPES: u64 = 17;
    pub(crate) const STRING_TABLE: u64 = 23;
}

pub(super) mod identification {
    pub(crate) const WRITER: u64 = 1;
}

pub(super) mod module {
    pub(crate) const VERSION: u64 = 1;
    pub(crate) const TRIPLE: u64 = 2;
    pub(crate) const DATA_LAYOUT: u64 = 3;
    pub(crate) const ASSEMBLY: u64 = 4;
    pub(crate) const VARIABLE: u64 = 7;
    pub(crate) const FUNCTION: u64 = 8;
    pub(crate) const OLD_ALIAS: u64 = 9;
    pub(crate) const ALIAS: u64 = 14;
    pub(crate) const SOURCE_FILENAME: u64 = 16;
    pub(crate) const IFUNC: u64 = 18;
}

/// An operand of variables, functions and aliases.
pub(super) mod linkage {
    pub(crate) const OLD_WEAK_ANY: u64 = 1;
    pub(crate) const APPENDING: u64 = 2;
    pub(crate) const INTERNAL: u64 = 3;
    pub(crate) const OLD_LINK_ONCE_ANY: u64 = 4;
    pub(crate) const EXTERN_WEAK: u64 = 7;
    pub(crate) const COMMON: u64 = 8;
    pub(crate) const PRIVATE: u64 = 9;
    pub(crate) const OLD_WEAK_ODR: u64 = 10;
    pub(crate) const OLD_LINK_ONCE_ODR: u64 = 11;
    pub(crate) const AVAILABLE_EXTERNALLY: u64 = 12;
    pub(crate) const OLD_LINKER_PRIVATE: u64 = 13;
    pub(crate) const OLD_LINKER_PRIVATE_WEAK: u64 = 14;
    pub(crate) const WEAK_ANY: u64 = 16;
    pub(crate) const WEAK_ODR: u64 = 17;
    pub(crate) const LINK_ONCE_ANY: u64 = 18;
    pub(crate) const LINK_ONCE_ODR: u64 = 19;
}

/// The records of both [`block::LISTS`] and [`block::GROUPS`].
pub(super) mod attributes {
    pub(crate) const OLD_LIST: u64 = 1;
    pub(crate) const LIST: u64 = 2;
    pub(crate) const GROUP: u64 = 3;
}

pub(super) mod metadata {
    pub(crate) const VALUE: u64 = 2;
    pub(crate) const NODE: u64 = 3;
    pub(crate) const NAME: u64 = 4;
    pub(crate) const DISTINCT_NODE: u64 = 5;
    pub(crate) const KIND: u64 = 6;
    pub(crate) const NAMED_NODE: u64 = 10;
    pub(crate) const STRINGS: u64 = 35;
    pub(crate) const GLOBAL_ATTACHMENT: u64 = 36;
    pub(crate) const INDEX_OFFSET: u64 = 38;
    pub(crate) const INDEX: u64 = 39;
}

pub(super) mod value_name {
    pub(crate) const ENTRY: u64 = 1;
    pub(crate) const FUNCTION_ENTRY: u64 = 3;
}

pub(super) mod constant {
    pub(crate) const SET_TYPE: u64 = 1;
    pub(crate) const NULL: u64 = 2;
    pub(crate) const INTEGER: u64 = 4;
    pub(crate) const CAST: u64 = 11;
    pub(crate) const OLDEST_INLINE_ASM: u64 = 18;
    pub(crate) const OLDER_INLINE_ASM: u64 = 23;
    pub(crate) const OLD_INLINE_ASM: u64 = 28;
    pub(crate) const INLINE_ASM: u64 = 30;
}

pub(super) mod ty {
    pub(crate) const COUNT: u64 = 1;
    pub(crate) const VOID: u64 = 2;
    pub(crate) const FLOAT: u64 = 3;
    pub(crate) const DOUBLE: u64 = 4;
    pub(crate) const LABEL: u64 = 5;
    pub(crate) const OPAQUE_STRUCT: u64 = 6;
    pub(crate) const INTEGER: u64 = 7;
    pub(crate) const TYPED_POINTER: u64 = 8;
    pub(crate) const OLD_FUNCTION: u64 = 9;
    pub(crate) const HALF: u64 = 10;
    pub(crate) const ARRAY: u64 = 11;
    pub(crate) const VECTOR: u64 = 12;
    pub(crate) const X86_FP80: u64 = 13;
    pub(crate) const FP128: u64 = 14;
    pub(crate) const PPC_FP128: u64 = 15;
    pub(crate) const METADATA: u64 = 16;
    pub(crate) const X86_MMX: u64 = 17;
    pub(crate) const LITERAL_STRUCT: u64 = 18;
    pub(crate) const NAME: u64 = 19;
    pub(crate) const NAMED_STRUCT: u64 = 20;
    pub(crate) const FUNCTION: u64 = 21;
    pub(crate) const TOKEN: u64 = 22;
    pub(crate) const BFLOAT: u64 = 23;
    pub(crate) const X86_AMX: u64 = 24;
    pub(crate) const POINTER: u64 = 25;
    pub(crate) const TARGET: u64 = 26;
    pub(crate) const BYTE: u64 = 27;
}

/// The records of [`block::BODY`]. One that is `OLD` was replaced, and old files still have it.
pub(super) mod body {
    pub(crate) const BLOCK_COUNT: u64 = 1;
    pub(crate) const BINARY: u64 = 2;
    pub(crate) const CAST: u64 = 3;
    pub(crate) const OLD_GEP: u64 = 4;
    pub(crate) const OLD_SELECT: u64 = 5;
    pub(crate) const EXTRACT_ELEMENT: u64 = 6;
    pub(crate) const INSERT_ELEMENT: u64 = 7;
    pub(crate) const SHUFFLE_VECTOR: u64 = 8;
    pub(crate) const OLD_COMPARE: u64 = 9;
    pub(crate) const RETURN: u64 = 10;
    pub(crate) const BRANCH: u64 = 11;
    pub(crate) const SWITCH: u64 = 12;
    pub(crate) const INVOKE: u64 = 13;
    pub(crate) const UNREACHABLE: u64 = 15;
    pub(crate) const PHI: u64 = 16;
    pub(crate) const ALLOCA: u64 = 19;
    pub(crate) const LOAD: u64 = 20;
    pub(crate) const VA_ARG: u64 = 23;
    pub(crate) const OLD_STORE: u64 = 24;
    pub(crate) const EXTRACT_VALUE: u64 = 26;
    pub(crate) const INSERT_VALUE: u64 = 27;
    pub(crate) const COMPARE: u64 = 28;
    pub(crate) const SELECT: u64 = 29;
    pub(crate) const OLD_INBOUNDS_GEP: u64 = 30;
    pub(crate) const INDIRECT_BRANCH: u64 = 31;
    pub(crate) const SAME_LOCATION: u64 = 33;
    pub(crate) const CALL: u64 = 34;
    pub(crate) const LOCATION: u64 = 35;
    pub(crate) const FENCE: u64 = 36;
    pub(crate) const OLD_CMPXCHG: u64 = 37;
    pub(crate) const OLD_ATOMIC_RMW: u64 = 38;
    pub(crate) const RESUME: u64 = 39;
    pub(crate) const OLD_LANDING_PAD: u64 = 40;
    pub(crate) const ATOMIC_LOAD: u64 = 41;
    pub(crate) const OLD_ATOMIC_STORE: u64 = 42;
    pub(crate) const GEP: u64 = 43;
    pub(crate) const STORE: u64 = 44;
    pub(crate) const ATOMIC_STORE: u64 = 45;
    pub(crate) const CMPXCHG: u64 = 46;
    pub(crate) const LANDING_PAD: u64 = 47;
    pub(crate) const CLEANUP_RETURN: u64 = 48;
    pub(crate) const CATCH_RETURN: u64 = 49;
    pub(crate) const CATCH_PAD: u64 = 50;
    pub(crate) const CLEANUP_PAD: u64 = 51;
    pub(crate) const CATCH_SWITCH: u64 = 52;
    pub(crate) const OPERAND_BUNDLE: u64 = 55;
    pub(crate) const UNARY: u64 = 56;
    pub(crate) const CALLBR: u64 = 57;
    pub(crate) const FREEZE: u64 = 58;
    pub(crate) const ATOMIC_RMW: u64 = 59;
    pub(crate) const BLOCK_ADDRESS_USERS: u64 = 60;
    pub(crate) const DEBUG_VALUE: u64 = 61;
    pub(crate) const DEBUG_DECLARE: u64 = 62;
    pub(crate) const DEBUG_ASSIGN: u64 = 63;
    pub(crate) const DEBUG_SIMPLE_VALUE: u64 = 64;
    pub(crate) const DEBUG_LABEL: u64 = 65;
    pub(crate) const DEBUG_DECLARE_VALUE: u64 = 66;
}
