#!/usr/bin/env python3
"""Measures how many real modules `irattr edit --llvm` converts, and checks each result.

    scripts/conversion-survey.py IRATTR DIR [RELEASE...]

compiles tests/data/programs in many ways into DIR/corpus, converts every module with the command
IRATTR, and loads it in the target. Some are also compiled, linked and run there. The status is 1 if
a module that was not refused fails to load, or prints something else than the original.
DIR is as for scripts/vocabulary.py. Needs clang 19, 22 and 23, rustc, g++, and x86-64 with AVX2.
"""

import ctypes as C
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from vocabulary import Llvm, P, U, accepted, library

PROGRAMS = Path(__file__).parent.parent / "tests/data/programs"
HOST = "x86_64-linux-gnu"
PORTABLE = "numbers.c system.c misc.c objects.cpp coroutine.cpp"
NO_LIST = "-fno-sanitize-ignorelist"
FRONT_END = "-Xclang -disable-llvm-passes"
# Sources, targets, and the flags of each variant.
BUILDS = [
    (PORTABLE, HOST, {"O0": "", "O2": "-O2", "O0g": "-g", "O2g": "-O2 -g", "thin": "-O2 -flto=thin",
                      "asan": f"-O1 -fsanitize=address,undefined {NO_LIST}"}),
    (PORTABLE, "aarch64-linux-gnu riscv64-linux-gnu x86_64-pc-windows-msvc i686-linux-gnu", {"O2g": "-O2 -g"}),
    ("numbers.c misc.c objects.cpp coroutine.cpp", "arm64-apple-macosx", {"O2g": "-O2 -g"}),
    (PORTABLE, "wasm32-wasi armv7-linux-gnueabihf powerpc64le-linux-gnu s390x-linux-gnu", {"O1": "-O1"}),
    ("numbers.c misc.c", HOST, {"avx512": "-O3 -march=skylake-avx512 -ffast-math", "strict": "-O1 -ffp-model=strict",
                                "avx2": "-O3 -march=haswell -fno-math-errno -falign-functions=32"}),
    ("numbers.c misc.c", "aarch64-linux-gnu", {"sve": "-O3 -march=armv9-a"}),
    ("numbers.c misc.c", "riscv64-linux-gnu", {"rvv": "-O3 -march=rv64gcv"}),
    ("system.c", HOST, {"Og": "-Og -g3", "tsan": "-O1 -fsanitize=thread", "msan": f"-O1 -fsanitize=memory {NO_LIST}"}),
    ("system.c", "aarch64-linux-gnu", {"hwasan": f"-O1 -fsanitize=hwaddress {NO_LIST} -mbranch-protection=standard"}),
    ("objects.cpp", HOST, {"cfi": f"-O2 -flto -fvisibility=hidden -fsanitize=cfi {NO_LIST} -fwhole-program-vtables",
                           "kcfi": "-O2 -fsanitize=kcfi -fcf-protection -fstack-protector-all",
                           "cov": "-fprofile-instr-generate -fcoverage-mapping", "pgo": "-O2 -fprofile-generate",
                           "lines": "-O2 -gline-tables-only"}),
    ("coroutine.cpp", HOST, {"front": f"-O2 -g {FRONT_END}"}),
    ("task.cpp", HOST, {"O0": "", "O2g": "-O2 -g", "front": f"-O1 {FRONT_END}"}),
    ("stl.cpp", HOST, {"O0g": "-g", "O2g": "-O2 -g"}),
    ("omp.c", HOST, {"O2": "-O2 -fopenmp", "O0g": "-g -fopenmp"}),
    ("simd.c", HOST, {"O2": "-O2 -march=haswell -ffreestanding"}),
]
RUST = {"O0": "", "O2": "-O", "O0g": "-g", "O2g": "-O -g"}
# The variants that need no library but the system's.
RUNNABLE = [f"{name}-x86_64-{variant}" for name, variants in {
    "numbers": "O0 avx2", "system": "Og O2g", "misc": "O0 O2g", "objects": "O0 O2g",
    "coroutine": "O2g front", "task": "O0 O2g", "stl": "O2g",
}.items() for variant in variants.split()]


def clang(major):
    return [f"clang-{major}", "--no-default-config", "--gcc-toolchain=/usr", "-w"]


def commands():
    """Yields the name of each module, and the command that writes it."""
    for sources, triples, variants in BUILDS:
        for source in sources.split():
            standard = ["-std=c++20"] * source.endswith(".cpp")
            for triple in triples.split():
                machine = triple.split("-")[0] + "win" * ("windows" in triple) + "mac" * ("apple" in triple)
                for variant, flags in variants.items():
                    for major in [22, 23]:
                        yield f"c{major}-{Path(source).stem}-{machine}-{variant}", [
                            *clang(major), *standard, f"--target={triple}", *flags.split(), "-S", "-emit-llvm", PROGRAMS / source]
    for source in PROGRAMS.glob("*.rs"):
        for variant, flags in RUST.items():
            yield f"r22-{source.stem}-x86_64-{variant}", [
                "rustc", "--edition=2024", "-Ccodegen-units=1", "--emit=llvm-ir", *flags.split(), source]


def loads(llvm, path):
    """An unknown intrinsic loads too, but as an external function."""
    function = (module := llvm.load(path.read_text())) and llvm.call("LLVMGetFirstFunction", P, module)
    while function:
        if llvm.call("LLVMGetValueName", C.c_char_p, function).startswith(b"llvm.") and not llvm.call("LLVMGetIntrinsicID", U, function):
            return False
        function = llvm.call("LLVMGetNextFunction", P, function)
    return bool(module)


def printed(major, module):
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.check_call([*clang(major), "-fPIE", "-c", module, "-o", f"{scratch}/a.o"])
        subprocess.check_call(["g++", f"{scratch}/a.o", "-o", f"{scratch}/a"])
        return subprocess.check_output([f"{scratch}/a"])


def survey(irattr, root, originals, major):
    """Prints a line for each writer, and returns the modules that went wrong."""
    (directory := root / f"converted-{major}").mkdir(exist_ok=True)
    copies = [Path(shutil.copy(original, directory)) for original in originals]
    report = subprocess.run([irattr, "edit", "--in-place", f"--llvm={major}", *copies], capture_output=True, text=True).stderr
    (directory / "report.txt").write_text(report)
    converted = [copy for copy in copies if f"{copy}:" not in report]
    # The library is opened only in the child, as two releases cannot share a process.
    path = library(root, major)
    loaded = {copy for copy, in accepted(lambda copy: loads(Llvm(path), copy), [(copy, copy) for copy in converted])}
    wrong = set(converted) - loaded
    runs = [copy for copy in loaded if copy.stem[4:] in RUNNABLE and major in [19, 22] and int(copy.stem[1:3]) > major]
    wrong |= {copy for copy in runs if printed(major, copy) != printed(int(copy.stem[1:3]), root / "corpus" / copy.name)}
    for writer in ["c23", "c22", "r22"]:
        count = lambda paths: sum(path.name.startswith(writer) for path in paths)
        print(f"{writer} to {major}: {count(loaded)} of {count(copies)} load, {count(runs)} were run, {count(wrong)} are wrong", flush=True)
    return wrong


def main(irattr, root, *majors):
    (corpus := Path(root).resolve() / "corpus").mkdir(exist_ok=True)
    originals = []
    for name, command in commands():
        originals.append(corpus / f"{name}.ll")
        if not originals[-1].exists():
            subprocess.check_call([*command, "-o", originals[-1]])
    wrong = [path for major in majors or [22, 21, 20, 19, 14] for path in survey(irattr, corpus.parent, originals, int(major))]
    sys.exit("\n".join(map(str, wrong)) or None)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
