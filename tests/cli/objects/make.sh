#!/bin/sh
# Makes the files of this directory with the real tools: LLVM 22, GNU ld and GCC.
set -eu
cd "$(dirname "$0")"

# Each program has a function of its own, and a static one that shares its name with the other's.
source_of() { echo "static __attribute__((noinline$2)) int helper(int x) { return x * 3; }
    int $1(int x) { return helper(x); }"; }
cc() { name=$1 extra=$2; shift 2; source_of "$name" "$extra" | clang-22 -O1 -fno-ident -c -xc - "$@"; }

cc a ,cold -flto -o a.o
cc b "" -flto -o b.o
for format in darwin bsd bigarchive coff; do
    rm -f $format.a && llvm-ar-22 --format=$format rc $format.a a.o b.o
done
rm -f thin.a && llvm-ar-22 rcT thin.a a.o b.o

cc a ,cold -fembed-bitcode -o embedded.tmp
cc b "" -flto -ffat-lto-objects -o fat.tmp
ld -r embedded.tmp fat.tmp -o both-sections.o
cc b "" -o native.tmp
ld -r embedded.tmp native.tmp -o half-native.o
for method in zlib zstd; do
    llvm-objcopy-22 --compress-sections=.llvmbc=$method embedded.tmp $method.o
done
cc a ,cold -fembed-bitcode --target=wasm32 -o wasm.o
cc a ,cold -fembed-bitcode --target=x86_64-apple-macos -o intel.tmp
cc b "" -fembed-bitcode --target=arm64-apple-macos -o arm.tmp
llvm-lipo-22 -create intel.tmp arm.tmp -output universal.o

cc a "" -fembed-bitcode=marker -o marker.o
llvm-objcopy-22 --remove-section=.llvmbc embedded.tmp stripped.o
source_of a "" | gcc -flto -c -xc - -o gcc-lto.o
echo "declare void @f() optnone" | llvm-as-22 --disable-verify -o faulty.bc
rm ./*.tmp
