#!/bin/sh
# Usage: run.sh BUILD NAME [PATH]
# Runs the rows of tests/matrix/rows.txt for the build NAME, or only that of one PATH, with
# BUILD/matrix/NAME/matrix-hashes. Prints a line of a Markdown table for each, which table.sh judges.
# MATRIX_FULL=1 runs every golden and every listed scene in every row, whatever rows.txt says.
set -eu

build=$1 name=$2 only=${3:-}
matrix=$build/matrix
folder=$matrix/$name
thread_counts='1 3 16'

die() {
    echo "$*" >&2
    exit 2
}

unset GOLDRAST_SINK GOLDRAST_CAPTURE GOLDRAST_FRAMES GOLDRAST_FRAME_LIMIT
program=$folder/matrix-hashes emulator=''
case $name in
aarch64*) emulator=qemu-aarch64 ;;
riscv64) emulator=qemu-riscv64 ;;
win64)
    program=$program.exe emulator=${WINE:-wine}
    WINEPREFIX=$(realpath "$folder")/wine-prefix
    export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='d3d9=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    unset DISPLAY
    trap 'wineserver --kill || true' EXIT
    ;;
esac
[ -z "$emulator" ] || command -v "$emulator" >/dev/null || die "$emulator is missing: run 'make deps-all'"

# Leaves "HASH NAME" of each line that has a hash, without folder or extension.
hashes() { tr -d '\r' | sed -n -E 's/^([0-9a-f]{16,32})  (.*\/)?([^./]*)(\.png|\.grc)?$/\1 \3/p'; }
imgui_version() { sed -n 's/^# input of imgui_demo: \([^,]*\),.*/\1/p' "$1"; }

# Another version of Dear ImGui draws another picture, which every build must still agree on.
known=$(cat ref_images/hashes.txt tests/matrix/hashes.txt | hashes)
if [ "$(imgui_version "$matrix/imgui_demo.txt")" != "$(imgui_version ref_images/hashes.txt)" ]; then
    echo "imgui_demo: NOT COMPARED with its golden, which is of another version, but with this machine's picture." >&2
    known=$(echo "$known" | grep -v ' imgui_demo$' && hashes <"$matrix/imgui_demo.txt")
fi

# The goldens of this row for the thread count whose number, from 0, is $1.
choose_goldens() {
    hashes <ref_images/hashes.txt | awk -v mode="$goldens" -v turn="$1" '
        (mode == "small" || mode == "replayed") && $2 ~ /_scene$/ { next }
        mode == "replayed" && NR % 4 { next }
        mode == "each" || taken++ % 3 == turn { print $2 }'
}

# What the program is given for each name that it reads.
as_arguments() {
    while read -r golden; do
        if [ "$golden" = imgui_demo ]; then
            echo "$matrix/$golden.grc"
        elif [ "$goldens" = replayed ]; then
            echo "$build/captures/$golden.grc"
        else
            echo "$golden"
        fi
    done
}

numbered() { seq 0 $(($2 - 1)) | sed "s/^/$1-/"; }

# Names each picture on the standard input whose hash is not in $output, or not the known one.
differing() {
    { echo "$known" | sed 's/^/known /' && hashes <"$output" | sed 's/^/got /' && sed 's/^/wanted - /'; } | awk '
        $1 != "wanted" { hash[$1, $3] = $2 ""; next }
        hash["got", $3] == "" || hash["got", $3] != hash["known", $3] { print $3 }'
}

# Sets $result.
run_row() {
    isa=${path%-plain} codegen=1 turn=0 compared=0 wrong=0
    [ "$isa" = "$path" ] || codegen=0
    for threads in $thread_counts; do
        output=$folder/$path-$threads.txt chosen=$(choose_goldens $turn) status=0
        turn=$((turn + 1))
        # shellcheck disable=SC2046 # one word for each golden
        GOLDRAST_ISA=$isa GOLDRAST_THREADS=$threads GOLDRAST_CODEGEN=$codegen ${emulator:+"$emulator"} "$program" \
            "$scenes" "$polygons" $(echo "$chosen" | as_arguments) >"$output" 2>"$output.errors" </dev/null || status=$?
        if [ $status = 3 ] && grep -q "has no instruction set $isa" "$output.errors"; then
            result="NOT RUN: no $isa here"
            return
        elif [ $status != 0 ] || ! tr -d '\r' <"$output" | grep -qx "# path: $isa $threads"; then
            cat "$output.errors" >&2
            result="FAILED with status $status at $threads threads"
            return
        fi
        wanted=$(echo "$chosen" && numbered scene "$scenes" && numbered polygons "$polygons")
        found=$(echo "$wanted" | differing | xargs)
        [ -z "$found" ] || echo "$output DIFFERS in: $found" >&2
        compared=$((compared + $(echo "$wanted" | wc -l))) wrong=$((wrong + $(echo "$found" | wc -w)))
    done
    result="all $compared match"
    [ $wrong = 0 ] || result="$wrong of $compared DIFFER"
}

rows=$(awk -v name="$name" -v only="$only" '$1 == name && (only == "" || $2 == only)' tests/matrix/rows.txt)
[ -n "$rows" ] || die "tests/matrix/rows.txt has no row for $name $only"
echo "$rows" | while read -r _ path goldens scenes polygons; do
    if [ "${MATRIX_FULL:-0}" = 1 ] && [ "$goldens" != replayed ]; then
        goldens=each scenes=$(echo "$known" | grep -c ' scene-') polygons=$(echo "$known" | grep -c ' polygons-')
    fi
    run_row
    echo "| $name | $path | $goldens | $scenes | $polygons | $result |"
done
