//! Each change that LLVM made only once, with the first release that has it.
//!
//! Changes of a sort that recurs are rows instead: a new kind in the kind table, and the others in
//! [`rows`](super::rows).

use crate::Release;

/// Something that a release has or lacks. Ask with [`Release::has`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change(Release);

impl Change {
    /// The first release that has the change.
    pub(crate) const fn release(self) -> Release {
        self.0
    }
}

impl Release {
    pub(crate) const fn has(self, change: Change) -> bool {
        self.major() >= change.0.major()
    }
}

/// The releases from one change on, and before another.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    since: Change,
    until: Option<Change>,
}

impl Span {
    pub(crate) const ALWAYS: Span = Span::since(Change::KIND_TABLE);

    pub(crate) const fn since(change: Change) -> Span {
        Span { since: change, until: None }
    }

    pub(crate) const fn until(self, change: Change) -> Span {
        Span { until: Some(change), ..self }
    }

    pub(crate) fn contains(self, release: Release) -> bool {
        release.has(self.since) && !self.until.is_some_and(|change| release.has(change))
    }
}

/// The rules among `dated` that `release` has.
pub(crate) fn in_force<T: Copy>(dated: &[(T, Span)], release: Release) -> impl Iterator<Item = T> {
    dated.iter().filter(move |(_, span)| span.contains(release)).map(|(rule, _)| *rule)
}

macro_rules! changes {
    ($($(#[doc = $summary:literal])+ $name:ident $major:literal;)+) => {
        impl Change {
            $($(#[doc = $summary])+ pub(crate) const $name: Change = Change(Release::known($major));)+
        }
    };
}

changes! {
    /// The kind table says nothing of what came before, so we write for no earlier release.
    KIND_TABLE 5;
    /// `"frame-pointer"` is read.
    FRAME_POINTER_KEY 8;
    /// The two `"no-frame-pointer-elim"` keys are no longer read.
    ONLY_FRAME_POINTER_KEY 10;
    /// `"probe-stack"="inline-asm"` asks for probes in line. Before, it named a function to call.
    INLINE_STACK_PROBES 11;
    /// A function that writes no memory may still run for ever. Before, an unused call of a
    /// `readnone` or `readonly` function was deleted.
    READ_ONLY_MAY_LOOP 12;
    /// Breaking `nonnull` or `align` gives poison. Before, it was undefined behaviour at once.
    BROKEN_PROMISE_IS_POISON 12;
    /// The C API can make and read attributes that hold a type.
    C_API_TYPE_ATTRIBUTES 12;
    /// `noprofile` survives bitcode. Release 12 has the kind, but cannot read it back.
    READABLE_NO_PROFILE 13;
    /// The branch protection keys have the values `true` and `false`. Before, being there was on.
    PROTECTION_BY_VALUE 12;
    /// Module flags ask for branch protection in each function that does not say otherwise.
    PROTECTION_FLAGS 12;
    /// `align` goes up to 2^32, from 2^29.
    LARGE_ALIGNMENTS 14;
    /// The operands of inline assembly may have `elementtype`.
    ELEMENT_TYPE_ON_ASSEMBLY 14;
    /// `ptr` is read without being asked for.
    OPAQUE_POINTERS 15;
    /// s390x keeps a chain of frames for the target feature `+backchain`, and not for `"backchain"`.
    BACK_CHAIN_FEATURE 18;
    /// The keys for AArch64's matrix registers are `"aarch64_new_za"` and its kin.
    MATRIX_KEYS_RENAMED 19;
    /// `"implicit-section-name"` no longer puts a function in that section.
    IMPLICIT_SECTION_IGNORED 19;
    /// A `nosync` function may make volatile accesses.
    NO_SYNC_ALLOWS_VOLATILE 23;
    /// `nofree` on a function also rules out a free by a thread that it synchronises with.
    NO_FREE_BINDS_OTHER_THREADS 23;
    /// `dereferenceable` holds on entry or at the return. Before, it held even after a free.
    DEREFERENCEABLE_AT_ONE_POINT 23;
    /// The verifier limits `align` beside `byval` to 2^14.
    BY_VAL_ALIGNMENT_CAP 15;
    /// That limit is gone again.
    BY_VAL_ALIGNMENT_CAP_LIFTED 19;
    /// The branch protection keys are on by being there, whatever their value.
    PROTECTION_BY_PRESENCE 19;
    /// The module flags for branch protection no longer protect any function.
    PROTECTION_FLAGS_IGNORED 19;
    /// They do again: loading a module turns them into attributes.
    PROTECTION_FLAGS_UPGRADED 22;
    /// On AArch64, the module flag `"probe-stack"` serves each function that lacks the attribute.
    STACK_PROBE_FLAG 18;
    /// `"frame-pointer"="reserved"`.
    RESERVED_FRAME_POINTER 19;
    /// `range(i8 0, 0)`, which no value is in.
    EMPTY_RANGE 20;
    /// `range` may stand beside `immarg`.
    RANGE_BESIDE_IMM_ARG 21;
    /// Passes look for `captures(none)`. Release 20 parses it, but still looks for `nocapture`.
    CAPTURES_IS_USED 21;
    /// `memory` has `errnomem`, and its records have layout 1.
    ERRNO_MEMORY 21;
    /// `memory` has `target_mem0` and `target_mem1`. Its records keep layout 1.
    TARGET_MEMORY 22;
    /// `"frame-pointer"="non-leaf-no-reserve"`.
    UNRESERVED_FRAME_POINTER 22;
    /// The first release that [`Rules::ANY`](crate::rules::Rules::ANY) stands for.
    DEFAULT_RULES 22;
    /// `target_mem` names both target locations.
    TARGET_MEMORY_SHORTHAND 23;
    /// AArch64's matrix registers moved from `inaccessiblemem` to the target locations. Records of
    /// `memory` have layout 2, with the bits of 22's, so that a reader can tell.
    MATRIX_STATE_IN_TARGET_MEMORY 23;
    /// The types `b1` and up.
    BYTE_TYPES 23;
    /// `"no-infs-fp-math"` and `"no-nans-fp-math"` are neither verified nor merged by inlining.
    FINITE_MATH_KEYS_UNUSED 23;
    /// The target's features keep even an `alwaysinline` call from being inlined.
    FEATURES_BIND_ALWAYS_INLINE 23;
    /// A `null_pointer_is_valid` callee is inlined into a caller without it, which gains it.
    NULL_VALIDITY_INLINES 23;
    /// Inlining hands a result's `nofpclass` on to the call that made the result.
    RESULT_FP_CLASS_PROPAGATES 23;
    /// `"uniform-work-group-size"` is on by being there, whatever its value.
    UNIFORM_GROUPS_BY_PRESENCE 23;
    /// `"aarch64_zt0_undef"` is no longer refused on a function.
    ZT0_UNDEF_ANYWHERE 23;
    /// All fields of `"modular-format"` but the first are verified, and the third may be 0.
    MODULAR_FORMAT_FIELDS 23;
}

// The verifier.
changes! {
    /// The values of `"patchable-function-entry"` and `-prefix` are verified.
    PATCHABLE_KEYS_VERIFIED 10;
    /// A `musttail` call need no longer match its caller in `returned`, nor in any `align`.
    LOOSER_MUST_TAIL 11;
    /// `align` needs a pointer, and `noundef` a value.
    ALIGN_NEEDS_POINTER 12;
    /// A `musttail` call with `tailcc` or `swifttailcc` has rules of its own.
    TAIL_CONVENTIONS 13;
    /// The values of the strings that are switches, and of `"warn-stack-size"`, are verified.
    SWITCHES_VERIFIED 13;
    /// `align` fits a vector of pointers.
    ALIGN_ON_VECTORS 14;
    /// The minimum of `vscale_range` cannot be 0.
    VSCALE_IS_POSITIVE 14;
    /// AArch64's keys for streaming mode, and the first for its matrix, are verified.
    STREAMING_KEYS 16;
    /// The bounds of `vscale_range` must be powers of two.
    VSCALE_IS_POWER_OF_TWO 17;
    /// `"aarch64_new_zt0"` and its kin are verified.
    ZT0_KEYS 18;
    /// `"aarch64_new_za"` and its kin replace `"aarch64_pstate_za_*"`.
    ZA_KEYS 19;
    /// `nofpclass` may stand on a struct.
    FP_CLASS_ON_STRUCTS 20;
    /// `"aarch64_za_state_agnostic"` and `"aarch64_zt0_undef"` are verified.
    AGNOSTIC_KEY 20;
    /// The values of the two `"denormal-fp-math"` keys are verified.
    DENORMAL_KEYS_VERIFIED 20;
    /// `"alloc-variant-zeroed"` and `"patchable-function-entry-section"` need a value.
    NAMES_VERIFIED 21;
    /// The values of `"target-features"` and `"modular-format"` are verified.
    LISTS_VERIFIED 22;
    /// `denormal_fpenv` replaces the two `"denormal-fp-math"` keys, which are no longer verified.
    DENORMAL_KEYS_UNUSED 23;
}

// The inliner.
changes! {
    /// A caller gains its callee's `"profile-sample-accurate"`.
    ACCURATE_PROFILE_KEY 6;
    /// `"null-pointer-is-valid"` is read, until the kind replaces it.
    NULL_VALIDITY_KEY 7;
    /// `"min-legal-vector-width"` is merged.
    VECTOR_WIDTH_KEY 7;
    /// A function without `"min-legal-vector-width"` may need any width, rather than none.
    VECTOR_WIDTH_MAY_BE_ANY 8;
    /// The caller must have its callee's `"no-builtins"` and `"no-builtin-NAME"`.
    BUILTINS_BIND_INLINING 11;
    /// Both sides must have the same `"use-sample-profile"`.
    SAMPLE_PROFILE_BINDS_INLINING 11;
    /// `"no-signed-zeros-fp-math"` is merged.
    SIGNED_ZEROS_KEY_MERGED 11;
    /// A callee with `"coroutine.presplit"` is not inlined.
    COROUTINES_BIND_INLINING 12;
    /// Both sides or neither must have a stack protector.
    PROTECTORS_BIND_INLINING 12;
    /// That rule is gone, and a caller without a stack protector no longer gains its callee's.
    PROTECTOR_IS_NEVER_GAINED 14;
    /// The first release whose processors and features are in [`targets`](crate::targets).
    TARGET_TABLES 14;
    /// `noinline` on a call overrules `alwaysinline`.
    NO_INLINE_CALL_WINS 15;
    /// A `strictfp` callee needs a `strictfp` caller.
    STRICT_FP_BINDS_INLINING 15;
    /// `"approx-func-fp-math"` is verified and merged.
    APPROXIMATE_MATH_KEY 15;
    /// Without a `"tune-cpu"`, the processor `x86-64` is tuned for as `generic`.
    X86_64_TUNES_GENERIC 15;
    /// The callee's denormal modes must be the caller's, or `dynamic`.
    DENORMALS_BIND_INLINING 17;
    /// The keys for signing return addresses are verified, and must be the same on both sides.
    RETURN_SIGNING_KEYS 18;
    /// On x86's default processors, a listed AVX-512 feature brings `evex512` with it.
    EVEX512_IMPLIED 18;
    /// `alwaysinline` overrules the need for a `strictfp` caller.
    STRICT_FP_YIELDS 19;
    /// The keys of Windows' hot patching are verified, and `"loader-replaceable"` forbids inlining.
    HOT_PATCHING 21;
    /// `evex512` no longer comes by itself, and means nothing.
    EVEX512_UNUSED 22;
    /// `"unsafe-fp-math"` and `"approx-func-fp-math"` are neither verified nor merged.
    UNSAFE_MATH_KEYS_UNUSED 22;
    /// On x86, the width of the vectors in use counts even where the features are the same.
    VECTOR_WIDTH_BINDS_INLINING 23;
}

// The rest of the IR, which `module::convert` rewrites, drops or refuses. Words that are only there
// or not, such as the flags of instructions and the fields of debug information, are in
// `vocabulary.txt`, and intrinsics in the tables of `known`.
#[cfg(feature = "module")]
changes! {
    /// Typed pointers such as `i8*` are read as `ptr`, and never printed.
    ONLY_OPAQUE_POINTERS 17;
    /// `llvm.lifetime.start` and `.end` take only the pointer, and no size.
    UNSIZED_LIFETIMES 22;
    /// A block may be written with its number, as `1:`.
    NUMBERED_LABELS 9;
    /// A parameter may be written with its number, as `i8 %0`.
    NUMBERED_PARAMETERS 10;
    /// Fast-math flags on a `select`, `phi` or call that gives an array.
    FAST_MATH_ON_ARRAYS 10;
    /// `align` on `cmpxchg` and `atomicrmw`.
    ALIGNED_ATOMICS 13;
    /// The failure of a `cmpxchg` may have a stronger ordering than its success.
    ANY_FAILURE_ORDERING 13;
    /// `llvm.preserve.array.access.index` and its twin for structs need `elementtype`.
    ELEMENT_TYPE_ON_RELOCATIONS 13;
    /// The labels of a `callbr` have `!` constraints. Before, their addresses were arguments.
    LABELS_AS_CONSTRAINTS 15;
    /// `llvm.aarch64.ldxr` and its kin need `elementtype`, which they could not have before.
    ELEMENT_TYPE_ON_ACCESSES 15;
    /// Module flags of which the linker keeps the least value.
    FLAGS_MERGED_BY_MINIMUM 15;
    /// `ptr` and `i8*` in one module.
    MIXED_POINTERS 16;
    /// `addrspace("A")`, `"G"` and `"P"`.
    NAMED_ADDRESS_SPACES 16;
    /// `target("name")` types.
    TARGET_TYPES 16;
    /// An `!annotation` may hold lists of strings.
    ANNOTATION_LISTS 17;
    /// Debug information may list a `using` in the function that has it.
    IMPORTS_IN_FUNCTIONS 17;
    /// x86 aligns `i128` to 16 bytes, and no longer to 8 or 4.
    WIDE_INTEGERS_ALIGNED_ON_X86 18;
    /// `llvm.lrint` and `llvm.llrint` take vectors.
    VECTOR_LRINT 18;
    /// The first release whose intrinsics `known` lists.
    INTRINSIC_TABLES 19;
    /// An intrinsic may be called without a declaration.
    IMPLICIT_INTRINSICS 19;
    /// The numbers of all values may have gaps. Release 18 allowed that only inside a function.
    NUMBERING_GAPS 19;
    /// `inrange(0, 8)` on `getelementptr`. Before, `inrange` stood on an index.
    IN_RANGE_BOUNDS 19;
    /// `#dbg_value` and its kin, in place of calls of `llvm.dbg.*`.
    DEBUG_RECORDS 19;
    /// `!"expected"` among branch weights.
    EXPECTED_WEIGHTS 19;
    /// `importType:` in ThinLTO summaries.
    SUMMARY_IMPORT_TYPE 19;
    /// `/* */` comments.
    BLOCK_COMMENTS 20;
    /// Fast-math flags on a `select`, `phi` or call that gives a struct.
    FAST_MATH_ON_STRUCTS 20;
    /// `llvm.lround` and `llvm.llround` take vectors.
    VECTOR_LROUND 20;
    /// 64-bit PowerPC and MIPS, SPARC and WebAssembly align `i128` to 16 bytes.
    WIDE_INTEGERS_ALIGNED_ELSEWHERE 20;
    /// `!DIAssignID` on intrinsics other than those that fill or copy memory.
    ASSIGNMENTS_BY_ANY_INTRINSIC 21;
    /// `ptrtoaddr`.
    POINTER_TO_ADDRESS 22;
    /// `llvm.assume` has a condition or bundles, and not both.
    CONDITION_OR_BUNDLES 22;
    /// `callbr` of an intrinsic.
    CALL_BRANCH_OF_INTRINSICS 22;
    /// A fifth operand of a `ptrauth` constant.
    DEACTIVATION_SYMBOLS 22;
    /// A `!prof` that says `!"unknown"`.
    UNKNOWN_PROFILES 22;
    /// Metadata on an `ifunc`.
    METADATA_ON_IFUNCS 22;
    /// `f0x3F800000`, `+inf`, `+qnan`, and decimals that the type must round.
    FLOAT_LITERALS 23;
    /// `prefalign(16)` on a function.
    PREFERRED_ALIGNMENT 23;
    /// `module asm(key: "value")`, and several strings after one `module asm`.
    ASSEMBLY_PROPERTIES 23;
    /// The promise that `llvm.coro.id` is given is an `alloca`, and not a cast of one.
    UNCAST_PROMISES 23;
    /// `noRenameOnPromotion:` in ThinLTO summaries.
    SUMMARY_RENAMING 23;
    /// Debug information lists the types and static variables of a function in the function. Before,
    /// it listed them in the compilation unit.
    LOCALS_IN_FUNCTIONS 23;
}
