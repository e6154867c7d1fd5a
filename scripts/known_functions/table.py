"""Writes a table in the form that src/known/table.rs reads, and describes.

A record is a tuple of fields: a number, a string, or a link to another record (a tuple, or `None`).
Equal records are stored once.
"""

import itertools
import os
import struct

# A field that `encode` fills in: the sets of one table are counted from 0.
SET_NUMBER = object()


def counted(items):
    """The fields of a record that holds how many `items` there are, and then the fields of each."""
    items = list(items)
    return (len(items), *itertools.chain.from_iterable(items))


def history(values):
    """`values` maps a release or a version to a record. Only the changes are kept, latest first."""
    runs = [next(run) for _, run in itertools.groupby(sorted(values.items()), key=lambda item: item[1])]
    return counted(reversed(runs[1:] if runs[0][1] is None else runs))


def attribute_list(places):
    sets = [(SET_NUMBER, *counted(((text,),) for text in place)) if place else None for place in places]
    return counted((number, set_) for number, set_ in enumerate(sets) if set_)


def names(records):
    """The radix tree of `records`, which maps names to records."""
    label = os.path.commonprefix(list(records))
    branches = {}
    for name, record in sorted(records.items(), key=lambda item: item[0]):
        if rest := name[len(label) :]:
            branches.setdefault(rest[0], {})[rest[1:]] = record
    return (label, records.get(label), "".join(branches), *map(names, branches.values()))


def name_filter(names):
    """A bit for each name, as `Filter` in src/known/table.rs finds it."""
    bit_count_log2, multiplier = 13, 0x9E3779B1

    def bit(name):
        sample = bytes([len(name) % 256, name[0], name[len(name) // 2], name[-1]])
        return int.from_bytes(sample, "little") * multiplier % 2**32 >> 32 - bit_count_log2

    return sum({1 << bit(name.encode()) for name in names}).to_bytes(2**bit_count_log2 // 8, "little")


def number(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def encode(releases, root):
    header = struct.Struct("<BBHI")
    data, starts, set_numbers = bytearray(header.size), {}, itertools.count()

    def store(record):
        if record not in starts:
            links = [store(field) if isinstance(field, tuple) else None for field in record]
            starts[record] = len(data)
            for field, link in zip(record, links):
                if link is not None:
                    data.extend(number(len(data) - link))
                elif isinstance(field, (str, bytes)):
                    field = field.encode() if isinstance(field, str) else field
                    data.extend(number(len(field)) + field)
                else:
                    data.extend(number(next(set_numbers) if field is SET_NUMBER else field or 0))
        return starts[record]

    start = store(root)
    header.pack_into(data, 0, min(releases), max(releases), next(set_numbers), start)
    return bytes(data)
