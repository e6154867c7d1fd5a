"""Asks one LLVM for its intrinsics."""

import ctypes
import itertools
import re
from typing import NamedTuple

from llvm import pointers, storage
from removal import Dce, Rule

# The overloaded types are filled in with vectors that no intrinsic names itself, so that they can
# be found again. Whatever an intrinsic derives from one (half its lanes, a third, lanes of twice
# the width) exists, and is another type than these.
MARKER_WIDTHS = [4096 + 8 * n for n in range(32)]
MARKERS = [f"<{13440 * (n + 1)} x i{width}>" for n, width in enumerate(MARKER_WIDTHS)]
DERIVED = re.compile(r"<\d{4,} x [^>]*>|\bi\d{4,}\b")

# The sorts of type that an overloaded one may be limited to, by their letters in a prototype.
SORTS = {"i": "i32", "f": "float", "p": "ptr", "I": "<4 x i32>", "F": "<4 x float>", "P": "<4 x ptr>"}

# In the tables, a `range` of this width takes the width of the value that it stands on.
OPEN_WIDTH = 61

# No symbol tells how many there are. This has been the last since LLVM 3.
LAST = "llvm.xcore.zext"


class Intrinsic(NamedTuple):
    is_overloaded: bool
    # Not counting `...`.
    params: int
    attributes: tuple
    # Its function type, with `$N` for overloaded type N, and `$` for a type derived from one.
    prototype: str
    # The same in full, to compare between releases.
    instance: str
    # For each overloaded type, the letters of the `SORTS` that it may have. Empty if not known.
    sorts: tuple
    removal: Rule

    def prototype_with_sorts(self):
        """`$0:iI` is an integer or a vector of them."""
        limited = {f"${n}": f"${n}:{it}" for n, it in enumerate(self.sorts) if len(it) < len(SORTS)}
        return re.sub(r"\$\d+", lambda match: limited.get(match[0], match[0]), self.prototype)


def ask(llvm):
    """Returns each `Intrinsic` by name, and the names that belong to no target."""
    base_name = llvm.function("su", "_ZN4llvm9Intrinsic11getBaseNameEj")
    markers = pointers([llvm.type(marker) for marker in MARKERS])
    found, dce = {}, Dce(llvm)
    for number in itertools.count(1):
        name = str(base_name(number))
        type_ = llvm.function("ppupz", "LLVMIntrinsicGetType")(llvm.context, number, markers, len(markers))
        instance, attributes = llvm.spell_type(type_), attribute_list(llvm, number, type_)
        prototype = DERIVED.sub(name_of_marker, instance)
        found[name] = Intrinsic(
            is_overloaded=bool(llvm.function("uu", "LLVMIntrinsicIsOverloaded")(number)),
            params=llvm.function("up", "LLVMCountParamTypes")(type_),
            attributes=spelled(llvm, attributes),
            prototype=prototype,
            instance=instance,
            sorts=sorts(llvm, number, prototype),
            removal=dce.of_intrinsic(name, type_, attributes),
        )
        if name == LAST:
            return found, target_independent(list(found))


def name_of_marker(match):
    return f"${MARKERS.index(match[0])}" if match[0] in MARKERS else "$"


def sorts(llvm, number, prototype):
    """A prototype with a derived type is not tried, since that would have to be worked out."""
    count = max((int(n) + 1 for n in re.findall(r"\$(\d+)", prototype)), default=0)
    if not count or re.search(r"\$(?!\d)", prototype):
        return ()
    is_valid = llvm.function(
        "buppp",
        "_ZN4llvm9Intrinsic16isSignatureValidEjPNS_12FunctionTypeERNS_15SmallVectorImplIPNS_4TypeEEERNS_11raw_ostreamE",
        "_ZN4llvm9Intrinsic21getIntrinsicSignatureEjPNS_12FunctionTypeERNS_15SmallVectorImplIPNS_4TypeEEE",
    )
    room, silence = storage(), llvm.function("p", "_ZN4llvm5nullsEv")()

    def takes(letters):
        type_ = llvm.function_type(re.sub(r"\$(\d+)", lambda n: SORTS[letters[int(n[1])]], prototype))
        # A `SmallVector` is where it starts, its length and its capacity.
        found = (ctypes.c_uint64 * 2)(ctypes.addressof(room), len(room) << 32)
        return is_valid(number, type_, found, silence)

    example = next(filter(takes, itertools.product("IpF", repeat=count)), None)
    fits = lambda n, letter: takes((*example[:n], letter, *example[n + 1 :]))
    return example and tuple("".join(it for it in SORTS if fits(n, it)) for n in range(count)) or ()


def attribute_list(llvm, number, type_):
    get = llvm.function(
        "ppup",
        "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE",
        "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEj",
    )
    return get(llvm.context, number, type_)


def spelled(llvm, attributes):
    places = llvm.spell_list(attributes)
    opened = lambda text: re.sub(r"^range\(i\d{4,} ", f"range(i{OPEN_WIDTH} ", text)
    return tuple(tuple(map(opened, place)) for place in places)


def target_independent(names):
    """They come first, in the order of their names. Then the order starts again, target by target."""
    return {first for first, _ in itertools.takewhile(lambda pair: pair[0] > pair[1], zip(names, [""] + names))}
