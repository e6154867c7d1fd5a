"""Asks one LLVM for its intrinsics."""

import itertools
import re
from typing import NamedTuple

from llvm import pointers
from removal import Dce, Rule

# The overloaded types are filled in with vectors that no intrinsic names itself, so that they can
# be found again. Whatever an intrinsic derives from one (half its lanes, a third, lanes of twice
# the width) exists, and is another type than these.
MARKER_WIDTHS = [4096 + 8 * n for n in range(32)]
MARKERS = [f"<{13440 * (n + 1)} x i{width}>" for n, width in enumerate(MARKER_WIDTHS)]
DERIVED = re.compile(r"<\d{4,} x [^>]*>|\bi\d{4,}\b")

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
    removal: Rule


def ask(llvm):
    """Returns each `Intrinsic` by name, and the names that belong to no target."""
    base_name = llvm.function("su", "_ZN4llvm9Intrinsic11getBaseNameEj")
    markers = pointers([llvm.type(marker) for marker in MARKERS])
    found, dce = {}, Dce(llvm)
    for number in itertools.count(1):
        name = str(base_name(number))
        type_ = llvm.function("ppupz", "LLVMIntrinsicGetType")(llvm.context, number, markers, len(markers))
        instance, attributes = llvm.spell_type(type_), attribute_list(llvm, number, type_)
        found[name] = Intrinsic(
            is_overloaded=bool(llvm.function("uu", "LLVMIntrinsicIsOverloaded")(number)),
            params=llvm.function("up", "LLVMCountParamTypes")(type_),
            attributes=spelled(llvm, attributes),
            prototype=DERIVED.sub(name_of_marker, instance),
            instance=instance,
            removal=dce.of_intrinsic(name, type_, attributes),
        )
        if name == LAST:
            return found, target_independent(list(found))


def name_of_marker(match):
    return f"${MARKERS.index(match[0])}" if match[0] in MARKERS else "$"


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
