#!/usr/bin/env python3
"""Writes the tables in src/targets from LLVM's own libraries.

    scripts/target-tables.py LIBLLVM...           rewrite the rows of these libraries' releases
    scripts/target-tables.py --check LIBLLVM...   fail unless the tables have just those rows

A LIBLLVM is a file such as /usr/lib/llvm-22/lib/libLLVM-22.so, of release 14 or later. `--only
NAME` keeps to one table. src/targets/table.rs describes the rows.

LLVM's description of the target says what each processor has and what each feature implies. What a
feature means for inlining is in no description, so the inliner is run on pairs of functions that
differ in that feature alone. Release 23 comes without headers, so the few C++ functions that we need
are called by their mangled names, which ties this script to 64-bit Linux.
"""

import argparse
import ctypes
import functools
import os
import pickle
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

TABLES = Path(__file__).parent.parent / "src" / "targets"

# A table's name, LLVM's name for the back end, and a triple to measure with.
TARGETS = {
    "aarch64": ("AArch64", "aarch64-unknown-linux-gnu"),
    "arm": ("ARM", "arm-unknown-linux-gnueabi"),
    "riscv": ("RISCV", "riscv64-unknown-linux-gnu"),
    "systemz": ("SystemZ", "s390x-unknown-linux-gnu"),
    "wasm": ("WebAssembly", "wasm32-unknown-unknown"),
    "x86": ("X86", "i686-unknown-linux-gnu"),
}

# Whether a call is inlined if only the callee has the feature, and if only the caller has it: each
# for an empty callee and for one that passes awkward types on.
RULES = {
    (True, True, True, True): "free",
    (False, False, True, True): "needed",
    (False, False, True, False): "abi",
    (True, True, False, False): "restricts",
    (False, False, False, False): "matched",
}
AWKWARD_TYPES = ["<2 x float>", "<4 x float>", "<8 x float>", "<16 x float>", "{ i64, i64 }"]

Pointer = ctypes.c_void_p
Sets = dict[str, set[str]]
T = TypeVar("T")


class StringRef(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("length", ctypes.c_size_t)]


@functools.cache
def string_ref(text: str) -> StringRef:
    return StringRef(text.encode(), len(text))


def apart(job: Callable[[], T]) -> tuple[T | None, str]:
    """Runs `job` in a process of its own, since LLVM ends the process over some sets of features.

    Returns its result, or None if it died, and what it wrote to standard error.
    """
    with tempfile.TemporaryFile() as result, tempfile.TemporaryFile() as errors:
        if (child := os.fork()) == 0:
            os.dup2(errors.fileno(), 2)
            try:
                pickle.dump(job(), result)
                result.flush()
            except Exception:
                sys.excepthook(*sys.exc_info())
            os._exit(0)
        os.waitpid(child, 0)
        result.seek(0)
        errors.seek(0)
        pickled = result.read()
        return pickle.loads(pickled) if pickled else None, errors.read().decode()


class Target:
    """One back end of one libLLVM."""

    def __init__(self, library: str, back_end: str, triple: str):
        self.library = ctypes.CDLL(library)
        self.triple = triple
        for part in ["TargetInfo", "Target", "TargetMC"]:
            self.call(f"LLVMInitialize{back_end}{part}")
        self.target = Pointer()
        self.call("LLVMGetTargetFromTriple", triple.encode(), ctypes.byref(self.target), None)
        self.machine = self.new_machine("")
        self.description = self.find_description()

    def call(self, name: str, *arguments: object) -> Pointer:
        function = getattr(self.library, name)
        function.restype = Pointer
        return Pointer(function(*arguments))

    def new_machine(self, features: str) -> Pointer:
        triple, default_level = self.triple.encode(), 2
        return self.call(
            "LLVMCreateTargetMachine", self.target, triple, b"", features.encode(), default_level, 0, 0
        )

    def find_description(self) -> Pointer:
        """The machine's `MCSubtargetInfo`: the member whose class is so named in its type info."""
        with open("/proc/self/mem", "rb", buffering=0) as memory:

            def read(address: int, size: int) -> bytes:
                return os.pread(memory.fileno(), size, address)

            def word(address: int) -> int:
                return int.from_bytes(read(address, 8), "little")

            for offset in range(0, 2048, 8):
                try:
                    member = word(self.machine.value + offset)
                    class_name = read(word(word(word(member) - 8) + 8), 64).split(b"\0")[0]
                except (OSError, OverflowError):
                    continue
                if b"MCSubtargetInfo" in class_name:
                    return Pointer(member)
        raise LookupError("the target machine has no MCSubtargetInfo")

    def names(self) -> tuple[list[str], list[str]]:
        """The processors and the features, which LLVM lists when it is asked for `+help`."""
        _, listing = apart(lambda: self.new_machine("+help").value)
        cpus, features = listing.split("Available features")[:2]
        return re.findall(r"^  (\S+) +- ", cpus, re.M), re.findall(r"^  (\S+) +- ", features, re.M)

    def features_of(self, cpu: str, tune: str, listed: str, features: list[str]) -> set[str]:
        configure = self.library._ZN4llvm15MCSubtargetInfo19InitMCProcessorInfoENS_9StringRefES1_S1_
        has = self.library._ZNK4llvm15MCSubtargetInfo13checkFeaturesENS_9StringRefE
        has.restype = ctypes.c_bool
        configure(self.description, *map(string_ref, [cpu, tune, listed]))
        return {name for name in features if has(self.description, string_ref(f"+{name}"))}

    def aarch64_original(self, alias: str) -> str:
        resolve = self.library._ZN4llvm7AArch6415resolveCPUAliasENS_9StringRefE
        resolve.restype = StringRef
        original = resolve(string_ref(alias))
        return original.data[: original.length].decode()

    def inlined(self, module: str) -> str:
        context, parsed = self.call("LLVMContextCreate"), Pointer()
        text = f'target triple = "{self.triple}"\n{module}'.encode()
        buffer = self.call("LLVMCreateMemoryBufferWithMemoryRangeCopy", text, len(text), b"")
        self.call("LLVMParseIRInContext", context, buffer, ctypes.byref(parsed), ctypes.byref(Pointer()))
        options = self.call("LLVMCreatePassBuilderOptions")
        self.call("LLVMRunPasses", parsed, b"inline", self.machine, options)
        return ctypes.string_at(self.call("LLVMPrintModuleToString", parsed)).decode()

    def refuses(self, caller: str, callee: str) -> bool:
        """Whether the inliner refuses a call between functions with these attributes."""
        module = f"""
            define void @callee() {callee} {{ ret void }}
            define void @caller() {caller} {{
              call void @callee()
              ret void
            }}"""
        return "call void" in self.inlined(module)

    def rules(self, features: list[str]) -> dict[str, str]:
        """What each feature means for inlining."""
        declarations = [f"declare void @takes{n}({ty})" for n, ty in enumerate(AWKWARD_TYPES)]
        awkward = [f"call void @takes{n}({ty} zeroinitializer)" for n, ty in enumerate(AWKWARD_TYPES)]
        lines = declarations
        for name in features:
            # Turning a feature off again leaves on what it implies.
            having, lacking = (f'"target-features"="+{name}{more}"' for more in ["", f",-{name}"])
            sides = [(lacking, having), (having, lacking)]
            cases = [(*pair, body) for pair in sides for body in [[], awkward]]
            for n, (caller, callee, body) in enumerate(cases):
                # The last call of an internal function is inlined whatever it costs.
                lines += [f'define internal void @"{n} {name}"() {callee} {{', *body, "ret void }"]
                lines += [f'define void @"caller {n} {name}"() {caller} {{']
                lines += [f'call void @"{n} {name}"()', "ret void }"]
        after, _ = apart(lambda: self.inlined("\n".join(lines)))
        if after is None and len(features) == 1:
            return {features[0]: "unknown"}
        if after is None:
            half = len(features) // 2
            return self.rules(features[:half]) | self.rules(features[half:])
        left = set(re.findall(r'call void @"(.*)"\(', after))
        outcomes = {name: tuple(f"{n} {name}" not in left for n in range(4)) for name in features}
        return {name: RULES.get(outcome, "unknown") for name, outcome in outcomes.items()}


def rules_of_x86_64(library: str, rules: dict[str, str]) -> dict[str, str]:
    """The features that seemed free only because 32-bit code cannot have them."""
    free = [name for name, rule in rules.items() if rule == "free"]
    wide = Target(library, "X86", "x86_64-unknown-linux-gnu").rules(free)
    return {name: rule for name, rule in wide.items() if rule not in ["free", "unknown"]}


def measure(library: str, table: str) -> set[str]:
    """The rows of one table for one release, without the release."""
    target = Target(library, *TARGETS[table])
    cpus, features = target.names()
    implied = {name: target.features_of("", "", f"+{name}", features) - {name} for name in features}

    rules = {}
    # Each set of features costs LLVM about a megabyte.
    for start in range(0, len(features), 32):
        rules |= target.rules(features[start : start + 32])
    # LLVM refuses some features alone, or for the triple, so that they cannot be measured thus.
    if refused := [name for name in features if rules[name] == "unknown"]:
        if table == "arm":
            rules |= Target(library, "ARM", "thumbv7m-none-eabi").rules(refused)
        elif table == "riscv":
            # These extend the instruction set, and every such feature that can be measured agrees.
            rules |= dict.fromkeys(refused, rules["m"])
    only_wide = rules_of_x86_64(library, rules) if table == "x86" else {}
    rules |= only_wide
    of_cpus = {cpu: target.features_of(cpu, "", "", features) for cpu in cpus}
    tunings = {cpu: found for cpu in cpus if (found := target.features_of("", cpu, "", features))}
    if table == "aarch64":
        # A second name for a processor, such as apple-m1, is described without any feature.
        for alias in [cpu for cpu in cpus if not of_cpus[cpu]]:
            original = target.aarch64_original(alias)
            for key, sets in [("target-cpu", of_cpus), ("tune-cpu", tunings)]:
                tuning = '"tune-cpu"="generic"'
                if not target.refuses(f'{tuning} "{key}"="{alias}"', f'{tuning} "{key}"="{original}"'):
                    sets[alias] = sets[original]
    rows = spell(rules, implied, {"cpu": of_cpus, "tune": tunings})
    rows |= {f"only64 {name}" for name in only_wide}
    once, twice = (f'"target-features"="-{features[-1]}{more}"' for more in ["", f",-{features[-1]}"])
    return rows | {"compares text"} if target.refuses(once, twice) else rows


def spell(rules: dict[str, str], implied: Sets, processors: dict[str, Sets]) -> set[str]:
    def row(start: str, names: set[str]) -> str:
        """Leaves out what another of the names brings with it."""
        brought = {it for name in names for it in implied[name] if name not in implied[it]}
        return " ".join([start, *sorted(names - brought)])

    rows = {row(f"feature {name} {rule}", implied[name]) for name, rule in rules.items()}
    for sort, sets in processors.items():
        # Each processor builds on the largest of those before it that it includes.
        ordered = sorted(sets, key=lambda name: (len(sets[name]), name))
        for at, name in enumerate(ordered):
            bases = [base for base in ordered[:at] if sets[base] and sets[base] <= sets[name]]
            if base := max(bases, key=lambda base: len(sets[base]), default=None):
                rows.add(row(f"{sort} {name} ={base}", sets[name] - sets[base]))
            else:
                rows.add(row(f"{sort} {name}", sets[name]))
    return rows


def read_table(path: Path) -> dict[int, set[str]]:
    rows = defaultdict(set)
    for line in path.read_text().splitlines() if path.exists() else []:
        releases, row = line.split(" ", 1)
        first, last = map(int, releases.split("-"))
        for release in range(first, last + 1):
            rows[release].add(row)
    return rows


def write_table(path: Path, rows: dict[int, set[str]]) -> None:
    """A row that holds for several releases in a row is written once."""
    runs = []
    for first, of_release in rows.items():
        for row in of_release - rows.get(first - 1, set()):
            last = first
            while row in rows.get(last + 1, set()):
                last += 1
            runs.append((row.split(" ")[:2], first, f"{first}-{last} {row}\n"))
    path.write_text("".join(line for *_, line in sorted(runs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("libraries", nargs="+", metavar="LIBLLVM")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--only", choices=TARGETS)
    arguments = parser.parse_args()
    for table in [arguments.only] if arguments.only else TARGETS:
        path = TABLES / f"{table}.txt"
        rows = dict(read_table(path))
        for library in arguments.libraries:
            release = int(re.search(r"\d+", Path(library).name)[0])
            measured, errors = apart(lambda: measure(library, table))
            if measured is None:
                sys.exit(f"cannot measure {table} in {library}:\n{errors}")
            if arguments.check and (changed := measured ^ rows.get(release, set())):
                sys.exit(f"{path} differs from LLVM {release} in:\n" + "\n".join(sorted(changed)))
            rows[release] = measured
        if not arguments.check:
            write_table(path, rows)


if __name__ == "__main__":
    main()
