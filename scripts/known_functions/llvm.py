"""One real libLLVM, called without its headers.

What the C API lacks is called by its mangled name, which ties this to 64-bit Linux and libstdc++.
"""

import ctypes
import functools
import os
import resource


class StringRef(ctypes.Structure):
    """Also how a `std::string` starts."""

    _fields_ = [("start", ctypes.c_void_p), ("length", ctypes.c_size_t)]

    def __str__(self):
        return ctypes.string_at(self.start, self.length).decode()


C_TYPES = {
    "p": ctypes.c_void_p,
    "u": ctypes.c_uint,
    "z": ctypes.c_size_t,
    "b": ctypes.c_bool,
    "d": ctypes.c_double,
    "s": StringRef,
    "v": None,
}


def storage():
    """Room for any of the C++ objects made here. Their destructors are never run."""
    return (ctypes.c_uint64 * 128)()


def pointers(items):
    return (ctypes.c_void_p * len(items))(*items)


class Llvm:
    def __init__(self, path):
        self.library = ctypes.CDLL(path)
        major = ctypes.c_uint()
        self.function("vppp", "LLVMGetVersion")(ctypes.byref(major), None, None)
        self.release = major.value
        self.context = self.function("p", "LLVMContextCreate")()

    @functools.cache
    def function(self, shape, *symbols):
        """The first of `symbols` that exists. `shape` is the result and then the parameters."""
        found = [self.library[symbol] for symbol in symbols if self.has(symbol)]
        if not found:
            raise LookupError(f"the library lacks {symbols[0]}")
        found[0].restype, *found[0].argtypes = (C_TYPES[letter] for letter in shape)
        return found[0]

    def has(self, symbol):
        return hasattr(self.library, symbol)

    def size_of(self, symbol):
        """The bytes that a variable takes, which are the last word of its entry in the symbol table."""
        entry, want_entry = ctypes.POINTER(ctypes.c_uint64)(), 1
        ctypes.CDLL(None).dladdr1(self.library[symbol], storage(), ctypes.byref(entry), want_entry)
        return entry[2]

    @staticmethod
    def until_it_fails(question):
        """The answers to `question` for 0, 1, and on, from a process that is free to crash."""
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                for number in range(256):
                    os.write(writer, f"{question(number)}\n".encode())
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as answers:
            found = answers.read().splitlines()
        os.waitpid(child, 0)
        return found

    def parse(self, text):
        text = text.encode()
        buffer = self.function("ppzp", "LLVMCreateMemoryBufferWithMemoryRangeCopy")(text, len(text), b"")
        module, message = ctypes.c_void_p(), ctypes.c_char_p()
        parse = self.function("upppp", "LLVMParseIRInContext")
        if parse(self.context, buffer, ctypes.byref(module), ctypes.byref(message)):
            raise ValueError(message.value.decode())
        return module

    def functions(self, module):
        function = self.function("pp", "LLVMGetFirstFunction")(module)
        while function:
            yield function
            function = self.function("pp", "LLVMGetNextFunction")(function)

    @functools.cache
    def function_type(self, spelling):
        (function,) = self.functions(self.parse("declare " + spelling.replace(" (", " @f(", 1)))
        return self.function("pp", "LLVMGlobalGetValueType")(function)

    @functools.cache
    def type(self, spelling):
        return self.function("pp", "LLVMGetReturnType")(self.function_type(f"{spelling} ()"))

    @functools.cache
    def spell_type(self, type_):
        return ctypes.string_at(self.function("pp", "LLVMPrintTypeToString")(type_)).decode()

    @functools.cache
    def spell_attribute(self, attribute):
        text = storage()
        as_string = self.function("vppb", "_ZNK4llvm9Attribute11getAsStringB5cxx11Eb")
        as_string(text, pointers([attribute]), False)
        return str(StringRef.from_buffer(text))

    def attributes(self, function):
        """The spellings at each place of `function`: itself, its result, then its parameters."""

        def at(index):
            found = pointers([None] * self.function("upu", "LLVMGetAttributeCountAtIndex")(function, index))
            self.function("vpup", "LLVMGetAttributesAtIndex")(function, index, found)
            return tuple(map(self.spell_attribute, found))

        params = self.function("up", "LLVMCountParams")(function)
        return tuple(at(index & 0xFFFFFFFF) for index in range(-1, params + 1))

    def set_in(self, attribute_list, index):
        """The attributes at one place of an `llvm::AttributeList`, which is one pointer, as each set is."""
        get = self.function("ppu", "_ZNK4llvm13AttributeList13getAttributesEj")
        found = pointers([get(pointers([attribute_list]), index & 0xFFFFFFFF)])
        count = self.function("up", "_ZNK4llvm12AttributeSet16getNumAttributesEv")(found)
        start = self.function("pp", "_ZNK4llvm12AttributeSet5beginEv")(found)
        return tuple((ctypes.c_void_p * count).from_address(start or 0))

    @functools.cache
    def spell_list(self, attribute_list):
        """As `attributes`, for a list."""
        places = self.function("up", "_ZNK4llvm13AttributeList14getNumAttrSetsEv")(pointers([attribute_list]))
        return tuple(tuple(map(self.spell_attribute, self.set_in(attribute_list, n))) for n in range(-1, places - 1))

    def triple(self, text):
        """An `llvm::Triple`, made from a `Twine` of a C string and nothing."""
        c_string, nothing = 3, 1
        text = ctypes.create_string_buffer(text.encode())
        twine = (ctypes.c_uint64 * 5)(ctypes.addressof(text), 0, 0, 0, c_string | nothing << 8)
        triple = storage()
        self.function("vpp", "_ZN4llvm6TripleC1ERKNS_5TwineE")(triple, twine)
        return triple
