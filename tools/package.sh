#!/bin/bash
# Builds Sluice and packs it for this machine's Debian release, into FOLDER or the build folder:
# sluice-tools, and libfilter-dev for C++ programs. Debian's own package named sluice is another program.
set -euo pipefail
umask 022

if (($# > 1)) || [[ ${1:-} == -* ]]; then
    echo "usage: tools/package.sh [FOLDER]" >&2
    exit 2
fi
checkout=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath --canonicalize-missing "${SLUICE_BUILD:-$checkout/build}")
folder=$(realpath --canonicalize-missing "${1:-$build}")
SLUICE_BUILD=$build "$checkout/tools/bootstrap.sh" package >&2
mkdir -p "$folder"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

prefix=$(sed -n 's/^prefix=//p' "$build/meson-private/libfilter.pc")
version=$(sed -n 's/^Version: //p' "$build/meson-private/libfilter.pc")
architecture=$(dpkg --print-architecture)

# No program holds the prefix, so the files can move to /usr whatever the build's is.
gather() {
    meson install -C "$build" --no-rebuild --quiet --strip --tags "$2" --destdir "$work/staged"
    mkdir -p "$1/DEBIAN"
    mv "staged$prefix" "$1/usr"
}

pack() {
    find "$1" -path '*/share/man/*' -type f -exec gzip -9 --no-name {} +
    (cd "$1" && find usr -type f -exec md5sum {} + > DEBIAN/md5sums)
    cat > "$1/DEBIAN/control" <<END
Package: $1
Source: sluice-tools
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$1/usr" | cut -f 1)
Depends: $3
Section: $2
Priority: optional
Description: $4
 Sluice is a set of small Unix programs that stream records through pipes, and
 a runner of restartable batch jobs.
END
    dpkg-deb --root-owner-group --build "$1" "$folder" >&2
    echo "$folder/${1}_${version}_$architecture.deb"
}

# dpkg-shlibdeps reads what the programs load, and insists on this file.
packages_loaded_by() {
    mkdir -p debian && touch debian/control
    dpkg-shlibdeps --warnings=0 -O "$@" | sed 's/^shlibs:Depends=//'
}

# Those that hold what a .pc file requires and links.
packages_named_by() {
    local word libraries
    read -ra libraries < <(sed -n 's/^Libs: //p' "$1")
    {
        pkg-config --print-requires "$1" | xargs pkg-config --path
        for word in "${libraries[@]}"; do
            case $word in
            -lfilter) ;;
            -l*) realpath --no-symlinks "$(c++ -print-file-name="lib${word#-l}.so")" ;;
            /*) echo "$word" ;;
            esac
        done
    } | xargs dpkg-query --search | cut -d : -f 1 | sort -u | paste -s -d , | sed 's/,/, /g'
}

gather sluice-tools runtime,man
gather libfilter-dev devel
mkdir -p libfilter-dev/usr/share/man
mv sluice-tools/usr/share/man/man3 libfilter-dev/usr/share/man
# Under /usr, Debian's zsh looks only here.
mv sluice-tools/usr/share/zsh/{site-functions,vendor-completions}
description=$(find libfilter-dev -name libfilter.pc)
sed -i 's|^prefix=.*|prefix=/usr|' "$description"

loaded=$(packages_loaded_by sluice-tools/usr/bin/*)
linked=$(packages_named_by "$description")
pack sluice-tools utils "$loaded, tzdata" "stream records through pipes, and run batch jobs"
pack libfilter-dev libdevel "$linked, tzdata" "Sluice's C++ library, for pipelines and filters of your own"
