"""Finds the prototypes that LLVM takes for a library function, by trying them.

A prototype is a tuple of the result, the parameters, and perhaps `...`. A pattern is a prototype
in which some types are replaced by the classes below, as src/known/prototype.rs reads them.
"""

import itertools
import random
from typing import NamedTuple


class Widths(NamedTuple):
    int: int
    size: int
    # A triple whose `int` is that wide.
    triple: str


WIDE, NARROW = Widths(32, 64, "x86_64"), Widths(16, 32, "msp430")

FLOATS = ["double", "float", "half", "bfloat", "x86_fp80", "fp128", "ppc_fp128"]
POINTERS = ["ptr", "ptr addrspace(1)"]
SCALARS = POINTERS + [f"i{bits}" for bits in (32, 64, 1, 8, 16, 128)] + FLOATS
PAIRS = [form.replace("T", ty) for ty in FLOATS for form in ("[2 x T]", "<2 x T>", "{ T, T }")]
PAIRS += ["{ ptr, i32 }", "{ ptr, i64 }"]


def integer_bits(ty):
    return int(ty[1:]) if ty[0] == "i" else 0


CLASSES = {
    "int": lambda ty, widths: integer_bits(ty) == widths.int,
    "size_t": lambda ty, widths: integer_bits(ty) == widths.size,
    "int or wider": lambda ty, widths: integer_bits(ty) >= widths.int,
    "integer": lambda ty, _: integer_bits(ty) > 0,
    "real": lambda ty, _: ty in FLOATS,
    "pointer": lambda ty, _: ty in POINTERS,
    "sized pointer": lambda ty, widths: ty == f"{{ ptr, i{widths.size} }}",
}
# The type before it, again.
SAME = "same"


def fits(slot, ty, widths):
    return CLASSES[slot](ty, widths) if slot in CLASSES else slot == ty


def matches(pattern, prototype, widths):
    if pattern[-1] == prototype[-1] == "...":
        pattern, prototype = pattern[:-1], prototype[:-1][: len(pattern) - 1]
    return len(pattern) == len(prototype) and all(
        ty == before if slot == SAME else fits(slot, ty, widths)
        for slot, ty, before in zip(pattern, prototype, (None, *prototype))
    )


def instance(pattern, widths):
    types = []
    for slot in pattern:
        fitting = (ty for ty in SCALARS + PAIRS + [slot] if fits(slot, ty, widths))
        types.append(types[-1] if slot == SAME else next(fitting))
    return tuple(types)


def candidates():
    """Short ones first, and only those get the rarer types."""
    for count in range(9):
        types = ["ptr", "i32", "i64"] + ["i8", "double", "float", "i16"] * (count <= 4)
        results = ["void", "{ ptr, i64 }", *types]
        for *prototype, end in itertools.product(results, *[types] * count, [(), ("...",)]):
            yield (*prototype, *end)


def generalize(example, accepts):
    """The pattern that takes what LLVM takes in place of each type of `example`."""
    choices = []
    while len(choices) < len(example):
        start = len(choices)

        def taken(length):
            """The types that may replace `length` types from `start` on, all at once."""
            replaced = lambda ty: (*example[:start], *[ty] * length, *example[start + length :])
            return {ty for ty in {*SCALARS, example[start]} if accepts(replaced(ty), WIDE)}

        if example[start] == "...":
            choices.append(["..."])
            continue
        run = len(list(itertools.takewhile(example[start].__eq__, example[start:])))
        length = next((n for n in range(1, run + 1) if len(taken(n)) > 1), 1)
        types = taken(length)
        is_exactly = lambda slot: types == {ty for ty in {*SCALARS, example[start]} if fits(slot, ty, WIDE)}
        choices += [list(filter(is_exactly, [example[start], *CLASSES]))] + [[SAME]] * (length - 1)
    # On a target with other widths, `int` differs from `i32`, and `size_t` from `i64`.
    return next(p for p in itertools.product(*choices) if accepts(instance(p, NARROW), NARROW))


def find(library, name):
    """The patterns of `name`. It fails rather than give ones that LLVM contradicts."""
    infos = {widths: library.info(widths.triple) for widths in (WIDE, NARROW)}
    accepts = lambda prototype, widths: library.accepts(name, prototype, infos[widths], widths.size)

    # Complex numbers and pairs of results are passed in several forms, each a pattern of its own.
    paired = [p for pair in PAIRS for ty in FLOATS for p in ((pair, ty), (ty, pair)) if accepts(p, WIDE)]
    only_paired = any(result in PAIRS for result, _ in paired)
    patterns = [] if only_paired else [generalize(next(p for p in candidates() if accepts(p, WIDE)), accepts)]
    patterns += [p for p in paired if not any(matches(pattern, p, WIDE) for pattern in patterns)]

    check(name, patterns, accepts)
    return tuple(patterns)


def check(name, patterns, accepts):
    """Compares `patterns` with LLVM on prototypes that are one small change away from them."""
    choose = random.Random(name).choice
    for widths in (WIDE, NARROW) * 50:
        types = list(instance(choose(patterns), widths))
        end = [types.pop()] if types[-1] == "..." else []
        at = choose(range(len(types) + 1))
        types[at : at + choose([0, 1, 1, 2])] = [choose(SCALARS)] * choose([0, 1, 1, 2])
        prototype = (*types, *choose([end, end, end, [], ["..."]]))
        if not types or "void" in types[1:]:
            continue
        ours = any(matches(pattern, prototype, widths) for pattern in patterns)
        # LLVM checks less of the few functions that take or give pairs, such as a stray `...`.
        may_refuse = any(ty in PAIRS for pattern in patterns for ty in instance(pattern, widths))
        if ours != accepts(prototype, widths) and (ours or not may_refuse):
            raise RuntimeError(f"LLVM and {patterns} disagree on `{name}` with {prototype}")
