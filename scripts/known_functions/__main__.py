"""Writes the tables of src/known by asking each libLLVM. scripts/known-functions.sh runs it.

    python3 scripts/known_functions LIBLLVM...

The libraries must be of consecutive releases.
"""

import concurrent.futures
import contextlib
import pathlib
import sys

import intrinsics
import library
import table
import triples
from llvm import Llvm

TABLES = pathlib.Path(__file__).resolve().parents[2] / "src" / "known" / "tables"


def words(path):
    return triples.words(Llvm(path))


def ask(path, vocabulary, is_newest):
    llvm = Llvm(path)
    size_bits = is_newest and triples.size_bits(llvm, vocabulary)
    return llvm.release, intrinsics.ask(llvm), library.ask(llvm, vocabulary), size_bits


def intrinsic_table(releases, names, keeps_prototypes=False):
    """`releases` maps each release to its intrinsics. A prototype that has changed is always kept,
    and with the sorts of its types."""

    def history(name):
        found = {release: all_.get(name) for release, all_ in releases.items()}
        has_changed = len({(it.instance, it.sorts) for it in found.values() if it}) > 1

        def entry(it):
            prototype = it.prototype_with_sorts() if has_changed else it.prototype * keeps_prototypes
            return int(it.is_overloaded), it.params, int(it.removal), table.attribute_list(it.attributes), prototype

        return table.history({release: it and entry(it) for release, it in found.items()})

    return table.encode(releases, table.names({name: history(name) for name in names}))


def triple_tree(tree, leaf):
    """Leaves out each word that gives what a shorter word gives."""
    made = {}

    def record(node):
        if id(node) not in made:
            made[id(node)] = level(node) if isinstance(node, dict) else leaf(node)
        return made[id(node)]

    def level(words):
        kept = {}
        for word, versions in sorted(words.items()):
            history = table.history({major * 256 + minor: record(it) for (major, minor), it in versions.items()})
            shorter = [kept[other] for other in kept if word.startswith(other)]
            # Behind a shorter word, this one's version would not be found.
            if shorter[-1:] != [history] or history[0] > 1:
                kept[word] = history
        return table.names(kept)

    return record(tree)


def library_table(releases, size_bits):
    """`releases` maps each release to its `library.Facts`."""
    names = sorted(set().union(*(facts.functions for facts in releases.values())))

    def function(number, name):
        pattern = lambda slots: table.counted(((slot,),) for slot in slots)
        form = lambda slots, places, removal: (pattern(slots), table.attribute_list(places), removal)
        forms = lambda found: table.counted(form(*it) for it in found)
        found = {release: facts.functions.get(name) for release, facts in releases.items()}
        return number, table.history({release: it and forms(it) for release, it in found.items()})

    def platforms(facts):
        def platform(answer):
            int_bits, available = answer
            # A name that the release lacks counts as there, so that more releases share a record.
            missing = sum(1 << n for n, name in enumerate(names) if name in facts.functions and name not in available)
            return int_bits, missing.to_bytes((missing.bit_length() + 7) // 8, "little")

        return triple_tree(facts.platforms, platform)

    root = (
        table.name_filter(names),
        table.names({name: function(number, name) for number, name in enumerate(names)}),
        table.history({release: platforms(facts) for release, facts in releases.items()}),
        triple_tree(size_bits, lambda bits: (bits,)),
    )
    return table.encode(releases, root)


def write(answers):
    numbers = [release for release, *_ in answers]
    if numbers != list(range(numbers[0], numbers[-1] + 1)):
        sys.exit(f"the releases {numbers} are not consecutive")
    by_release = {release: found for release, (found, _), *_ in answers}
    independent = set().union(*(names for _, (_, names), *_ in answers))
    tables = {
        "intrinsics": intrinsic_table(by_release, independent, keeps_prototypes=True),
        "target-intrinsics": intrinsic_table(by_release, set().union(*by_release.values()) - independent),
        "library": library_table({release: facts for release, _, facts, _ in answers}, answers[-1][-1]),
    }
    for name, data in tables.items():
        (TABLES / f"{name}.bin").write_bytes(data)
        print(f"{name}.bin: {len(data):,} bytes")


def apart(function, calls):
    """Gives each call a process of its own, since two libraries cannot share one."""
    with contextlib.ExitStack() as stack:
        pools = [stack.enter_context(concurrent.futures.ProcessPoolExecutor(1)) for _ in calls]
        return [future.result() for future in [pool.submit(function, *call) for pool, call in zip(pools, calls)]]


if __name__ == "__main__":
    paths = sys.argv[1:] or sys.exit(__doc__)
    vocabulary = [set().union(*part) for part in zip(*apart(words, [(path,) for path in paths]))]
    write(apart(ask, [(path, vocabulary, path == paths[-1]) for path in paths]))
