#!/usr/bin/env bash
# Rewrites sites.txt from the installed Rust's std and samples/words.cpp. Needs LLVM and clang 22.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

ar x --output "$work" "$(rustc --print target-libdir)"/libstd-*.rlib
llvm-objcopy-22 --dump-section .llvmbc="$work/std.bc" "$work"/*.o /dev/null
for level in 0 2; do
    clang++-22 -std=c++17 -w -O$level -c -emit-llvm samples/words.cpp -o "$work/words-$level.bc"
done
{
    echo "# The attributes of std in $(rustc --version), by The Rust Project Developers"
    echo "# (MIT OR Apache-2.0), and of samples/words.cpp at -O0 and -O2. Written by make.sh."
    cargo run -q --example record_workload -- "$work"/*.bc
} >"$work/sites.txt"
cp "$work/sites.txt" benches/workload/sites.txt
