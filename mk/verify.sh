#!/bin/sh
# Usage: verify.sh BUILD OPTION...
# Verifies BUILD/captures. No golden may be wrong, and the sink may refuse at most a tenth of each front end's.
set -eu

build=$1
shift
results=$build/verify.txt status=0
"$build/goldrast" verify "$build/captures" --skip-refused --report "$build/verify-report" "$@" >"$results" || status=$?
cat "$results"
[ $status = 0 ] || exit $status
awk '
    $1 == "passed" || $1 == "refused" {
        front = $2 ~ /^nvn_/ ? "NVN" : $2 ~ /^sh_/ ? "SH" : "Direct3D 9"
        all[front]++
        passed[front] += $1 == "passed"
    }
    END {
        for (front in all) {
            few = passed[front] * 10 < all[front] * 9
            printf "%s: %d of %d verified%s\n", front, passed[front], all[front], few ? ", which is UNDER 90%" : ""
            failed += few
        }
        exit failed > 0
    }' "$results"
