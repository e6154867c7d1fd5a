# What .ci/run and scripts/release.sh share. They run from the root of the repository.

step() { printf '\n== [%d s] %s\n' $SECONDS "$*"; "$@"; }

# Where programs go that Debian lacks. They are kept, so a second run installs nothing.
tools=${IRATTR_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/irattr}

from_debian() {
    local as_root=()
    dpkg -s "$@" >/dev/null 2>&1 && return
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@"
}

# from_conda FOLDER PACKAGE...: installs into $tools/FOLDER.
from_conda() {
    local prefix=$tools/$1
    shift
    [[ -e $prefix/.complete ]] && return
    micromamba create -qy -p "$prefix" -c conda-forge "$@"
    touch "$prefix/.complete"
}

install_llvm() {
    from_debian g++ llvm-14 llvm-19 llvm-22 llvm-22-dev clang-14 clang-19 clang-22 lld-22 \
        libzstd-dev zlib1g-dev time
    # Only its clang goes on the path, since the package also brings a linker of its own.
    from_conda llvm-23 clang=23
    mkdir -p "$tools/llvm-bin"
    ln -sf "$tools/llvm-23/bin/clang-23" "$tools/llvm-bin"
    PATH=$tools/llvm-bin:$PATH
}

oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

oldest_cargo() {
    from_conda "rust-$oldest_rust" {rust,rust-src,rust-std-wasm32-unknown-unknown}="$oldest_rust"
    PATH=$tools/rust-$oldest_rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/oldest cargo "$@"
}

# with_cfg NAME+NAME COMMAND...: each set of cfgs gets its own build directory, so that switching
# rebuilds nothing.
with_cfg() {
    local names=$1 flags=${RUSTFLAGS:-}
    shift
    for name in ${names//+/ }; do flags+=" --cfg irattr_$name"; done
    step env RUSTFLAGS="$flags" CARGO_TARGET_DIR="target/$names" "$@"
}
