#!/usr/bin/env python3
"""Measures what the text of each LLVM may hold, for `irattr edit --llvm`.

    scripts/vocabulary.py DIR

writes src/releases/vocabulary.txt. DIR holds the releases that scripts/all-releases.sh installs;
the others are Debian's. Each word is put into a small module, which each release's own parser and
verifier must accept. A word that is not tried here is not in the table, and so is refused. What has
a name in src/releases/changes.rs is dated there, and not here. Needs 64-bit Linux, and g++ for the
releases without a shared library.
"""

import collections
import ctypes as C
import glob
import itertools
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile

RELEASES = range(5, 24)
# The first for which src/known lists every intrinsic.
LISTED = 19
FAMILIES = "aarch64 amdgcn arm avr bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore".split()

# ---------------------------------------------------------------- the modules that are tried

PARAMS = "i32 %i, float %f, i32* %p, i1 %c, <2 x i32> %v, {i32} %s, double %d, float* %q"
PERSONALITY = "personality void ()* @g"


def body(text, header=""):
    return f"@x = global i32 0\ndeclare void @g()\ndeclare float @h()\ndefine void @f({PARAMS}) {header} {{\n{text}\nret void\n}}\n"


def handler(text):
    return body(f"invoke void @g() to label %ok unwind label %pad\npad:\n{text}\nok:", PERSONALITY)


def with_debug_info(text):
    return body(text, "!dbg !0") + f"""!llvm.dbg.cu = !{{!1}}
        !llvm.module.flags = !{{!5}}
        !0 = distinct !DISubprogram(unit: !1, type: !DISubroutineType(types: !{{}}))
        !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
        !2 = !DIFile(filename: "a", directory: "")
        !3 = !DILocation(scope: !0)
        !5 = !{{i32 2, !"Debug Info Version", i32 3}}
        """


CASTS = {
    "trunc": "i32 %i to i8", "zext": "i32 %i to i64", "sext": "i32 %i to i64",
    "fptrunc": "double %d to float", "fpext": "float %f to double",
    "uitofp": "i32 %i to float", "sitofp": "i32 %i to float",
    "fptoui": "float %f to i32", "fptosi": "float %f to i32",
    "inttoptr": "i32 %i to i8*", "ptrtoint": "i32* %p to i64",
    "bitcast": "i32 %i to float", "addrspacecast": "i32* %p to i32 addrspace(1)*",
}
OPERATORS = {
    **CASTS,
    **dict.fromkeys("add sub mul udiv sdiv urem srem shl lshr ashr and or xor".split(), "i32 %i, i32 %i"),
    **dict.fromkeys("fadd fsub fmul fdiv frem".split(), "float %f, float %f"),
    "icmp": "eq i32 %i, i32 %i", "fcmp": "oeq float %f, float %f", "fneg": "float %f",
    "select": "i1 %c, float %f, float %f", "getelementptr": "i32, i32* %p, i32 1",
    "extractelement": "<2 x i32> %v, i32 0", "insertelement": "<2 x i32> %v, i32 1, i32 0",
    "shufflevector": "<2 x i32> %v, <2 x i32> %v, <2 x i32> zeroinitializer",
    "extractvalue": "{i32} %s, 0", "insertvalue": "{i32} %s, i32 1, 0",
}
FLAGS = "nuw nsw nusw exact disjoint inbounds nneg samesign nnan ninf nsz arcp contract reassoc afn fast".split()
CONVENTIONS = """ccc fastcc coldcc tailcc ghccc graalcc anyregcc swiftcc swifttailcc preserve_mostcc
    preserve_allcc preserve_nonecc cxx_fast_tlscc cfguard_checkcc webkit_jscc hhvmcc hhvm_ccc
    intel_ocl_bicc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_vectorcallcc x86_regcallcc
    x86_intrcc x86_64_sysvcc x86_64_win64cc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc
    aarch64_vector_pcs aarch64_sve_vector_pcs aarch64_sme_preservemost_from_x0
    aarch64_sme_preservemost_from_x1 aarch64_sme_preservemost_from_x2 msp430_intrcc avr_intrcc
    avr_signalcc ptx_kernel ptx_device spir_kernel spir_func amdgpu_vs amdgpu_ls amdgpu_hs amdgpu_es
    amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve amdgpu_kernel amdgpu_gfx
    m68k_rtdcc riscv_vector_cc cheriot_compartmentcallcc cheriot_compartmentcalleecc
    cheriot_librarycallcc"""


def words():
    """Yields (context, word, module)."""

    def each(context, names, module):
        for word in names.split() if isinstance(names, str) else names:
            yield context, word, module.replace("WORD", word)

    yield "node", "DIArgList", "declare void @llvm.x(metadata)\n" + body("call void @llvm.x(metadata !DIArgList(i32 %i))")
    yield from each("type", "half bfloat float double x86_fp80 fp128 ppc_fp128 x86_mmx", "@x = external global WORD")
    yield from each("type", "void token x86_amx", "declare WORD @llvm.x()")
    yield from each("type", "metadata", "declare void @llvm.x(WORD)")
    yield "type", "label", body("br label %b\nb:")
    yield "type", "vscale", "declare void @f(<vscale x 2 x i32>)"
    yield "prefix", "cc", "declare cc 10 void @f()"
    # A target's type that a release does not know has no size.
    for name, rest in [("aarch64.svcount", ""), ("riscv.vector.tuple", ", <vscale x 8 x i8>, 2"), ("spirv.Event", ""), ("dx.Sampler", ", 0")]:
        yield "target", name.split(".")[0] if name[0] in "sd" else name, body(f'alloca target("{name}"{rest})')

    yield from each("prefix", """private internal linkonce linkonce_odr weak weak_odr common appending
        available_externally dso_local dso_preemptable default hidden protected dllexport thread_local
        unnamed_addr local_unnamed_addr externally_initialized""", "@x = WORD global [1 x i8] zeroinitializer")
    yield from each("prefix", ["external", "extern_weak"], "@x = WORD global i8")
    yield "prefix", "dllimport", "@x = external dllimport global i8"
    yield "prefix", "addrspace", "@x = addrspace(1) global i8 0"
    yield from each("prefix", CONVENTIONS, "declare WORD void @f()")
    yield "prefix", "riscv_vls_cc", "declare riscv_vls_cc(128) void @f()"
    yield from each("comdat", "any exactmatch largest noduplicates nodeduplicate samesize", "$x = comdat WORD\n@x = global i8 0, comdat")
    for text in ['section "s"', 'partition "p"', 'code_model "large"', "align 4", "comdat", "no_sanitize_address",
                 "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"]:
        yield "variable", text.split()[0], f"$x = comdat any\n@x = global i8 0, {text}"
    for text in ["unnamed_addr", "local_unnamed_addr", "addrspace (0)", 'section "s"', 'partition "p"', "comdat",
                 'gc "shadow-stack"', "prefix i8 0", "prologue i8 0", PERSONALITY]:
        yield "function", text.split()[0], "$f = comdat any\n" + body("", text)

    for opcode, operands in OPERATORS.items():
        constants = operands
        address = "i32 ptrtoint (i32* @x to i32)"
        for old, new in {"i32 %i": address, "float %f": "float 1.0", "double %d": "double 1.0", "%p": "@x",
                         "%c": "true", "%v": "zeroinitializer", "%s": "zeroinitializer"}.items():
            constants = constants.replace(old, new)
        predicate, constants = re.match(r"(o?eq )?(.*)", constants).groups("")
        # The second operand of a binary instruction has no type.
        instruction = re.sub(r"^((?:o?eq )?\w+ %[if]), \w+ (%[if])$", r"\1, \2", operands)
        result = {"icmp": "i1", "fcmp": "i1", "select": "float", "getelementptr": "i32*", "insertvalue": "{i32}",
                  "extractvalue": "i32", "extractelement": "i32", "insertelement": "<2 x i32>", "shufflevector": "<2 x i32>"}
        result = result.get(opcode) or (operands.split(" to ")[1] if opcode in CASTS else operands.split()[0])
        for context, flags, module in [
            ("instruction", opcode, body(f"{opcode} WORD {instruction}")),
            ("constant", f"constant {opcode}", f"@x = global i32 0\n@y = global {result} {opcode} WORD {predicate}({constants})"),
        ]:
            yield context, opcode, module.replace("WORD", "")
            yield from each(flags, FLAGS, module)
    for opcode, module in {
        "call": body("call WORD float @h()"),
        "phi": body("a:\nbr label %b\nb:\nphi WORD float [%f, %a]"),
        "alloca": body("alloca WORD i32*"),
        "load": body("load WORD i32, i32* %p"),
        "store": body("store WORD i32 0, i32* %p"),
        "cmpxchg": body("cmpxchg WORD i32* %p, i32 0, i32 1 seq_cst seq_cst"),
        "atomicrmw": body("atomicrmw WORD add i32* %p, i32 1 seq_cst"),
    }.items():
        yield "instruction", opcode, module.replace("WORD", "")
        yield from each(opcode, FLAGS + ["volatile", "weak", "inalloca", "swifterror"], module)
    yield "load", "atomic", body("load atomic i32, i32* %p seq_cst, align 4")
    yield "store", "atomic", body("store atomic i32 0, i32* %p seq_cst, align 4")
    for prefix in ["", "constant "]:
        use = lambda text, operand: body(f"{text} {operand} 1, 1" if not prefix else f"zext i1 {text} ({operand} 1, {operand} 1) to i8")
        yield from each(prefix + "icmp", "eq ne slt sgt sle sge ult ugt ule uge", use("icmp WORD", "i8"))
        yield from each(prefix + "fcmp", "oeq one olt ogt ole oge ord uno ueq une ult ugt ule uge true false",
                        re.sub(r"float 1, (float )?1", r"float 1.0, \g<1>1.0", use("fcmp WORD", "float")))
    yield from each("atomicrmw", "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat",
                    body("atomicrmw WORD i32* %p, i32 1 seq_cst"))
    yield from each("atomicrmw", "fadd fsub fmax fmin fmaximum fminimum fmaximumnum fminimumnum", body("atomicrmw WORD float* %q, float %f seq_cst"))
    yield "atomicrmw", "elementwise", body("atomicrmw elementwise add <2 x i32>* null, <2 x i32> %v seq_cst")
    for name, type_ in {"integer": "i32", "float": "float", "pointer": "i8*", "float vector": "<2 x float>", "other vector": "<2 x i32>"}.items():
        yield "atomic load", name, body(f"load atomic {type_}, {type_}* null seq_cst, align 8")
        yield "atomic store", name, body(f"store atomic {type_} undef, {type_}* null seq_cst, align 8")
        yield "atomic cmpxchg", name, body(f"cmpxchg {type_}* null, {type_} undef, {type_} undef seq_cst seq_cst")
        yield "atomic xchg", name, body(f"atomicrmw xchg {type_}* null, {type_} undef seq_cst")
        for operation in ["add", "fadd"]:
            yield "atomic atomicrmw", name, body(f"atomicrmw {operation} {type_}* null, {type_} undef seq_cst")
    for opcode, text in {
        "ret": "", "br": "br label %b\nb:", "switch": "switch i32 %i, label %b []\nb:", "unreachable": "unreachable\nb:",
        "indirectbr": "indirectbr i32* %p, [label %b]\nb:", "fence": "fence seq_cst", "freeze": "freeze i32 %i",
        "va_arg": "va_arg i32* %p, i32", "callbr": 'callbr void asm "", ""() to label %b []\nb:',
    }.items():
        yield "instruction", opcode, body(text)
    yield from each("instruction", "invoke landingpad resume", handler("%l = landingpad i32 cleanup\nresume i32 %l"))
    yield from each("instruction", "cleanuppad cleanupret", handler("%l = cleanuppad within none []\ncleanupret from %l unwind to caller"))
    yield from each("instruction", "catchswitch catchpad catchret", handler(
        "%w = catchswitch within none [label %k] unwind to caller\nk:\n%l = catchpad within %w []\ncatchret from %l to label %ok"))
    yield from each("assembly", "sideeffect alignstack inteldialect unwind", body('call void asm WORD "", ""()'))

    for word, text in {
        "true": "i1 true", "false": "i1 false", "null": "i8* null", "undef": "i8 undef", "poison": "i8 poison",
        "zeroinitializer": "i8 zeroinitializer", "c": '[1 x i8] c"a"', "splat": "<2 x i8> splat (i8 1)",
        "no_cfi": "void ()* no_cfi @g", "dso_local_equivalent": "void ()* dso_local_equivalent @g",
        "ptrauth": "void ()* ptrauth (void ()* @g, i32 0)", "blockaddress": "i8* blockaddress(@f, %b)",
    }.items():
        yield "constant", word, body("br label %b\nb:") + f"@y = global {text}"
    yield "constant", "none", "declare void @llvm.x(token)\n" + body("call void @llvm.x(token none)")

    for text in "e E S128 A5 P1 G1 Fi8 Fn32 i64:64 f80:128 v128:128 a:0:32 n8:16 ni:1 s0:64 ve m:e m:l m:m m:o m:w m:x m:a".split():
        yield "layout", text if text[0] == "m" else re.match("[a-zA-Z]+", text)[0], f'target datalayout = "{text}"'
    for word, text in {"p": "p:64:64:64", "p with an index": "p:64:64:64:32", "p with a name": "p1(a):64:64",
                       "pe": "pe1:64:64", "pu": "pu1:64:64"}.items():
        yield "layout", word, f'target datalayout = "{text}"'
    for tag, operands in {"align": ", i64 4", "nonnull": "", "dereferenceable": ", i32 %i", "noundef": "",
                          "separate_storage": ", i32* %p", "ignore": ""}.items():
        yield "assumption", tag, "declare void @llvm.assume(i1)\n" + body(f'call void @llvm.assume(i1 true) ["{tag}"(i32* %p{operands})]')
    nodes = '!4 = !DILocalVariable(scope: !0)\n!6 = distinct !DIAssignID()\n!7 = !DILabel(scope: !0, name: "l", file: !2, line: 1)'
    value = "i32* %p, !4, !DIExpression(),"
    for record, operands in {"value": value, "declare": value, "declare_value": value, "label": "!7,",
                             "assign": value + " !6, i32* %p, !DIExpression(),"}.items():
        yield "record", f"#dbg_{record}", with_debug_info(f"#dbg_{record}({operands} !3)") + nodes


NODES = """DILocation DIExpression DIAssignID DIGlobalVariableExpression GenericDINode DISubrange
    DIGenericSubrange DISubrangeType DIEnumerator DIBasicType DIFixedPointType DIStringType DIDerivedType
    DICompositeType DISubroutineType DIFile DICompileUnit DISubprogram DILexicalBlock DILexicalBlockFile
    DICommonBlock DINamespace DIModule DITemplateTypeParameter DITemplateValueParameter DIGlobalVariable
    DILocalVariable DILabel DIObjCProperty DIImportedEntity DIMacro DIMacroFile DIProperty""".split()
FIELDS = """align allocated annotations apinotes arg associated atomGroup atomRank attributes baseType bias
    bitStride cc checksum checksumkind column configMacros containingType coroSuspendIdx count dataLocation
    dataSize debugInfoForProfiling declaration defaulted denominator dialect directory discriminator
    dwarfAddressSpace dwoId elements emissionKind encoding entity enumKind enums exportSymbols expr extraData
    factor file filename flags getter globals gnuPubnames header identifier imports includePath inlinedAt
    isArtificial isDecl isDefinition isImplicitCode isLocal isOptimized isUnsigned isysroot keyInstructions kind
    language line linkageName lowerBound macros name nameTableKind nodes num_extra_inhabitants numerator offset
    operands producer ptrAuthAuthenticatesNullValues ptrAuthExtraDiscriminator ptrAuthIsAddressDiscriminated
    ptrAuthIsaPointer ptrAuthKey rangesBaseAddress rank retainedNodes retainedTypes runtimeLang runtimeVersion
    scope scopeLine sdk setter size source sourceLanguageName sourceLanguageVersion spFlags specification
    splitDebugFilename splitDebugInlining stride stringLength stringLengthExpression stringLocationExpression
    sysroot tag targetFuncName templateParams thisAdjustment thrownTypes type types unit upperBound value var
    variables virtualIndex virtuality vtableHolder""".split()
VALUES = {"integer": "1", "wide integer": str(1 << 70), "node": "!{}", "null": "null", "string": '"s"', "boolean": "true"}
# Where each family of named values stands.
ENUMERATORS = {
    "DW_ATE_": "DIBasicType(encoding", "DW_LANG_": "DICompileUnit(language", "DW_LNAME_": "DICompileUnit(sourceLanguageName",
    "DW_CC_": "DISubroutineType(cc", "DW_VIRTUALITY_": "DISubprogram(virtuality", "DW_MACINFO_": "DIMacro(type",
    "DW_APPLE_ENUM_KIND_": "DICompositeType(enumKind", "DIFlag": "DISubprogram(flags", "DISPFlag": "DISubprogram(spFlags",
    "CSK_": "DIFile(checksumkind", "DW_LLVM_LANG_DIALECT_": "DICompileUnit(dialect",
}
OTHER_ENUMERATORS = {
    "DICompileUnit(emissionKind": "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly",
    "DICompileUnit(nameTableKind": "Default GNU None Apple",
    "DIFixedPointType(kind": "Binary Decimal Rational",
    # These are in no library as one string.
    "DISubprogram(flags": "DIFlagZero", "DISubprogram(spFlags": "DISPFlagZero",
}
TAGGED = {
    "DIBasicType": "", "DIStringType": "", "DIFixedPointType": "", "DIDerivedType": ", baseType: null",
    "DICompositeType": ', baseType: !DIBasicType(), file: !DIFile(filename: "a", directory: "")', "DITemplateValueParameter": ", value: null",
    "DIImportedEntity": ', scope: !DIFile(filename: "a", directory: "")',
}

# Names that load anywhere, but do nothing in a release whose code does not mention them.
MENTIONS = {
    "bundle": """deopt funclet gc-transition gc-live cfguardtarget preallocated clang.arc.attachedcall ptrauth kcfi
        convergencectrl deactivation-symbol""",
    "attachment": "kcfi_type implicit.ref elf_section_properties",
}

# Old declarations that later releases rewrite as they read them. `$` marks an overloaded type.
UPGRADED = """
    void lifetime.start p0i8 (i64, $i8*); void lifetime.end p0i8 (i64, $i8*)
    void memcpy p0i8.p0i8.i64 ($i8*, $i8*, $i64, i32, i1); void memmove p0i8.p0i8.i64 ($i8*, $i8*, $i64, i32, i1)
    void memset p0i8.i64 ($i8*, i8, $i64, i32, i1); $i64 objectsize i64.p0i8 ($i8*, i1, i1)
    i1 coro.end - (i8*, i1); i1 coro.end - (i8*, i1, token); i32 flt.rounds - ()
    $<4 x i32> masked.load v4i32.p0v4i32 ($<4 x i32>*, i32, $<4 x i1>, $<4 x i32>)
    void masked.store v4i32.p0v4i32 ($<4 x i32>, $<4 x i32>*, i32, $<4 x i1>)
    $<4 x i32> masked.gather v4i32.v4p0i32 ($<4 x i32*>, i32, $<4 x i1>, $<4 x i32>)
    void masked.scatter v4i32.v4p0i32 ($<4 x i32>, $<4 x i32*>, i32, $<4 x i1>)
    $<4 x i32> experimental.stepvector v4i32 (); $<4 x i32> experimental.vector.reverse v4i32 ($<4 x i32>)
    $<4 x i32> experimental.vector.splice v4i32 ($<4 x i32>, $<4 x i32>, i32); $<4 x i32> vector.splice v4i32 ($<4 x i32>, $<4 x i32>, i32)
    $<4 x i32> experimental.vector.insert v4i32.v1i32 ($<4 x i32>, $<1 x i32>, i64)
    $<1 x i32> experimental.vector.extract v1i32.v4i32 ($<4 x i32>, i64)
    $<2 x i32> experimental.vector.partial.reduce.add v2i32.v4i32 ($<2 x i32>, $<4 x i32>)
    i16 convert.to.fp16 f32 ($float); $float convert.from.fp16 f32 (i16)
"""

# ---------------------------------------------------------------- one release

P, U = C.c_void_p, C.c_uint


class StringRef(C.Structure):
    _fields_ = [("start", P), ("length", C.c_size_t)]


def prototype(types):
    return f"{types[0]} ({', '.join(types[1:])})"


def library(root, major):
    for pattern in [f"{root}/{major}/lib/libLLVM-{major}*.so", f"/usr/lib/x86_64-linux-gnu/libLLVM-{major}.so"]:
        for path in glob.glob(pattern):
            return path
    path = f"{root}/{major}/lib/libLLVM-{major}.so"
    parts = subprocess.check_output([f"{root}/{major}/bin/llvm-config", "--libfiles", "irreader", "x86", "ipo"], text=True)
    subprocess.check_call(["g++", "-shared", "-o", path, "-Wl,--whole-archive", *parts.split(), "-Wl,--no-whole-archive", "-lz", "-ltinfo"])
    return path


class Llvm:
    def __init__(self, path):
        self.library = C.CDLL(path, os.RTLD_LAZY)
        self.context = self.call("LLVMContextCreate", P)

    def call(self, names, result, *arguments):
        function = next(getattr(self.library, name) for name in names.split() if hasattr(self.library, name))
        function.restype = result
        answer = function(*arguments)
        return P(answer) if result is P else answer

    def parse(self, text, context):
        text, module, message = text.encode(), P(), C.c_char_p()
        buffer = self.call("LLVMCreateMemoryBufferWithMemoryRangeCopy", P, text, C.c_size_t(len(text)), b"")
        failed = self.call("LLVMParseIRInContext", U, context, buffer, C.byref(module), C.byref(message))
        return (None, message.value.decode()) if failed else (module, "")

    def complaint(self, text):
        return self.parse(text, self.context)[1]

    def load(self, text):
        # A context of its own, since the first pointer may decide whether pointers are typed.
        context = self.call("LLVMContextCreate", P)
        module, _ = self.parse(text, context)
        if not module or self.call("LLVMVerifyModule", U, module, 2, None):
            return None
        # Debug information that is not valid is stripped, with only a warning.
        units = self.call("LLVMGetNamedMetadataNumOperands", U, module, b"llvm.dbg.cu")
        return module if units or "llvm.dbg.cu" not in text else None

    def upgrades(self, text):
        """Whether it loads, and then declares only intrinsics that the release has."""
        function = (module := self.load(text)) and self.call("LLVMGetFirstFunction", P, module)
        while function:
            if self.call("LLVMIsDeclaration", U, function) and not self.call("LLVMGetIntrinsicID", U, function):
                return False
            function = self.call("LLVMGetNextFunction", P, function)
        return bool(module)

    def processors(self):
        for part in ["TargetInfo", "Target", "TargetMC"]:
            self.call(f"LLVMInitializeX86{part}", None)
        target, triple = P(), b"x86_64-unknown-linux-gnu"
        self.call("LLVMGetTargetFromTriple", U, triple, C.byref(target), None)
        with tempfile.TemporaryFile() as printed:
            if not (child := os.fork()):
                os.dup2(printed.fileno(), 2)
                self.call("LLVMCreateTargetMachine", P, target, triple, b"help", b"", 0, 0, 0)
                os._exit(0)
            os.waitpid(child, 0)
            printed.seek(0)
            return re.findall(r"^ +(\S+) +- Select the", printed.read().decode(), re.M)

    def intrinsics(self):
        """Yields (name, signature). Types that come from the overload are told by their odd sizes."""
        lane = self.call("LLVMIntTypeInContext", P, self.context, 244)
        overloads = (P * 16)(*[self.call("LLVMVectorType", P, lane, 8400)] * 16)
        immarg = self.call("LLVMGetEnumAttributeKindForName", U, b"immarg", C.c_size_t(6))
        spellings = {}

        def spell(type_):
            if type_ not in spellings:
                text = self.call("LLVMPrintTypeToString", C.c_char_p, P(type_)).decode()
                text = re.sub(r"^.*?( addrspace\(\d+\))?\*$", lambda m: "ptr" + (m[1] or ""), text) if "i244" not in text else text
                spellings[type_] = "$" if re.search(r"i(61|122|244|488)\b|\d{4} x|^\{.*\*", text) else text
            return spellings[type_]

        number, name, prefix = 0, "", "_ZN4llvm9Intrinsic"
        while name != "llvm.xcore.zext":
            number += 1
            name = self.call(f"{prefix}11getBaseNameEj {prefix}7getNameEj {prefix}7getNameENS0_2IDE", StringRef, number)
            name = C.string_at(name.start, name.length).decode()
            # LLVM 18 has a few that it cannot find by name, and takes for external functions.
            lookup = "LLVMLookupIntrinsicID"
            if hasattr(self.library, lookup) and self.call(lookup, U, name.encode(), C.c_size_t(len(name))) != number:
                continue
            rest = "NS_8ArrayRefIPNS_4TypeEEE"
            type_ = self.call(f"LLVMIntrinsicGetType {prefix}7getTypeERNS_11LLVMContextENS0_2IDE{rest}",
                              P, self.context, number, overloads, C.c_size_t(16))
            start = f"{prefix}13getAttributesERNS_11LLVMContextE"
            attributes = self.call(f"{start}jPNS_12FunctionTypeE {start}j {start}NS0_2IDE", P, self.context, number, type_)
            params = (P * self.call("LLVMCountParamTypes", U, type_))()
            self.call("LLVMGetParamTypes", None, type_, params)
            has = "_ZNK4llvm13AttributeList19hasAttributeAtIndexEjNS_9Attribute8AttrKindE _ZNK4llvm13AttributeList12hasAttributeEjNS_9Attribute8AttrKindE"
            is_immediate = lambda n: immarg and self.call(has, C.c_bool, C.byref(attributes), n + 1, immarg)
            types = [spell(self.call("LLVMGetReturnType", P, type_).value)]
            types += [spell(param) + " immarg" * bool(is_immediate(n)) for n, param in enumerate(params)]
            yield name, prototype(types + ["..."] * self.call("LLVMIsFunctionVarArg", U, type_))


def accepted(check, trials):
    """Returns the trials whose last item passes `check`. One that ends the process has failed."""
    answers = b""
    while len(answers) < len(trials):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for trial in trials[len(answers):]:
                os.write(writer, b"y" if check(trial[-1]) else b"n")
            os._exit(0)
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            answers += pipe.read() + b"n"
        os.waitpid(child, 0)
    return [trial[:-1] for trial, answer in zip(trials, answers) if answer == ord("y")]


def debug_words(llvm, names):
    def takes(start, value):
        # The parser has passed a value if it complains of what follows.
        return "invalid field 'next'" in llvm.complaint(f"!0 = distinct !{start}: {value}, next: 0)")

    for node in NODES:
        if "expected metadata type" in llvm.complaint(f"!0 = distinct !{node}(next: 0)"):
            continue
        yield "node", node
        samples = {}
        for field in FIELDS if node not in ["DIExpression", "DIAssignID"] else []:
            if f"invalid field '{field}'" not in llvm.complaint(f"!0 = distinct !{node}({field}: 0)"):
                yield node, field
                for sort, value in VALUES.items():
                    if takes(f"{node}({field}", value):
                        yield f"{node} {field}", sort
                        samples.setdefault(field, value)
        given = []
        while missing := re.search(r"missing required field '(\w+)'", llvm.complaint(f"!0 = distinct !{node}({', '.join(given)})")):
            yield f"{node} requires", missing[1]
            given.append(f"{missing[1]}: {samples[missing[1]]}")
    homes = [(name, home) for prefix, home in ENUMERATORS.items() for name in names if name.startswith(prefix)]
    homes += [(name, home) for home, others in OTHER_ENUMERATORS.items() for name in others.split()]
    yield from (("enumerator", name) for name, home in homes if takes(home, name))

    def node(text):
        return f"!a = !{{!0}}\n!0 = !{text}"

    trials = [(f"{kind} tag", tag, node(f"{kind}(tag: {tag}{rest})"))
              for kind, rest in TAGGED.items() for tag in names if tag.startswith("DW_TAG_")]
    trials.append(("DIDerivedType tag", "DW_TAG_ptr_to_member_type", node("DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: null, extraData: !DIBasicType())")))
    trials.append(("DIDerivedType tag", "DW_TAG_variable", node("DIDerivedType(tag: DW_TAG_variable, baseType: null, flags: DIFlagStaticMember)")))
    for operation in (name for name in names if name.startswith("DW_OP_")):
        # An operation with too few operands is not valid, so each count is tried.
        for text in [operation, f"{operation}, 1", f"{operation}, 1, 1", f"DW_OP_constu, 1, {operation}"]:
            trials.append(("DIExpression", operation, node(f"DIExpression({text})")))
    yield from accepted(llvm.load, trials)


def upgrade_trials():
    for result, name, suffix, params in re.findall(r"\s*([^;\n]+) (\S+) (\S+) \((.*?)\)", UPGRADED):
        types = [result, *filter(None, params.split(", "))]
        signature = prototype(["$" if t[0] == "$" else "ptr" if t[-1] == "*" else t for t in types])
        result, *params = (t.lstrip("$") for t in types)
        function = f"{result} @llvm.{name}" + ("" if suffix == "-" else f".{suffix}")
        arguments = [t + " " + {"i32": "1", "i8*": "%a", "token": "none"}.get(t, "zeroinitializer") for t in params]
        call = f"call {function}({', '.join(arguments)})"
        # An upgrade that changes the result is sound only while that is unused.
        use = f"{call}\nret void" if result == "void" else f"%r = {call}\nret {result} %r"
        call = f"define {result} @f() {{\n%a = alloca i8\n{use}\n}}"
        yield f"llvm.{name}", signature, f"declare {function}({', '.join(params)})\n{call}"


def measure(job):
    path, names = job
    llvm = Llvm(path)
    found = {*accepted(llvm.load, list(words())), *debug_words(llvm, names)}
    found |= {("processor", name) for name in llvm.processors()}
    with open(path, "rb") as file:
        code = file.read()
    found |= {(context, name) for context, keys in MENTIONS.items() for name in keys.split() if name.encode() + b"\0" in code}
    return found, set(llvm.intrinsics()), accepted(llvm.upgrades, list(upgrade_trials()))


# ---------------------------------------------------------------- the table


def span(majors):
    """The last unbroken run. An older release that takes the same text has only failed to check it."""
    first = last = max(majors)
    while first - 1 in majors:
        first -= 1
    return first, last


def write(rows):
    """A line has a key, a first and a last release, and all that goes with that key in just those releases."""
    lines = collections.defaultdict(list)
    for (key, item), majors in sorted(rows.items()):
        lines[(key, *span(majors))].append(item)
    with open(os.path.join(os.path.dirname(__file__), "../src/releases/vocabulary.txt"), "w") as file:
        file.write("# Written by scripts/vocabulary.py.\n")
        file.writelines("\t".join(map(str, [*start, *items])) + "\n" for start, items in sorted(lines.items()))


def older_intrinsics(signatures, upgraded):
    """What src/known does not say: how old its intrinsics are, and how others were once declared."""
    listed = {name: signature for (name, signature), majors in signatures.items() if LISTED in majors}
    alike, rows = collections.defaultdict(set), collections.defaultdict(set)
    for (name, signature), majors in signatures.items():
        # Where an older release demands fewer constants, it takes all that the listed one takes.
        pairs = itertools.zip_longest(*(re.split(r"[,)]", text) for text in [signature, listed.get(name, "")]))
        if all(new in [old, f"{old} immarg"] for old, new in pairs):
            alike[name] |= {major for major in majors if major <= LISTED}
    ages = {name: span(alike[name])[0] for name in sorted(listed)}
    # Neighbours in order of name mostly agree, so only the first of each run is written.
    for first, run in itertools.groupby(ages, key=ages.get):
        rows["intrinsics from", next(run)] = set(range(first, LISTED + 1))
    for (name, signature), majors in signatures.items():
        if name.split(".")[1] not in FAMILIES:
            if unlisted := {major for major in majors if major < ages.get(name, LISTED)}:
                rows[f"declaration {name}", signature] |= unlisted
    for (name, signature), majors in upgraded.items():
        rows[f"upgrade {name}", signature] |= majors
    return rows


def main(root):
    paths = [library(root, major) for major in RELEASES]
    names = set()
    for path in paths[::6]:
        with open(path, "rb") as file:
            names |= {name.decode() for name in re.findall(rb"D(?:W_|IFlag|ISPFlag)\w+(?=\0)", file.read())}
    names |= {"CSK_MD5", "CSK_SHA1", "CSK_SHA256"}
    vocabulary, signatures, upgraded = (collections.defaultdict(set) for _ in range(3))
    # Two releases cannot share a process.
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        for major, found in zip(RELEASES, pool.imap(measure, [(path, sorted(names)) for path in paths])):
            for table, rows in zip([vocabulary, signatures, upgraded], found):
                for row in rows:
                    table[row].add(major)

    write({**vocabulary, **older_intrinsics(signatures, upgraded)})


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
