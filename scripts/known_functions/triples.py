"""Learns how one of LLVM's answers depends on the target triple.

A triple is four parts: architecture, vendor, system and environment. Each part is a word and a
version. Parts that always give the same answer are grouped, and then one of each group is asked.
"""

import ctypes
import functools
import itertools
import random

from llvm import StringRef, storage

# LLVM names only one spelling of each, and reads these too. They are questions, not answers.
ALIASES = (
    "i486 i586 i686 i786 i886 i986 amd64 x86_64h arm64 arm64e arm64ec arm64_32 xscale xscaleeb ppc ppcle"
    " ppc32 ppc32le ppc64 ppc64le ppu powerpcspe mipseb mips64eb mipsn32 mipsn32el mipsisa32r6"
    " mipsisa32r6el mipsisa64r6 mipsisa64r6el systemz sparc64 bpf",
    "sie",
    "macos win32 visionos",
    "androideabi",
)
NAMERS = [
    "_ZN4llvm6Triple15getArchTypeNameENS0_8ArchTypeE",
    "_ZN4llvm6Triple17getVendorTypeNameENS0_10VendorTypeE",
    "_ZN4llvm6Triple13getOSTypeNameENS0_6OSTypeE",
    "_ZN4llvm6Triple22getEnvironmentTypeNameENS0_15EnvironmentTypeE",
]
NO_VERSION = (0, 0)
VERSIONS = [(major, minor) for major in range(32) for minor in range(17 if major == 10 else 1)]
UNKNOWN = ("", NO_VERSION)


def names(llvm, part):
    """The names of an enum of `llvm::Triple`. Where it ends is not told, and a call past that may
    crash, so the calls are made in a process of their own."""
    name = llvm.function("su", NAMERS[part])
    found = []
    for number, word in enumerate(llvm.until_it_fails(lambda number: str(name(number)))):
        # Only a real name reads back as its number, which follows the text of the triple.
        triple = llvm.triple("-" * part + word)
        if ctypes.cast(triple, ctypes.POINTER(ctypes.c_uint))[(8, 10, 11, 12)[part]] == number:
            found.append(word)
    return found


def words(llvm):
    """The words that `llvm` knows for each part. A release may still read one that it has renamed,
    so each is asked about the words of all."""
    return [{"", *names(llvm, part), *aliases.split()} for part, aliases in enumerate(ALIASES)]


def spell(triple):
    return "-".join(word + (f"{major}.{minor}" if major else "") for word, (major, minor) in triple)


def questions(parts):
    """Whole products where LLVM is known to look at parts together, and a sample of all others."""
    plain = [[part for part in some if part[1] == NO_VERSION] for some in parts]
    only = lambda *names: [(name, NO_VERSION) for name in names]
    usual, none = only("x86_64", "i386", "aarch64"), [UNKNOWN]
    yield from itertools.product(plain[0], plain[1], plain[2], none)
    yield from itertools.product(plain[0], none, only("linux", "windows"), plain[3])
    yield from itertools.product(usual, none, plain[2], plain[3])
    yield from itertools.product(usual, none, parts[2], none)
    yield from itertools.product(usual, none, only("linux", "windows"), parts[3])
    choose = random.Random(0).choice
    yield from (tuple(map(choose, parts)) for _ in range(20_000))


def learn(vocabulary, question):
    """Returns a tree, and a triple for each answer that `question` can give.

    The tree has a level for each part: `{word: {version: subtree}}`. Its leaves are the answers.
    """
    versions = [[NO_VERSION]] * 2 + [VERSIONS] * 2
    parts = [
        [(word, version) for word in sorted(some) for version in (tried if word else [NO_VERSION])]
        for some, tried in zip(vocabulary, versions)
    ]
    answer = functools.cache(lambda triple: question(spell(triple)))
    # For each part, the first of its group. All start in one group.
    leaders = [dict.fromkeys(some, UNKNOWN) for some in parts]

    def split(n, triple):
        """Parts stay together only if they give one answer as part `n` of `triple`."""
        firsts = {}
        for part, leader in leaders[n].items():
            key = leader, answer((*triple[:n], part, *triple[n + 1 :]))
            leaders[n][part] = firsts.setdefault(key, part)

    def mend(triple):
        """Puts leaders in place of the parts, one by one. A step that changes the answer is a fault."""
        for n, part in enumerate(triple):
            led = (*triple[:n], leaders[n][part], *triple[n + 1 :])
            if answer(led) != answer(triple):
                split(n, triple)
                return True
            triple = led
        return False

    is_right = lambda triple: answer(triple) == answer(tuple(of[part] for of, part in zip(leaders, triple)))
    while any([mend(triple) for triple in questions(parts) if not is_right(triple)]):
        pass

    examples = {}

    @functools.cache
    def tree(*known):
        if len(known) == len(parts):
            examples.setdefault(answer(known), spell(known))
            return answer(known)
        level = {}
        for (word, version), leader in leaders[len(known)].items():
            level.setdefault(word, {})[version] = tree(*known, leader)
        return level

    return tree(), examples


def size_bits(llvm, vocabulary):
    """A tree of the width of `size_t`, which is the index of a pointer in the triple's data layout."""
    compute = llvm.function("vpps", "_ZNK4llvm6Triple17computeDataLayoutB5cxx11ENS_9StringRefE")

    def ask(triple):
        text = storage()
        compute(text, llvm.triple(triple), StringRef())
        pointers = [spec.split(":") for spec in str(StringRef.from_buffer(text)).split("-")]
        # `p:size:alignment:preferred:index`, and 64 if there is none.
        fields = next((fields for fields in pointers if fields[0] in ("p", "p0")), ["p", 64])
        return int(fields[4 if len(fields) > 4 else 1])

    return learn(vocabulary, ask)[0]
