#!/bin/sh
# Usage: verify.sh BUILD
# The samples' answers are a real GPU's pictures, so none may have a pixel outside the ranges of its capture.
set -eu

build=$1
work=$build/maxwell-verify
rm -rf "$work"
mkdir -p "$work/captures" "$work/gpu" "$work/cases"

for folder in samples more-samples; do
    cp -R tests/maxwell/samples/inputs "tests/maxwell/$folder/cases.tsv" "tests/maxwell/$folder/cases" "$work/cases"
    for picture in tests/maxwell/"$folder"/cases/*.expected.png; do
        name=$(basename "$picture" .expected.png)
        cp "$picture" "$work/gpu/$name.png"
        GOLDRAST_CAPTURE=$work/captures/$name.grc "$build/maxwell-cases" "$work/cases" --out "$work/out" \
            --only "$name" >/dev/null
    done
done

if ! "$build/goldrast" verify "$work/captures" --image "$work/gpu" >"$work/lines"; then
    cat "$work/lines" >&2
    exit 1
fi
echo "maxwell-verify: $(tail -n 1 "$work/lines")"
