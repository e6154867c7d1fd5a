"""Asks one LLVM when it deletes an unused call whose attributes do not allow that."""

import ctypes
import enum
import itertools
import math
import random
import struct

from llvm import pointers, storage

# The index of a function's own attributes.
FUNCTION = 0xFFFFFFFF

SLOTS = "%used = alloca ptr  %unused = alloca ptr  store ptr %used, ptr %used"


class Rule(enum.IntEnum):
    """src/reason/builtin.rs says what each means."""

    BY_ATTRIBUTES = 0
    NEVER = 1
    ALWAYS = 2
    IF_TRUE = 3
    IF_TRUE_WITHOUT_BUNDLES = 4
    IF_SLOT_IS_UNUSED = 5
    UNLESS_STRICT = 6
    IF_NULL = 7
    IF_WITHIN = 8


class Dce:
    """Makes calls, and asks the test that the pass `dce` uses. Nothing is verified."""

    def __init__(self, llvm, triple=""):
        self.llvm = llvm
        self.module = llvm.parse(f'target triple = "{triple}"\ndefine void @caller() {{ {SLOTS} unreachable }}')
        (caller,) = llvm.functions(self.module)
        self.builder = llvm.function("pp", "LLVMCreateBuilderInContext")(llvm.context)
        block = llvm.function("pp", "LLVMGetEntryBasicBlock")(caller)
        llvm.function("vpp", "LLVMPositionBuilderAtEnd")(self.builder, block)
        self.used_slot = llvm.function("pp", "LLVMGetFirstInstruction")(block)
        self.unused_slot = llvm.function("pp", "LLVMGetNextInstruction")(self.used_slot)
        # The analysis holds what its result points to, and makes no use of its manager.
        self.analysis, self.library = storage(), storage()
        run = "_ZN4llvm21TargetLibraryAnalysis3runERKNS_8FunctionERNS_15AnalysisManagerIS1_JEEE"
        llvm.function("vpppp", run)(self.library, self.analysis, caller, None)

    def declare(self, name, type_):
        self.type = type_
        self.callee = self.llvm.function("pppp", "LLVMAddFunction")(self.module, name.encode(), type_)
        self.params = pointers([None] * self.llvm.function("up", "LLVMCountParamTypes")(type_))
        self.llvm.function("vpp", "LLVMGetParamTypes")(type_, self.params)
        self.spellings = list(map(self.llvm.spell_type, self.params))
        # Whatever its type, a slot that is in use is a value of which LLVM knows nothing.
        strict = self.metadata("fpexcept.strict")
        self.unknown = [strict if ty == "metadata" else self.used_slot for ty in self.spellings]

    def forget(self):
        self.llvm.function("vp", "LLVMDeleteFunction")(self.callee)

    def promise_to_return(self):
        kind = self.llvm.function("upz", "LLVMGetEnumAttributeKindForName")(b"willreturn", len("willreturn"))
        self.add_to_callee(self.llvm.function("ppuz", "LLVMCreateEnumAttribute")(self.llvm.context, kind, 0))

    def add_to_callee(self, attribute):
        self.llvm.function("vpup", "LLVMAddAttributeAtIndex")(self.callee, FUNCTION, attribute)

    def constant(self, maker, type_):
        return self.llvm.function("pp", maker)(type_)

    def metadata(self, text):
        return self.llvm.function("pppu", "LLVMMDStringInContext")(self.llvm.context, text.encode(), len(text))

    def deletes(self, arguments, has_bundle=False):
        llvm = self.llvm
        bundles = [llvm.function("ppzpu", "LLVMCreateOperandBundle")(b"cold", 4, None, 0)] if has_bundle else []
        build = llvm.function("pppppupup", "LLVMBuildCallWithOperandBundles")
        call = build(self.builder, self.type, self.callee, pointers(arguments), len(arguments), pointers(bundles), len(bundles), b"")
        test = "_ZN4llvm31wouldInstructionBeTriviallyDeadEPKNS_11InstructionEPKNS_17TargetLibraryInfoE"
        answer = llvm.function("bpp", test)(call, self.library)
        llvm.function("vp", "LLVMInstructionEraseFromParent")(call)
        return answer

    def deletes_with(self, index, value, **options):
        arguments = list(self.unknown)
        arguments[index] = value
        return self.deletes(arguments, **options)

    def of_intrinsic(self, name, type_, attribute_list):
        # Loading a module turns these calls into records, which the pass does not look at.
        if name.startswith("llvm.dbg."):
            return Rule.NEVER
        self.declare(name, type_)
        # LLVM leaves these out where it would refuse the overloaded types that were filled in.
        for attribute in (own := self.llvm.set_in(attribute_list, FUNCTION)):
            self.add_to_callee(attribute)
        for index, attributes in enumerate(self.llvm.spell_list(attribute_list)[2:]):
            if "immarg" in attributes:
                self.unknown[index] = self.constant("LLVMConstNull", self.params[index])
        rule = self.intrinsic_rule(list(map(self.llvm.spell_attribute, own)))
        self.forget()
        return rule

    def intrinsic_rule(self, attributes):
        only_reads = any(text.startswith("memory(") and "write" not in text for text in attributes)
        is_harmless = only_reads and {"nounwind", "willreturn"} <= set(attributes)
        if self.deletes(self.unknown) != is_harmless:
            return Rule.NEVER if is_harmless else Rule.ALWAYS
        if is_harmless or not self.params:
            return Rule.BY_ATTRIBUTES
        first, last = self.spellings[0], self.spellings[-1]
        if first == "i1" and self.deletes_with(0, true := self.constant("LLVMConstAllOnes", self.params[0])):
            return Rule.IF_TRUE if self.deletes_with(0, true, has_bundle=True) else Rule.IF_TRUE_WITHOUT_BUNDLES
        if last == "metadata":
            is_deleted = self.deletes_with(-1, self.metadata("fpexcept.ignore"))
            return Rule.UNLESS_STRICT if is_deleted else Rule.BY_ATTRIBUTES
        is_deleted = self.unknown[-1] is self.used_slot and self.deletes_with(-1, self.unused_slot)
        return Rule.IF_SLOT_IS_UNUSED if is_deleted else Rule.BY_ATTRIBUTES

    def of_library_function(self, name, type_):
        """Returns the rule, and the boxes that go with `IF_WITHIN`."""
        self.declare(name, type_)
        answer = self.library_rule()
        self.forget()
        return answer

    def library_rule(self):
        if self.deletes(self.unknown):
            return Rule.ALWAYS, b""
        self.promise_to_return()
        if self.spellings[:1] == ["ptr"] and self.deletes_with(0, self.constant("LLVMConstNull", self.params[0])):
            return Rule.IF_NULL, b""
        if len(set(self.spellings)) == 1 and self.spellings[0] in NUMBERS and len(self.params) <= 2:
            real = self.llvm.function("ppd", "LLVMConstReal")
            deletes = lambda values: self.deletes([real(self.params[0], value) for value in values])
            if any(deletes([value] * len(self.params)) for value in (0.0, 0.5, 1.0, 2.0)):
                return Rule.IF_WITHIN, NUMBERS[self.spellings[0]].boxes(len(self.params), deletes)
        return Rule.BY_ATTRIBUTES, b""


class Numbers:
    """The values of a floating-point format, each known by its rank: neighbours differ by 1."""

    def __init__(self, letter, least_normal):
        self.format = struct.Struct(">" + letter)
        # Where a function of the C library is likely to change its behaviour.
        self.landmarks = [0.0, least_normal, 1 / 16, 1.0, 16.0, math.inf]

    def rank(self, positive):
        return int.from_bytes(self.format.pack(positive), "big")

    def value(self, rank):
        if rank < 0:
            return math.copysign(self.value(~rank), -1)
        return self.format.unpack(rank.to_bytes(self.format.size, "big"))[0]

    def cells(self):
        """Each landmark, each stretch between two, and the usual NaN, as a first and a last rank."""
        ranks = list(map(self.rank, self.landmarks))
        positive = [(rank, rank) for rank in (*ranks, self.rank(math.nan))]
        positive += [(low + 1, high - 1) for low, high in zip(ranks, ranks[1:])]
        return sorted(positive + [(~high, ~low) for low, high in positive])

    def boxes(self, count, deletes):
        """A lowest and a highest double for each of `count` arguments, and that again for each box.

        A cell is taken only if LLVM deletes the call at its corners and at random points inside."""
        holds = lambda ranks: deletes(list(map(self.value, ranks)))
        choose, one = random.Random(0).randint, self.rank(1.0)

        def along(axis):
            at = lambda rank: holds([rank if n == axis else one for n in range(count)])
            return [part for cell in self.cells() for part in split(cell, at)]

        def holds_throughout(box):
            inside = ([choose(*cell) for cell in box] for _ in range(16))
            return all(map(holds, itertools.chain(itertools.product(*box), inside)))

        axes = list(map(along, range(count)))

        def region(start):
            if len(start) == count:
                return [()] if holds_throughout(start) else []
            runs = joined((cell, region((*start, cell))) for cell in axes[len(start)])
            return [(cell, *box) for cell, boxes in runs for box in boxes]

        return b"".join(struct.pack("<d", self.value(rank)) for box in region(()) for cell in box for rank in cell)


def split(cell, answer):
    """Cuts `cell` in two where the answer changes, if its ends differ."""
    low, high = cell
    if (first := answer(low)) == answer(high):
        return [cell]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if answer(middle) == first else (low, middle)
    return [(cell[0], low), (high, cell[1])]


def joined(cells):
    """Makes one of cells that touch and hold the same."""
    runs = []
    for (low, high), held in cells:
        if runs and runs[-1][0][1] + 1 == low and runs[-1][1] == held:
            low = runs.pop()[0][0]
        runs.append(((low, high), held))
    return runs


# A host gives a constant as a double, so those are all that is tried of a wider type.
NUMBERS = {"float": Numbers("f", 2.0**-126)}
NUMBERS |= dict.fromkeys(["double", "x86_fp80", "fp128", "ppc_fp128"], Numbers("d", 2.0**-1022))
