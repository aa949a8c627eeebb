#!/bin/sh
# Usage: dist.sh NAME BUILD
# Writes BUILD/NAME.tar.gz, the source. Its bytes depend only on the files' names, contents and executable bits, and
# on the source's date. It takes the files that git tracks, or without git all but what building leaves.
set -eu

name=$1 build=$2
tar=$(command -v gtar || echo tar)
"$tar" --version | grep -q 'GNU tar' || { echo "make dist needs GNU tar, as tar or gtar" >&2; exit 2; }
date=$(sh packaging/source_date.sh)
mkdir -p "$build"
list=$build/$name.list archive=$build/$name.tar
trap 'rm -f "$list" "$archive"' EXIT

if [ -e .git ] && git rev-parse HEAD >/dev/null 2>&1; then
    git ls-files -z >"$list"
else
    inside=$(cd "$build" && pwd -P)
    find . \( -name .git -o -path ./build -o -path './build-*' -o -path ".${inside#"$(pwd -P)"}" \) -prune -o \
        ! -type d ! -name '*.actual.png' ! -name 'perf.data*' -print | sed 's|^\./||' | tr '\n' '\0' >"$list"
fi
LC_ALL=C sort -z -o "$list" "$list"
"$tar" --create --file "$archive" --format=ustar --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
    --mtime="@$date" --hard-dereference --transform="s|^|$name/|S" --null --files-from "$list"
gzip -nf "$archive"
echo "$archive.gz"
