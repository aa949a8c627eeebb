#!/bin/sh
# Usage: check.sh BUILD
# Every sample must pass, and print the same line in both packagings, on each instruction set and at several thread
# counts. Then the runner must tell wrong answers and broken files from right ones.
set -eu

build=$1 samples=tests/maxwell/samples
work=$build/maxwell-check
rm -rf "$work"
mkdir -p "$work"

fail() {
    echo "maxwell-cases: $*" >&2
    exit 1
}

run() { "$build/maxwell-cases" "$@" --out "$work/out"; }

# agree ISA THREADS [OPTION]
agree() {
    GOLDRAST_ISA=$1 GOLDRAST_THREADS=$2 "$build/maxwell-cases" $samples --out "$work/out" ${3:+"$3"} |
        diff "$work/first" - || fail "the results differ with: $*"
}

run $samples >"$work/first" || fail "$(grep -v '^pass' "$work/first")"
grep -q ' 0 not compared$' "$work/first" || fail "a sample has no answer"

isas=$("$build/goldrast" cpu | sed -n 's/^available: //p')
[ "${GOLDEN_ISAS:-all}" = all ] || isas=${isas##* }
for isa in $isas; do agree "$isa" 3 --nvn; done
for threads in ${GOLDEN_THREADS:-1 2 16}; do agree "${isas##* }" "$threads"; done
echo "maxwell-cases: $(tail -n 1 "$work/first"); the same in both packagings and on: $isas"

cp -R tests/maxwell/runner/indexed "$work"
cp -R $samples/inputs "$work/indexed"
for option in '' --nvn; do
    run "$work/indexed" ${option:+"$option"} >"$work/lines" || fail "$option $(cat "$work/lines")"
done

more=$work/more
cp -R tests/maxwell/more-samples "$more"
cp -R $samples/inputs "$more"
run "$more" >"$work/second" || fail "$(grep -v '^pass' "$work/second")"
grep -q ' 0 not compared$' "$work/second" || fail "one of more-samples has no answer"
run "$more" --nvn | diff "$work/second" - || fail "more-samples differ in NVN's packaging"
echo "maxwell-cases: more-samples: $(tail -n 1 "$work/second")"

bad=$work/bad
cp -R $samples "$bad"
cp $samples/cases/02_*.png "$bad/cases/01_solid.expected.png"
rm "$bad"/cases/02_*.png
head -c 300 $samples/cases/03_transform.frag.dksh >"$bad/cases/03_transform.frag.dksh"
cp $samples/cases/36_*.bin "$bad/cases/35_compute_ids.expected.bin"
if run "$bad" --only '0[1-4]' --only 35 >"$work/verdicts"; then fail "wrong answers gave status 0"; fi
verdicts=$(cut -d ' ' -f 1 "$work/verdicts" | xargs)
[ "$verdicts" = 'FAIL ran ERROR pass FAIL 1' ] || fail "spoiled cases gave: $verdicts"
