//! One row per kind, in the order in which `Display` prints them.
//!
//! The parser, the printer, bitcode, the rules and the manual all read this table.
//! [`Row`](super::row::Row) explains the columns.

use super::row::kinds;

kinds! {
    // constant spelling code payload [places] intersect fits since older [traits];
    /// The argument is the alignment of the memory that the allocator returns.
    ALLOC_ALIGN "allocalign" 80 Flag [PARAM] And Integer 15 Drop [];
    /// The argument is the pointer that the allocator resizes or frees.
    ALLOC_PTR "allocptr" 81 Flag [PARAM] And Pointer 15 Drop [UNSAFE_TO_DROP];
    /// Inline the function wherever that is possible.
    ALWAYS_INLINE "alwaysinline" 2 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// This call may be treated as a library builtin, although its callee is `nobuiltin`.
    BUILTIN "builtin" 35 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// The function is rarely called.
    COLD "cold" 36 Flag [FUNCTION] And Any 5 Drop [];
    /// Threads that make the call together must go on making it together.
    CONVERGENT "convergent" 43 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The coroutine is destroyed only after its final suspension.
    CORO_ONLY_DESTROY_WHEN_COMPLETE "coro_only_destroy_when_complete" 90 Flag [FUNCTION] Preserve Any 18 Drop [];
    /// The frame of the called coroutine may live in the caller's frame.
    CORO_ELIDE_SAFE "coro_elide_safe" 98 Flag [FUNCTION] Preserve Any 20 Drop [];
    /// The caller does not read the pointee, or so many bytes of it, after the call returns.
    DEAD_ON_RETURN "dead_on_return" 103 OptionalBytes [PARAM] Min Pointer 21 Drop [];
    /// The caller does not read the pointee after the call unwinds.
    DEAD_ON_UNWIND "dead_on_unwind" 91 Flag [PARAM] And Pointer 18 Drop [];
    /// No sanitizer may add code to the function.
    DISABLE_SANITIZER_INSTRUMENTATION "disable_sanitizer_instrumentation" 78 Flag [FUNCTION] Preserve Any 14 Refuse [];
    /// Inline every call in the function, and every call that this brings in.
    FLATTEN "flatten" 108 Flag [FUNCTION] Preserve Any 23 Drop [];
    /// Returns go through an external thunk.
    FN_RET_THUNK_EXTERN "fn_ret_thunk_extern" 84 Flag [FUNCTION] Preserve Any 15 Refuse [];
    /// The function is called often.
    HOT "hot" 72 Flag [FUNCTION] And Any 12 Drop [];
    /// The Arm64EC function can be patched as x64 code.
    HYBRID_PATCHABLE "hybrid_patchable" 95 Flag [FUNCTION] Preserve Any 19 Refuse [];
    /// The intrinsic's argument must be a literal constant.
    IMM_ARG "immarg" 60 Flag [PARAM] Preserve Any 9 Drop [];
    /// The value travels in a register, as the target defines.
    IN_REG "inreg" 5 Flag [RETURN PARAM] Preserve Any 5 Refuse [ABI];
    /// The source asked for inlining.
    INLINE_HINT "inlinehint" 4 Flag [FUNCTION] And Any 5 Drop [];
    /// References to the function go through a jump table.
    JUMP_TABLE "jumptable" 40 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// Make the code small, whatever that costs in speed.
    MIN_SIZE "minsize" 6 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// The function returns, unwinds or has an observable effect.
    MUST_PROGRESS "mustprogress" 70 Flag [FUNCTION] And Any 12 Drop [INLINE_AND];
    /// The function gets no prologue or epilogue.
    NAKED "naked" 7 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The pointer is the static chain that a trampoline supplies.
    NEST "nest" 8 Flag [PARAM] Preserve Pointer 5 Refuse [ABI UNSAFE_TO_DROP ONCE EVEN_VARIADIC];
    /// Memory modified during the call is not reached both through this pointer and through another.
    NO_ALIAS "noalias" 9 Flag [RETURN PARAM] And Pointer 5 Drop [];
    /// The function is not the library function of the same name.
    NO_BUILTIN "nobuiltin" 10 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The function does not call back into the caller's module.
    NO_CALLBACK "nocallback" 71 Flag [FUNCTION] And Any 12 Drop [];
    /// No control-flow check guards the function or call.
    NO_CF_CHECK "nocf_check" 56 Flag [FUNCTION] Preserve Any 7 Refuse [];
    /// Well-defined arguments give a well-defined result.
    NO_CREATE_UNDEF_OR_POISON "nocreateundeforpoison" 105 Flag [FUNCTION] And Any 22 Drop [];
    /// Uniform arguments give a uniform result.
    NO_DIVERGENCE_SOURCE "nodivergencesource" 100 Flag [FUNCTION] And Any 20 Drop [];
    /// Calls may be moved but not copied.
    NO_DUPLICATE "noduplicate" 12 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The integer is deliberately left unextended.
    NO_EXT "noext" 99 Flag [RETURN PARAM] Preserve Any 20 Drop [];
    /// No existing allocation is freed, or none through this pointer.
    NO_FREE "nofree" 62 Flag [FUNCTION PARAM] And Any 9 Drop [];
    /// Callers may infer nothing from the function's body. It may still be inlined.
    NO_IPA "noipa" 109 Flag [FUNCTION] Preserve Any 23 Drop [];
    /// Do not introduce floating-point or vector instructions.
    NO_IMPLICIT_FLOAT "noimplicitfloat" 13 Flag [FUNCTION] Preserve Any 5 Refuse [INLINE_OR];
    /// Never inline the function.
    NO_INLINE "noinline" 14 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// Calls must not be merged with each other.
    NO_MERGE "nomerge" 66 Flag [FUNCTION] Preserve Any 11 Drop [];
    /// Move no code out of the function into a new one.
    NO_OUTLINE "nooutline" 107 Flag [FUNCTION] Preserve Any 23 Drop [];
    /// Add no profiling code, not even by inlining.
    NO_PROFILE "noprofile" 73 Flag [FUNCTION] Preserve Any 12 Refuse [INLINE_MATCH];
    /// The function never calls itself, directly or not.
    NO_RECURSE "norecurse" 48 Flag [FUNCTION] And Any 5 Drop [];
    /// Do not use the area below the stack pointer.
    NO_RED_ZONE "noredzone" 16 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The function never returns normally. It may unwind.
    NO_RETURN "noreturn" 17 Flag [FUNCTION] And Any 5 Drop [];
    /// Add no bounds checks.
    NO_SANITIZE_BOUNDS "nosanitize_bounds" 79 Flag [FUNCTION] Preserve Any 15 Refuse [];
    /// Add no coverage instrumentation.
    NO_SANITIZE_COVERAGE "nosanitize_coverage" 76 Flag [FUNCTION] Preserve Any 13 Refuse [];
    /// The function does not synchronise with other threads.
    NO_SYNC "nosync" 63 Flag [FUNCTION] And Any 9 Drop [];
    /// An undefined or poison value here is undefined behaviour.
    NO_UNDEF "noundef" 68 Flag [RETURN PARAM] And Value 11 Drop [IMPLIES_UB];
    /// The function never unwinds.
    NO_UNWIND "nounwind" 18 Flag [FUNCTION] And Any 5 Drop [];
    /// Bind the symbol at load time.
    NON_LAZY_BIND "nonlazybind" 15 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// A null pointer here becomes poison.
    NON_NULL "nonnull" 39 Flag [RETURN PARAM] And Pointer 5 Drop [];
    /// Address zero may be read and written.
    NULL_POINTER_IS_VALID "null_pointer_is_valid" 67 Flag [FUNCTION] Preserve Any 11 Refuse [INLINE_OR];
    /// Keep the branches that guide a fuzzer.
    OPT_FOR_FUZZING "optforfuzzing" 57 Flag [FUNCTION] Preserve Any 7 Drop [];
    /// Prefer good debug information to speed.
    OPT_DEBUG "optdebug" 88 Flag [FUNCTION] Preserve Any 18 Drop [];
    /// Make the code small where that costs little speed.
    OPT_SIZE "optsize" 19 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// Do not optimise the function.
    OPT_NONE "optnone" 37 Flag [FUNCTION] Preserve Any 5 Drop [];
    /// The function is a coroutine that has yet to be split.
    PRESPLIT_COROUTINE "presplitcoroutine" 83 Flag [FUNCTION] Preserve Any 15 Refuse [];
    /// Nothing is read or written through the pointer.
    READ_NONE "readnone" 20 Flag [PARAM] And Pointer 5 Drop [];
    /// Nothing is written through the pointer.
    READ_ONLY "readonly" 21 Flag [PARAM] And Pointer 5 Drop [];
    /// The function returns this argument.
    RETURNED "returned" 22 Flag [PARAM] And Any 5 Drop [ONCE EVEN_VARIADIC];
    /// The function may return more than once, as `setjmp` does.
    RETURNS_TWICE "returns_twice" 23 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The integer is sign-extended as the ABI requires.
    SIGN_EXT "signext" 24 Flag [RETURN PARAM] Preserve Extensible 5 Refuse [ABI UNSAFE_TO_DROP];
    /// Keep unsafe objects on a separate stack.
    SAFE_STACK "safestack" 44 Flag [FUNCTION] Preserve Any 5 Refuse [INLINE_MATCH];
    /// Instrument with AddressSanitizer.
    SANITIZE_ADDRESS "sanitize_address" 30 Flag [FUNCTION] Preserve Any 5 Refuse [INLINE_MATCH];
    /// Instrument allocations with tokens.
    SANITIZE_ALLOC_TOKEN "sanitize_alloc_token" 104 Flag [FUNCTION] Preserve Any 22 Refuse [];
    /// Instrument with the hardware-assisted AddressSanitizer.
    SANITIZE_HWADDRESS "sanitize_hwaddress" 55 Flag [FUNCTION] Preserve Any 6 Refuse [INLINE_MATCH];
    /// Instrument with memory tagging.
    SANITIZE_MEMTAG "sanitize_memtag" 64 Flag [FUNCTION] Preserve Any 9 Refuse [INLINE_MATCH];
    /// Instrument with MemorySanitizer.
    SANITIZE_MEMORY "sanitize_memory" 32 Flag [FUNCTION] Preserve Any 5 Refuse [INLINE_MATCH];
    /// Instrument with the numerical stability sanitizer.
    SANITIZE_NUMERICAL_STABILITY "sanitize_numerical_stability" 93 Flag [FUNCTION] Preserve Any 19 Refuse [INLINE_MATCH];
    /// RealtimeSanitizer reports blocking calls made from here.
    SANITIZE_REALTIME "sanitize_realtime" 96 Flag [FUNCTION] Preserve Any 20 Refuse [INLINE_MATCH];
    /// RealtimeSanitizer treats the function as blocking.
    SANITIZE_REALTIME_BLOCKING "sanitize_realtime_blocking" 97 Flag [FUNCTION] Preserve Any 20 Refuse [INLINE_MATCH];
    /// Instrument with ThreadSanitizer.
    SANITIZE_THREAD "sanitize_thread" 31 Flag [FUNCTION] Preserve Any 5 Refuse [INLINE_MATCH];
    /// Instrument with TypeSanitizer.
    SANITIZE_TYPE "sanitize_type" 101 Flag [FUNCTION] Preserve Any 20 Refuse [INLINE_MATCH];
    /// Keep return addresses on a shadow stack.
    SHADOW_CALL_STACK "shadowcallstack" 58 Flag [FUNCTION] Preserve Any 7 Refuse [INLINE_MATCH];
    /// Add no profiling code, though inlining may bring some in.
    SKIP_PROFILE "skipprofile" 85 Flag [FUNCTION] Preserve Any 16 Drop [];
    /// A call has no effect but its result, and no undefined behaviour.
    SPECULATABLE "speculatable" 53 Flag [FUNCTION] And Any 5 Drop [];
    /// Harden loads against speculative execution.
    SPECULATIVE_LOAD_HARDENING "speculative_load_hardening" 59 Flag [FUNCTION] Preserve Any 8 Refuse [INLINE_OR];
    /// Protect the stack if it holds a large character array.
    SSP "ssp" 26 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// Always protect the stack.
    SSP_REQ "sspreq" 27 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// Protect the stack if it holds an array or a variable whose address is taken.
    SSP_STRONG "sspstrong" 28 Flag [FUNCTION] Preserve Any 5 Refuse [];
    /// The rounding mode and floating-point exceptions are observable.
    STRICT_FP "strictfp" 54 Flag [FUNCTION] Preserve Any 6 Refuse [];
    /// The argument is Swift's asynchronous context.
    SWIFT_ASYNC "swiftasync" 75 Flag [PARAM] Preserve Any 13 Refuse [ABI ONCE];
    /// The argument is Swift's error slot.
    SWIFT_ERROR "swifterror" 47 Flag [PARAM] Preserve Pointer 5 Refuse [ABI UNSAFE_TO_DROP ONCE];
    /// The argument is Swift's `self`.
    SWIFT_SELF "swiftself" 46 Flag [PARAM] Preserve Any 5 Refuse [ABI ONCE];
    /// A call comes back, by returning or unwinding.
    WILL_RETURN "willreturn" 61 Flag [FUNCTION] And Any 9 Drop [];
    /// The dereferenceable bytes may be written on entry without a trap or a race.
    WRITABLE "writable" 89 Flag [PARAM] And Pointer 18 Drop [];
    /// Nothing is read through the pointer.
    WRITE_ONLY "writeonly" 52 Flag [PARAM] And Any 5 Drop [];
    /// The integer is zero-extended as the ABI requires.
    ZERO_EXT "zeroext" 34 Flag [RETURN PARAM] Preserve Extensible 5 Refuse [ABI UNSAFE_TO_DROP];
    /// The argument is passed in memory of this type, without a copy.
    BY_REF "byref" 69 Type [PARAM] Preserve Pointer 12 Refuse [ABI UNSAFE_TO_DROP];
    /// The callee gets its own copy of the pointee.
    BY_VAL "byval" 3 Type [PARAM] Preserve Pointer 5 Refuse [ABI UNSAFE_TO_DROP];
    /// The pointee type, for an intrinsic or inline assembly.
    ELEMENT_TYPE "elementtype" 77 Type [RETURN PARAM] Preserve Pointer 13 Refuse [UNSAFE_TO_DROP];
    /// The pointer is the caller's block of outgoing stack arguments.
    IN_ALLOCA "inalloca" 38 Type [PARAM] Preserve Pointer 5 Refuse [ABI UNSAFE_TO_DROP];
    /// The argument's stack memory was set up before the call.
    PREALLOCATED "preallocated" 65 Type [FUNCTION PARAM] Preserve Pointer 11 Refuse [ABI UNSAFE_TO_DROP];
    /// The pointer is where the result is stored.
    SRET "sret" 29 Type [PARAM] Preserve Pointer 5 Refuse [ABI UNSAFE_TO_DROP ONCE];
    /// A pointer that is less aligned becomes poison.
    ALIGN "align" 1 Align [RETURN PARAM] Custom Pointers 5 Drop [];
    /// What the allocator function does.
    ALLOC_KIND "allockind" 82 AllocKind [FUNCTION] Preserve Any 15 Drop [];
    /// Which arguments give the size of the allocation.
    ALLOC_SIZE "allocsize" 51 AllocSize [FUNCTION] Preserve Any 5 Drop [];
    /// What of the pointer may outlast the call. Its presence alone promises nothing.
    CAPTURES "captures" 102 Captures [PARAM] Custom Pointer 20 Drop [];
    /// What floating-point operations do with denormal numbers.
    DENORMAL_FP_ENV "denormal_fpenv" 106 DenormalFpEnv [FUNCTION] Preserve Any 23 Refuse [];
    /// This many bytes can be read without a trap.
    DEREFERENCEABLE "dereferenceable" 41 Bytes [RETURN PARAM] Min Pointer 5 Drop [IMPLIES_UB];
    /// The pointer is null, or this many bytes can be read without a trap.
    DEREFERENCEABLE_OR_NULL "dereferenceable_or_null" 42 Bytes [RETURN PARAM] Min Pointer 5 Drop [IMPLIES_UB];
    /// Which memory the function may read and write.
    MEMORY "memory" 86 Memory [FUNCTION] Custom Any 16 Drop [];
    /// A floating-point value of these classes becomes poison.
    NO_FP_CLASS "nofpclass" 87 FpClass [RETURN PARAM] Custom Floats 17 Drop [];
    /// The alignment of the stack, or of the value's stack slot.
    STACK_ALIGN "alignstack" 25 StackAlign [FUNCTION RETURN PARAM] Preserve Any 5 Refuse [ABI];
    /// Emit an unwind table even if nothing unwinds.
    UW_TABLE "uwtable" 33 UnwindTable [FUNCTION] Preserve Any 5 Drop [];
    /// The bounds of `vscale` in the function.
    VSCALE_RANGE "vscale_range" 74 VScaleRange [FUNCTION] Preserve Any 13 Drop [];
    /// An integer outside the range becomes poison.
    RANGE "range" 92 Range [RETURN PARAM] Custom Integers 19 Drop [];
    /// These bytes of the pointee are written before they are read.
    INITIALIZES "initializes" 94 ByteRanges [PARAM] Preserve Pointer 19 Drop [];
}
