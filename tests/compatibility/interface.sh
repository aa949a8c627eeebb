#!/bin/sh
# Usage: interface.sh check|pin LIBRARY FOLDER COMPILER...
# Describes the public headers and what the libraries export in FOLDER/interface.txt, and compares that with the pinned
# list. `pin` then makes it the pinned list, unless that would break callers.
set -eu

mode=$1 library=$2 folder=$3
shift 3
here=tests/compatibility
pinned=$here/interface.txt current=$folder/interface.txt

# Names with a leading underscore are the linker's or a sanitizer's.
symbols() {
    if [ "$(uname)" = Darwin ]; then nm -gU "$library" | sed 's/ _/ /'; else nm -D --defined-only "$library"; fi |
        awk '$NF !~ /^_/ { print "symbol", $NF }' | LC_ALL=C sort
}

mkdir -p "$folder"
for header in include/goldrast/*.h; do
    # nvn.h includes this one, which is only a list.
    [ "${header##*/}" = nvn_procs.h ] || echo "#include <goldrast/${header##*/}>"
done | LC_ALL=C sort >"$folder/describe.c"
"$@" -std=c11 -Iinclude -E "$folder/describe.c" -o "$folder/headers.i"
awk -f $here/describe.awk "$folder/headers.i" >>"$folder/describe.c"
"$@" -std=c11 -Iinclude -Itests "$folder/describe.c" -o "$folder/describe"
{
    echo "# What programs are built against. 'make pin-interface' writes it; docs/compatibility.md says what may change."
    echo "# The number after a member or after reserved words is the offset. Layouts are those of 64-bit pointers."
    "$folder/describe"
    symbols
    awk '$2 ~ /^@/ { print "dll", $1, $2 }' src/d3d9/d3d9.def
} >"$current"

narrow=$("$@" -dM -E -x c /dev/null | awk '$2 == "__SIZEOF_POINTER__" { print $3 != 8 }')
[ "$narrow" = 0 ] || echo "interface: layouts were NOT COMPARED, since pointers here are not of 64 bits."
status=0
awk -v skip_layouts="$narrow" -f $here/judge.awk "$pinned" "$current" || status=$?
case $mode-$status-$narrow in
*-0-*) echo "interface: matches $pinned" ;;
pin-1-0) cp "$current" "$pinned" ;;
*-1-*)
    echo "These changes keep old programs working. If they are meant to last, run 'make pin-interface' on 64 bits." >&2
    exit 1
    ;;
*)
    echo "Symbols, structs and enumerators may be added, limits may rise, and members may take the place of reserved" >&2
    echo "words. Nothing may go, or change its name, type, value, offset or size. See docs/compatibility.md." >&2
    exit 1
    ;;
esac
