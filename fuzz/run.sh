#!/usr/bin/env bash
# Seeds a target from the test data and runs it: run.sh TARGET [SECONDS]. Needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
crate=fuzz/.crate
corpus=$crate/corpus/$1
mkdir -p "$corpus"

case $1 in
attributes) sed -n 's/.*"input":"\([^"]*\)".*/\1/p' tests/cases/text.jsonl | split -l 1 - "$corpus/case-" ;;
lines) split -l 1 tests/stored/0.1.1.lines "$corpus/line-" ;;
edit | module_text) cp tests/data/*.ll samples/inventory.ll "$corpus" ;;
module_bitcode) cp tests/data/*.bc samples/*.bc "$corpus" ;;
esac

# The spelling of every kind, from the manual.
sed -n 's/^| `\([a-z_]*\)`.*/"\1"/p' docs/kinds.md >$crate/corpus/kinds.dict

# The crate is safe Rust, so a sanitizer would only slow it down; without one, stable Rust will do.
cargo fuzz run --fuzz-dir $crate --sanitizer none --debug-assertions "$1" -- \
    -dict=$crate/corpus/kinds.dict -max_total_time="${2:-600}" -max_len=8192 -timeout=5 -malloc_limit_mb=256
