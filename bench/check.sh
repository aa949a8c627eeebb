#!/bin/sh
# Usage: check.sh BUILD [COUNT]...
# Times `goldrast check` on folders of COUNT passing captures, which repeat the gallery's scenes in turn. Needs GNU time.
set -eu

build=$1
shift
[ $# -gt 0 ] || set -- 500 5000
work=$build/bench-check
rm -rf "$work"
mkdir -p "$work/scenes"
trap 'rm -rf "$work"' EXIT

for scene in ${SCENES:-$("$build/examples/gallery" --list)}; do
    GOLDRAST_CAPTURE=$work/scenes/$scene.grc "$build/examples/gallery" "$work" "$scene" >/dev/null
done
"$build/goldrast" bless "$work/scenes" >/dev/null
"$build/goldrast" cpu | tail -n 2

for count; do
    # Each subfolder links to one round of the scenes.
    awk -v count="$count" 'NR == 1 { print; next } { hash[n + 0] = $1; name[n++] = $2 }
        END { for (i = 0; i < count; i++) print hash[i % n] "  " int(i / n) "/" name[i % n] }' \
        "$work/scenes/hashes.txt" >"$work/list"
    mkdir "$work/$count"
    mv "$work/list" "$work/$count/hashes.txt"
    awk -F '  |/' 'NR > 1 { files[$2] = files[$2] " " $3 ".grc " $3 ".png" } END { for (r in files) print r files[r] }' \
        "$work/$count/hashes.txt" | while read -r round files; do
        mkdir "$work/$count/$round"
        (cd "$work/scenes" && ln $files "../$count/$round")
    done
    env time -f "$count captures: %e s, %U s user, %S s system, %M KiB at most" "$build/goldrast" check "$work/$count"
done
