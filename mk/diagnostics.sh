#!/bin/sh
# Usage: diagnostics.sh BUILD PROGRAM...
# Checks Direct3D programs against their goldens with every diagnostic on, and that each diagnostic gave its output.
# The first program is the gallery.
set -eu

build=$1 gallery=$2
shift
work=$build/diagnostics goldrast=$build/goldrast
rm -rf "$work"
mkdir -p "$work/pictures"

expect() {
    what=$1
    shift
    "$@" || { echo "diagnostics: $what; see $work" >&2 && exit 1; }
}

# has PATTERN ARGUMENT...: in what `goldrast info` prints.
has() {
    pattern=$1
    shift
    "$goldrast" info "$@" >"$work/info.txt" && grep -q -e "$pattern" "$work/info.txt"
}

export GOLDRAST_D3D9_TRACE=all GOLDRAST_D3D9_TRACE_FILE="$work/trace.txt" GOLDRAST_D3D9_TRACE_FRAMES=0-/1
export GOLDRAST_FRAMES="$work/frames" GOLDRAST_FRAMES_EVERY=2 GOLDRAST_FRAME_LIMIT=1000

GOLDRAST_CAPTURE=$work/whole.grc "$gallery" "$work/pictures" stencil_mirror >/dev/null
expect "no shader has a hash" has 'stage=fragment hash=' "$work/whole.grc" --resources
hash=$(sed -n 's/.*stage=fragment hash=//p' "$work/info.txt" | tail -n 1)
"$goldrast" run --capture "$work/shader.grc" --capture-shader "$hash" --frame-limit 1 -- \
    "$gallery" "$work/pictures" stencil_mirror stencil_mirror >"$work/printed.txt"
expect "the frame limit did not end the program" [ "$(wc -l <"$work/printed.txt")" -le 1 ]
expect "the frame limit left the capture unfinished" has 'frame_count=1 unfinished=false' "$work/shader.grc"
expect "the shader's hash left no draw out" has 'draws=[1-9].*draws_left_out=' "$work/shader.grc"
expect "no vertices were listed" has 'clip=' "$work/shader.grc" --vertices
expect "a draw has another shader" [ -z "$(grep ' fragment: ' "$work/info.txt" | grep -v "$hash")" ]

# No golden has a refusal. A pretransformed draw cannot use the fixed-point transform, which counts as one.
GOLDRAST_D3D9_TRANSFORM=fixed "$gallery" "$work/pictures" >/dev/null 2>&1 || true
expect "no refusal was traced" grep -q ' refused ' "$work/trace.txt"

rm -rf "$work/frames" "$work/trace.txt"
export GOLDRAST_CAPTURE="$work/cut.grc" GOLDRAST_CAPTURE_FRAMES=0-9 GOLDRAST_CAPTURE_DRAWS=1-20 GOLDRAST_CAPTURE_BYTES=16K
GOLDENS_OUTPUT=$work/pictures sh mk/goldens.sh check "$build" "$@"
expect "the trace lacks a shader's hash" grep -q "$hash" "$work/trace.txt"
for text in '  group 0: ' 'block #' 'new state on sampler' ' us$'; do
    expect "the trace has no \"$text\"" grep -q "$text" "$work/trace.txt"
done
expect "no frame was written" [ -s "$work/frames/frame-000000.png" ]
expect "a capture passed its budget" [ -z "$(find "$work" -name 'cut*.grc' -size +16384c)" ]
for capture in "$work"/cut*.grc; do "$goldrast" info "$capture"; done >"$work/cut.txt"
expect "no capture was cut" grep -q cut_by_byte_budget=true "$work/cut.txt"
expect "the range left no draw out" grep -q draws_left_out= "$work/cut.txt"
echo "diagnostics: the goldens are unchanged, and each diagnostic gave output"
