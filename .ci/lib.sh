# What the scripts of this folder share. They run from the root of the repository.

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
