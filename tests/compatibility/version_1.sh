#!/bin/sh
# Usage: version_1.sh COMMAND FOLDER
# Renders each kept input to its listed hash and to its kept picture, working in FOLDER. Later versions are refused.
set -eu

goldrast=$1 work=$2 kept=tests/compatibility/version_1

# refused WORDS ARGUMENT...
refused() {
    words=$1 status=0
    shift
    "$goldrast" "$@" >"$work/log" 2>&1 || status=$?
    [ $status = 2 ] && grep -qF "$words" "$work/log" && return
    echo "goldrast $*: wanted status 2 and '$words', but got $status and: $(cat "$work/log")" >&2
    exit 1
}

rm -rf "$work"
mkdir -p "$work/later"
"$goldrast" check $kept

# By the list, since check lets a golden whose input is gone pass.
sed -n 's/^[0-9a-f]\{32\}  //p' $kept/hashes.txt | while read -r name; do
    input=$kept/$name.grc
    [ -f "$input" ] || input=$kept/$name.shscene
    "$goldrast" render "$input" -o "$work/picture.png" >/dev/null
    "$goldrast" diff "$kept/$name.png" "$work/picture.png" >"$work/log" || { cat "$work/log" >&2 && exit 1; }
done

sed '1s/goldens 1/goldens 200/' $kept/hashes.txt >"$work/later/hashes.txt"
refused 'the list has format 200' check $kept --goldens "$work/later"
sed 's/^goldrast scene 1/goldrast scene 200/' $kept/scene.shscene >"$work/later.shscene"
refused 'version: it is "200"' render "$work/later.shscene" -o "$work/picture.png"
