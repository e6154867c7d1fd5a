#!/usr/bin/env bash
# Checks what we print and encode for LLVM 5 to 22 against each real llvm-as.
# Needs micromamba, and Debian's llvm-13, -14, -15, -16, -19 and -22. The other twelve are
# installed from conda-forge into DIR (default: target/llvm) on the first run.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$(realpath -m "${1:-target/llvm}")
mkdir -p "$root/bin"

for package in llvmdev={5,6,7} llvm-tools={8,9.0.0,10,11,12,17,18,20,21}; do
    major=${package#*=}
    major=${major%%.*}
    [[ -x $root/$major/bin/llvm-as ]] || micromamba create -qy -p "$root/$major" -c conda-forge "$package"
    ln -sf "$root/$major/bin/llvm-as" "$root/bin/llvm-as-$major"
done

PATH=$root/bin:$PATH IRATTR_RELEASES=$(seq 5 22) \
    cargo test --test api llvm::releases -- --ignored --nocapture
