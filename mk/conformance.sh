#!/bin/sh
# Usage: conformance.sh RUNNER OUT.tsv [OPTION]...
# Runs Wine's tests, and judges the runner's verdicts against the list of known failures.
# Exit status: 0 as expected, 1 a failure that is not listed, 2 error.
set -eu

runner=$1 tsv=$2
shift 2
known=${KNOWN_FAILURES:-tests/conformance/known-failures.txt}
log=${tsv%.tsv}.log

{ "$runner" --tsv "$tsv" -v "$@" && echo finished; } | tee "$log" | grep -v '^ \|^finished$' || true
grep -qx finished "$log" || { echo "$runner did not finish; see $log" >&2; exit 2; }

# A crash or a time-out is never excused. A listed function that passes is only pointed out, since some depend on timing.
awk -v known="$known" -v log_name="$log" '
    function fail(text) { print text; status = 1 }
    FILENAME == known {
        if (/^#/ || !NF) next
        if (NF < 3) fail(known ": " $0 ": give the cause after the name")
        listed[$1 " " $2] = 1
        next
    }
    /^[a-z]/ && $4 == "checks" {
        name = $1 " " $2
        ran++
        if (/ (clean|apart, passed) *$/) {
            if (name in listed) print name " passed, though " known " lists it"
        } else if ($9 == "crash" || $9 == "timeout") fail(name ": " $9)
        else if (name in listed) excused++
        else fail(name " FAILED and is not in " known "; its messages are in " log_name)
    }
    END {
        if (!ran) fail("no test function ran")
        if (!status) print ran - excused " of " ran " functions passed, and the others are known failures"
        exit status
    }
' "$known" "$log"
