#!/bin/bash
# Installs the Debian packages that are missing, then configures and builds Sluice.
set -euo pipefail

usage() {
    cat <<'END'
usage: tools/bootstrap.sh [GROUP...] [--target NAME] [--no-build] [-DOPTION=VALUE...]

Installs what the build needs and each GROUP, then builds into ./build, or $SLUICE_BUILD.

  tests      the test libraries, and the programs that the transcripts call
  services   the servers that the tests start; none is left running, or set to start at boot
  sanitizers what tests/sanitize needs
  lint       the formatter and the linters
  package    what tools/package.sh needs
  bench      the benchmark's peers that Debian has

  --target NAME   builds only this ninja target
  --no-build      only installs
  -DOPTION=VALUE  is passed to meson
END
}

fail() {
    echo "bootstrap: $*" >&2
    exit 1
}

packages_of() {
    case $1 in
    build)
        # Debian 12's default Boost, 1.74, has no Process v2.
        local boost=
        if grep -qs '^12' /etc/debian_version; then boost=1.81; fi
        echo g++ meson ninja-build ccache pkg-config lowdown tzdata \
            "libboost$boost-dev" "libboost-program-options$boost-dev" libsimdjson-dev libzstd-dev \
            libhwy-dev libisal-dev libdeflate-dev libfast-float-dev libfmt-dev libre2-dev \
            libutf8proc-dev libxxhash-dev libabsl-dev libpcre2-dev nettle-dev libexpat1-dev \
            libsqlite3-dev libpq-dev libtomlplusplus-dev libcurl4-openssl-dev librabbitmq-dev libssl-dev
        ;;
    tests) echo libgtest-dev libgmock-dev librapidcheck-dev python3 make zstd jq sqlite3 time bash-completion zsh fish ;;
    services)
        echo postgresql python3-aiosmtpd openssl rabbitmq-server amqp-tools curl \
            slurmctld slurmd slurm-client iproute2
        ;;
    sanitizers) echo clang-19 libclang-rt-19-dev llvm-19 mold ;;
    lint) echo git clang-format-19 clang-tidy-19 shellcheck mypy flake8 ;;
    package) echo dpkg-dev ;;
    bench) echo python3 pigz isal zstd sqlite3 postgresql rabbitmq-server openssl time ;;
    esac
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2> /dev/null | grep -qx installed
}

install_missing() {
    local group package missing=() as_root=()
    if ! command -v dpkg-query > /dev/null; then
        echo "bootstrap: this is not Debian, so nothing is installed for you" >&2
        return
    fi
    for group in "$@"; do
        for package in $(packages_of "$group"); do
            is_installed "$package" || missing+=("$package")
        done
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo > /dev/null ||
            fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "bootstrap: installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the install may not need it.
    "${as_root[@]}" apt-get update -qq || echo "bootstrap: apt-get update failed; going on" >&2
    "${as_root[@]}" "$checkout/tools/install-packages.sh" "${missing[@]}"
}

# Meson finds ccache by itself.
configure() {
    if [[ ! -f $build/build.ninja ]]; then
        meson setup "$@" "$build" "$checkout"
        return
    fi
    # `meson configure` regenerates the build even if nothing changes, so ask first.
    local current option changed=()
    current=$(meson introspect --buildoptions "$build" | tr -d '" ')
    for option in "$@"; do
        option=${option#-D}
        [[ $current == *"{name:${option%%=*},value:${option#*=},"* ]] || changed+=("-D$option")
    done
    if ((${#changed[@]} > 0)); then meson configure "${changed[@]}" "$build"; fi
}

checkout=$(cd "$(dirname "$0")/.." && pwd)
build=${SLUICE_BUILD:-$checkout/build}
groups=(build)
meson_options=()
targets=()
only_install=false

while (($# > 0)); do
    case $1 in
    # A folder configured before the test libraries were installed would go on without them.
    tests) groups+=("$1") meson_options+=(-Dtests=enabled) ;;
    build | services | sanitizers | lint | package | bench) groups+=("$1") ;;
    -D?*=*) meson_options+=("$1") ;;
    --target)
        (($# > 1)) || fail "--target needs a name"
        shift
        targets+=("$1")
        ;;
    --no-build) only_install=true ;;
    -h | --help)
        usage
        exit
        ;;
    *)
        echo "bootstrap: unknown argument '$1'" >&2
        usage >&2
        exit 2
        ;;
    esac
    shift
done

install_missing "${groups[@]}"
if $only_install; then exit; fi
configure "${meson_options[@]}"
ninja -C "$build" "${targets[@]}"
