#!/bin/sh
# Usage: cases.sh FOLDER [NAME] | --list
# Draws some of the Maxwell samples into FOLDER, as nvn_NAME.png. Run it from the top of the repository, with
# GOLDRAST_COMMAND naming the command, which maxwell-cases lies beside, unless that is build/goldrast.
set -eu

names='nvn_transform nvn_transcendental nvn_bit_operations nvn_conversions nvn_varying_modes nvn_discard_depth
nvn_derivatives nvn_vertex_instance_id nvn_switch nvn_tex_2d nvn_tex_cube nvn_tex_shadow nvn_storage_reads nvn_pbr
nvn_skinning nvn_branches'
if [ "$1" = --list ]; then
    echo "$names"
    exit
fi

folder=$1 chosen=${2:-$names}
set --
for name in $chosen; do set -- "$@" --only "??_${name#nvn_}"; done
runner=$(dirname "${GOLDRAST_COMMAND:-build/goldrast}")/maxwell-cases
lines=$("$runner" tests/maxwell/samples --nvn --out "$folder" "$@") || {
    echo "$lines" >&2
    exit 1
}
echo "$lines" | while read -r verdict case hash _; do
    [ "$verdict" = pass ] || continue
    mv "$folder/$case.png" "$folder/nvn_${case#??_}.png"
    echo "$hash  $folder/nvn_${case#??_}.png"
done
