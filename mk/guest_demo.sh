#!/bin/sh
# Usage: guest_demo.sh HOST PROGRAM.exe NATIVE
# Exit status: 0 passed, 1 mismatch, 2 error.
set -eu

host=$1 program=$2 native=$3
folder=${program%/*}

mismatch() {
    echo "guest-demo: $*" >&2
    exit 1
}

# The manual's integration is the one that runs here.
sed -n '/^```c$/,/^```$/{/^```/!p;/^```$/q;}' docs/guest-bridge.md | diff - examples/guest/bridge.c >&2 ||
    mismatch "the first listing of docs/guest-bridge.md is not examples/guest/bridge.c"

spoilt=IDirect3DDevice9::GetNPatchMode
output=$("$host" "$program" "$folder/spoilt.png" $spoilt 2>&1) && mismatch "a wrong pop size in $spoilt went unnoticed"
case $output in
*"$spoilt unbalances the stack"*) echo "a wrong pop size is caught: $output" ;;
*) mismatch "with a wrong pop size in $spoilt, the run failed for another reason: $output" ;;
esac

output=$("$host" "$program" "$folder/d3d9_scene.png")
echo "$output"
native_output=$("$native" "$folder/native.png")
golden=$(awk '$2 ~ /^d3d9_scene\r?$/ { print $1 }' ref_images/hashes.txt)
[ "${output%% *}" = "${native_output%% *}" ] || mismatch "the guest's frame DIFFERS from $folder/native.png"
[ "${output%% *}" = "$golden" ] || mismatch "the guest's frame DIFFERS from ref_images/d3d9_scene.png"
echo "guest-demo: matches the native build and ref_images/d3d9_scene.png"
