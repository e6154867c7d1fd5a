#!/usr/bin/env bash
# What a release must pass besides .ci/run: where the crate builds, how much it brings along, that it
# breaks no program, and the slow checks. `release.sh NAME...` runs only those.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/lib.sh

# The API that later versions keep: that of the last commit which called itself 0.2.0.
RELEASED=0.2.0
SEMVER_CHECKS=0.51.0
MOST_PACKAGES=22
LARGEST_CRATE_KB=768

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

builds_on_the_oldest_rust() {
    oldest_cargo check --locked --all-features --all-targets
}

builds_for_wasm() {
    oldest_cargo check --locked --features serde --target wasm32-unknown-unknown
}

# No registry has a built `std` for this target, so cargo builds it from source. That is unstable.
passes_on_32_bits() {
    from_debian gcc-multilib
    RUSTC_BOOTSTRAP=1 oldest_cargo test --locked --all-features --tests --no-fail-fast \
        -Z build-std --target i686-unknown-linux-gnu
}

# In a copy, since it needs another lock file, and without what only our own tests depend on.
builds_with_the_lowest_versions() {
    mkdir "$scratch/lowest"
    cp -r src docs README.md "$scratch/lowest"
    awk '/^\[/ { skip = /dev-dependencies|^\[\[(test|bench|example)/ } !skip' Cargo.toml \
        >"$scratch/lowest/Cargo.toml"
    local manifest=(--manifest-path "$scratch/lowest/Cargo.toml")
    CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback RUSTC_BOOTSTRAP=1 \
        oldest_cargo generate-lockfile "${manifest[@]}" -Z direct-minimal-versions
    oldest_cargo check "${manifest[@]}" --locked --all-features
}

is_a_light_dependency() {
    local direct packages
    direct=$(cargo tree --edges normal --depth 1 --prefix none --format '{lib}' | xargs)
    echo "$direct"
    [[ $direct == "irattr bitflags hashbrown itoa memchr once_cell parking_lot spin strsim" ]]

    cargo new --quiet --vcs none "$scratch/user"
    cargo add --quiet --manifest-path "$scratch/user/Cargo.toml" --path "$PWD"
    cargo generate-lockfile --manifest-path "$scratch/user/Cargo.toml"
    packages=$(grep -c '^name = ' "$scratch/user/Cargo.lock")
    echo "$packages packages in a new crate's lock file"
    ((packages <= MOST_PACKAGES))
}

packs_small_and_builds_alone() {
    rm -f target/package/irattr-*.crate
    cargo package --locked --allow-dirty --all-features
    (($(stat -c %s target/package/irattr-*.crate) < LARGEST_CRATE_KB * 1024))
}

breaks_no_released_program() {
    # Even for a debug build it optimises its dependencies, which takes far longer than the check.
    CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --root "$tools" \
        --config 'profile.dev.package."*".opt-level=0' "cargo-semver-checks@$SEMVER_CHECKS"
    local changes baseline=HEAD
    # The commits that gave the manifest that version and took it away, oldest first.
    mapfile -t changes < <(git log --reverse --format=%H -G "^version = \"$RELEASED\"" -- Cargo.toml)
    ((${#changes[@]} < 2)) || baseline=${changes[1]}^
    PATH=$tools/bin:$PATH cargo semver-checks --baseline-rev "$baseline" --all-features \
        --release-type minor
}

has_whole_docs() {
    RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --all-features
    cargo run --features cli -- list samples/inventory.ll
}

survives_more_races() {
    # One at a time: with colliding hashes, one test's lookup can briefly hold another's list.
    with_cfg short_hash cargo test --test store --test races -- --test-threads=1
    with_cfg shuttle cargo test --lib races
    with_cfg shuttle+short_hash cargo test --lib races
}

keeps_to_its_memory() {
    from_debian time
    cargo run --release --all-features --example jit_server
    cargo test --release --all-features --test cli memory -- --ignored --nocapture
}

# Briefly, to see that they run and that their checksums agree. Their times decide nothing.
runs_its_benchmarks() {
    install_llvm
    cargo bench --all-features --bench versus --bench trace -- --rounds 1
    cargo bench --all-features --bench concurrent -- --edits 20000 growth pauses
    cargo bench --all-features --bench modules --bench known --bench scaling
}

(($# > 0)) || set -- builds_on_the_oldest_rust builds_for_wasm passes_on_32_bits \
    builds_with_the_lowest_versions is_a_light_dependency packs_small_and_builds_alone \
    breaks_no_released_program has_whole_docs survives_more_races keeps_to_its_memory \
    runs_its_benchmarks
for claim; do step "$claim"; done
