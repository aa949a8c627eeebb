#!/bin/sh
# Usage: verify.sh BUILD [PICTURES]
# Judges each benchmark scene as OpenGL draws it on EGL's first device, or takes the SCENE-device.png that
# `bench --record PICTURES --only device` made on another machine. SCENES names fewer.
# Exit status 1: a pixel is wrong.
set -eu

build=$1
work=$build/bench-verify
pictures=${2:-$work}
rm -rf "$work"
# shellcheck disable=SC2086 # one word for each scene
record() { "$build/bench" --record "$work" --only "$1" ${SCENES:-}; }
record goldrast >/dev/null
record llvmpipe >"$work/peer" || echo "going on without llvmpipe"
[ $# -gt 1 ] || record device >"$work/device"
for name in peer device; do
    [ ! -s "$work/$name" ] || sed -n "1s/^[a-z]*/$name/p" "$work/$name"
done

# The least of three runs, in microseconds. The last run's output is left in $work/output.
best_time() {
    for _ in 1 2 3; do
        start=$(date +%s%N)
        "$build/goldrast" "$@" >"$work/output" || [ $? = 1 ]
        echo $((($(date +%s%N) - start) / 1000))
    done | sort -n | head -n 1
}

# The first number with this name in the JSON on standard input.
field() { grep -o "\"$1\": *[0-9.]*" | sed -n '1s/.*: *//p'; }

# The share of pixels that are more than 2 levels apart.
far() {
    [ -f "$1" ] || { echo - && return; }
    "$build/goldrast" diff --json --tolerance 2 "$1" "$2" >"$work/diff" || [ $? = 1 ]
    awk -v far="$(field failed <"$work/diff")" -v all="$(field compared <"$work/diff")" \
        'BEGIN { printf "%.4f%%", 100 * far / all }'
}

row='%-10s %8s %8s %6s %10s %9s %11s %13s %13s\n'
# shellcheck disable=SC2059
printf "\n$row" scene exact allowed wrong "mean width" "p99 width" "time/render" "goldrast far" "llvmpipe far"
status=0
for capture in "$work"/*.grc; do
    scene=$(basename "$capture" .grc)
    case $scene in pbr | raymarch)
        echo "$scene is not judged: its renderer presents no frame"
        continue
        ;;
    esac
    picture=$pictures/$scene-device.png
    render=$(best_time render "$capture")
    verify=$(best_time verify "$capture" --image "$picture" --json)
    wrong=$(field wrong <"$work/output")
    [ -n "$wrong" ] || exit 2
    [ "$wrong" = 0 ] || status=1
    # shellcheck disable=SC2059
    printf "$row" "$scene" "$(field exact <"$work/output")" "$(field allowed <"$work/output")" "$wrong" \
        "$(field mean <"$work/output")" "$(field p99 <"$work/output")" \
        "$(awk -v a="$verify" -v b="$render" 'BEGIN { printf "%.1f", a / b }')" \
        "$(far "$work/$scene-goldrast.png" "$picture")" "$(far "$work/$scene-llvmpipe.png" "$picture")"
done
echo
echo "Widths are in levels. Far: more than 2 levels from the judged picture."
exit $status
