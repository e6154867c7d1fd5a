#!/usr/bin/env bash
# Writes the tables of src/known again, by asking the real library of each release from 19 to LAST.
# Usage: scripts/known-functions.sh LAST
# Needs 64-bit Linux, Python 3.9, and micromamba, which installs the libraries on the first run.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/lib.sh

libraries=()
for release in $(seq 19 "${1:?expected the last release, such as 23}"); do
    from_conda "libllvm-$release" "libllvm$release"
    libraries+=("$tools/libllvm-$release/lib/libLLVM.so.$release.1")
done
python3 -B scripts/known_functions "${libraries[@]}"
