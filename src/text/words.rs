//! The keywords that may stand next to an attribute. A word that is none of them is reported as an
//! unknown attribute.

/// Defines a test for the words of a list, which stays readable as several strings.
macro_rules! word_lists {
    ($($(#[$doc:meta])* $name:ident: $($word:literal)+;)+) => {$(
        $(#[$doc])*
        pub(crate) fn $name(word: &[u8]) -> bool {
            $(word == $word.as_bytes())||+
        }
    )+};
}

word_lists! {
    starts_entity:
        "attributes" "declare" "define" "deplibs" "module" "source_filename" "target"
        "uselistorder" "uselistorder_bb";

    /// Preemption, visibility and DLL storage.
    is_visibility:
        "default" "dllexport" "dllimport" "dso_local" "dso_preemptable" "hidden" "protected";

    is_fast_math:
        "afn" "arcp" "contract" "fast" "ninf" "nnan" "nsz" "reassoc";

    /// What may follow a function's attributes, before its body.
    is_function_property:
        "addrspace" "comdat" "gc" "local_unnamed_addr" "partition" "personality" "prefalign"
        "prefix" "prologue" "section" "unnamed_addr";

    is_simple_constant:
        "false" "none" "null" "poison" "true" "undef" "zeroinitializer";

    /// Constants that are, after some more words, operands in parentheses. Most are also
    /// instructions.
    is_operator:
        "add" "addrspacecast" "and" "ashr" "bitcast" "blockaddress" "extractelement" "extractvalue"
        "fadd" "fcmp" "fdiv" "fmul" "fneg" "fpext" "fptosi" "fptoui" "fptrunc" "frem" "fsub"
        "getelementptr" "icmp" "insertelement" "insertvalue" "inttoptr" "lshr" "mul" "or" "ptrauth"
        "ptrtoaddr" "ptrtoint" "sdiv" "select" "sext" "shl" "shufflevector" "sitofp" "splat" "srem"
        "sub" "trunc" "udiv" "uitofp" "urem" "xor" "zext";

    is_other_constant:
        "asm" "c" "dso_local_equivalent" "no_cfi";

    is_other_instruction:
        "alloca" "atomicrmw" "br" "call" "callbr" "catchpad" "catchret" "catchswitch" "cleanuppad"
        "cleanupret" "cmpxchg" "fence" "freeze" "indirectbr" "invoke" "landingpad" "load"
        "musttail" "notail" "phi" "resume" "ret" "store" "switch" "tail" "unreachable" "unwind"
        "uselistorder" "va_arg" "volatile";
}

pub(crate) fn starts_value(word: &[u8]) -> bool {
    is_simple_constant(word) || is_operator(word) || is_other_constant(word)
}

pub(crate) fn follows_call(word: &[u8]) -> bool {
    word == b"to" || is_other_instruction(word) || is_operator(word)
}

/// Whether the word can end a run of attributes: a value, a property of a function, an instruction
/// or the next definition.
pub(crate) fn may_follow_attributes(word: &[u8]) -> bool {
    starts_value(word) || is_function_property(word) || follows_call(word) || starts_entity(word)
}

/// Conventions are many and keep coming, but their names follow a few patterns.
pub(crate) fn is_calling_convention(word: &[u8]) -> bool {
    const FAMILIES: [&[u8]; 4] = [b"aarch64_", b"amdgpu_", b"ptx_", b"spir_"];
    word.ends_with(b"cc")
        || word.strip_prefix(b"cc").is_some_and(|number| number.iter().all(u8::is_ascii_digit))
        || FAMILIES.iter().any(|family| word.starts_with(family))
}
