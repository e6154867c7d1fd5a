"""Asks one LLVM for the functions of the C and C++ libraries that it knows."""

import ctypes
import functools
from typing import NamedTuple

import prototypes
import triples
from llvm import StringRef, pointers, storage
from removal import NUMBERS, Dce, Rule

INFO = "4llvm21TargetLibraryInfoImpl"


class Facts(NamedTuple):
    # For each name, its patterns, each with the attributes that it gets and its rule for removal.
    functions: dict
    # A `triples.learn` of `Library.platform`.
    platforms: dict


def ask(llvm, vocabulary):
    library = Library(llvm)
    platforms, examples = triples.learn(vocabulary, library.platform)
    patterns = {name: prototypes.find(library, name) for name in library.numbers}
    lists, homes = {}, {}
    for (int_bits, available), triple in examples.items():
        widths = prototypes.Widths(int_bits, 64, triple)
        homes = dict.fromkeys(available, (widths, Dce(llvm, triple))) | homes
        for nth in range(max(map(len, patterns.values()))):
            tried = {name: found[nth] for name, found in patterns.items() if nth < len(found)}
            declared = {name: declaration(pattern, widths) for name, pattern in tried.items()}
            for name, places in library.inferred(triple, widths.size, declared).items():
                nothing = ((),) * len(places)
                expected = lists.setdefault((name, tried[name]), places) if name in available else nothing
                if places != expected:
                    raise RuntimeError(f"`{name}` gets {places} on {triple}, and not {expected}")

    def forms(name, widths, dce):
        removal = lambda pattern: dce.of_library_function(name, library.function_type(prototypes.instance(pattern, widths)))
        for pattern in patterns[name]:
            places = lists[name, pattern]
            if "real" not in pattern:
                yield pattern, places, removal(pattern)
                continue
            # Which constants are harmless depends on their type, so the types that have some go first.
            typed = [tuple(ty if slot == "real" else slot for slot in pattern) for ty in NUMBERS]
            yield from ((it, places, found) for it in typed if (found := removal(it))[0] != Rule.BY_ATTRIBUTES)
            yield pattern, places, (Rule.BY_ATTRIBUTES, b"")

    return Facts({name: tuple(forms(name, *home)) for name, home in homes.items()}, platforms)


def declaration(pattern, widths):
    """LLVM lets more parameters stand before `...`. One is added, to learn what they get."""
    prototype = prototypes.instance(pattern, widths)
    return (*prototype[:-1], "ptr", "...") if prototype[-1] == "..." else prototype


class Library:
    def __init__(self, llvm):
        self.llvm = llvm
        number, lookup = ctypes.c_uint(), llvm.function("bpsp", f"_ZNK{INFO}10getLibFuncENS_9StringRefERNS_7LibFuncE")
        info, self.numbers = self.info(""), {}
        for name in self.candidate_names():
            text = ctypes.create_string_buffer(name.encode())
            if lookup(info, StringRef(ctypes.addressof(text), len(name)), ctypes.byref(number)):
                self.numbers[name] = number.value

    def candidate_names(self):
        table = f"_ZN{INFO}21StandardNamesStrTableE"
        if self.llvm.has(table):
            return str(StringRef.in_dll(self.llvm.library, table)).split("\0")
        array = f"_ZN{INFO}13StandardNamesE"
        count = self.llvm.size_of(array) // ctypes.sizeof(StringRef)
        return map(str, (StringRef * count).in_dll(self.llvm.library, array))

    def info(self, triple):
        """What LLVM knows of the libraries of `triple`."""
        new = (f"_ZN{INFO}C1ERKNS_6TripleENS_13VectorLibraryE", f"_ZN{INFO}C1ERKNS_6TripleE")
        info, no_vector_library = storage(), 0
        self.llvm.function("vppu", *new)(info, self.llvm.triple(triple), no_vector_library)
        return info

    def platform(self, triple):
        """The width of `int` for `triple`, and the names that it has."""
        info = self.info(triple)
        int_bits = 32 if self.accepts("abs", ("i32", "i32"), info, 64) else 16
        return int_bits, self.available(bytes(info)[: max(self.numbers.values()) // 4 + 1])

    @functools.cache
    def available(self, states):
        """The object starts with two bits for each function, which are 0 if it is missing. `ask`
        checks this reading against the pass."""
        return frozenset(name for name, n in self.numbers.items() if states[n // 4] >> n % 4 * 2 & 3)

    @functools.cache
    def module_with(self, size_bits):
        return self.llvm.parse(f'target datalayout = "p:{size_bits}:{size_bits}"')

    @functools.cache
    def function_type(self, prototype):
        is_variadic = prototype[-1] == "..."
        result, *params = map(self.llvm.type, prototype[: -1 if is_variadic else None])
        return self.llvm.function("pppuu", "LLVMFunctionType")(result, pointers(params), len(params), is_variadic)

    def accepts(self, name, prototype, info, size_bits):
        """`prototype` is the result, the parameters, and perhaps `...`."""
        valid = f"_ZNK{INFO}22isValidProtoForLibFuncERKNS_12FunctionTypeENS_7LibFuncERKNS_6ModuleE"
        arguments = info, self.function_type(prototype), self.numbers[name], self.module_with(size_bits)
        return self.llvm.function("bppup", valid)(*arguments)

    def inferred(self, triple, size_bits, declared):
        """What `inferattrs` gives a declaration of each name in `declared`, by its prototype."""
        # `convergent` keeps the pass from going on to derive `nosync`, which depends on what else
        # the host declares.
        lines = [f'target triple = "{triple}"', f'target datalayout = "p:{size_bits}:{size_bits}"']
        for name, (result, *params) in declared.items():
            lines.append(f'declare {result} @"{name}"({", ".join(params)}) convergent')
        module = self.llvm.parse("\n".join(lines))
        options = self.llvm.function("p", "LLVMCreatePassBuilderOptions")()
        if self.llvm.function("ppppp", "LLVMRunPasses")(module, b"inferattrs", None, options):
            raise RuntimeError("`inferattrs` failed")
        lists = map(self.llvm.attributes, self.llvm.functions(module))
        return {
            name: (tuple(text for text in own if text != "convergent"), *values)
            for name, (own, *values) in zip(declared, lists)
        }
