#!/bin/sh
# Usage: deps.sh PACKAGE...
# Installs those of the Debian packages that are missing, and says nothing if none is.
set -eu

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "make deps works on Debian, Ubuntu and their relatives. Here, install what these packages hold," >&2
    echo "then run make without 'deps': $*" >&2
    exit 1
fi

# Debian ships Dear ImGui's back ends as documentation, which minimal images tell dpkg to leave out.
imgui_doc=/usr/share/doc/libimgui-dev

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed || return 1
    [ "$1" != libimgui-dev ] || ls "$imgui_doc"/examples/backends/imgui_impl_dx9.cpp* >/dev/null 2>&1
}

missing=
for package; do
    is_installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "make deps needs root or sudo to install:$missing" >&2
        exit 1
    fi
    sudo=sudo
fi

echo "Installing:$missing"
$sudo apt-get -qq update || echo "Some package lists could not be updated; trying with those at hand." >&2
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install --reinstall --no-install-recommends \
    -o "Dpkg::Options::=--path-include=$imgui_doc/*" $missing
