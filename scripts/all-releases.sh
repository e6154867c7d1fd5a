#!/usr/bin/env bash
# Checks what we print and encode for LLVM 5 to 23 against each real release: that it accepts it,
# and that its optimiser and code generator read it as it was meant. Checks the rules of
# verifying and inlining, and the tables of targets, against them too.
# Needs micromamba, and Debian's llvm-13, -14, -15, -16, -19 and -22. The other thirteen are
# installed from conda-forge into DIR (default: target/llvm) on the first run.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(realpath -m "${1:-target/llvm}")
mkdir -p "$root/bin"

# install PACKAGE=VERSION PROGRAM...: puts each program on the path as PROGRAM-MAJOR.
install() {
    local package=$1 major=${1#*=}
    major=${major%%.*}
    shift
    [[ -x $root/$major/bin/$1 ]] || micromamba create -qy -p "$root/$major" -c conda-forge "$package"
    for program; do ln -sf "$root/$major/bin/$program" "$root/bin/$program-$major"; done
}

for package in llvmdev={5,6,7} llvm-tools={8,9.0.0,10.0.0,11,12,17,18,20,21}; do
    install "$package" llvm-as opt llc
done
install clang=23 clang

PATH=$root/bin:$PATH IRATTR_RELEASES=$(seq 5 23) \
    cargo test --all-features --test api -- --ignored --nocapture llvm::releases llvm::meaning \
    llvm::verifier
PATH=$root/bin:$PATH IRATTR_RELEASES=$(seq 5 23) \
    cargo test --all-features --test modules -- --ignored honoured::

# One release at a time, since some of the libraries cannot share a process.
for major in $(seq 5 23); do
    PATH=$root/bin:$PATH IRATTR_RELEASES=$major IRATTR_ROUNDS=5 \
        cargo test --all-features --test reason -- --ignored inliner::
done
scripts/target-tables.py --check /usr/lib/*/libLLVM-{14,15,16,19,22}.so \
    "$root"/{17,18,20,21,23}/lib/libLLVM-??.so
