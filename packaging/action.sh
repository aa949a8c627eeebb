#!/usr/bin/env bash
# The work of action.yml. Its inputs come in the environment as INPUT_NAME, and its outputs go to $GITHUB_OUTPUT.
# Exit status: that of `goldrast check`, or 2.
set -euo pipefail

die() {
    echo "goldrast action: $*" >&2
    exit 2
}

shard=${INPUT_SHARD:-1/1} goldrast=${INPUT_COMMAND:-}
[[ -n ${INPUT_DIRECTORY:-} ]] || die "the input 'directory' is required"
[[ $shard =~ ^[0-9]+/[0-9]+$ ]] || die "the input 'shard' must be I/N, such as 2/4"

# Replaying needs no front end's headers, so the core's packages are enough.
if [[ -z $goldrast ]]; then
    source=$(cd "$(dirname "$0")/.." && pwd)
    make -s -C "$source" -j"$(getconf _NPROCESSORS_ONLN)" BUILD=build deps-core build/goldrast ||
        die "goldrast did not build; off Debian and Ubuntu, install it first and give the input 'command'"
    goldrast=$source/build/goldrast
fi
command -v -- "$goldrast" >/dev/null || die "the input 'command' names no program"

report=$(mktemp -d "${RUNNER_TEMP:-/tmp}/goldrast-report.XXXXXX")
options=(--shard "$shard" --report "$report" --junit "$report/results.xml")
[[ -z ${INPUT_GOLDENS:-} ]] || options+=(--goldens "$INPUT_GOLDENS")
while IFS= read -r pattern; do
    [[ -z $pattern ]] || options+=(--filter "$pattern")
done <<<"${INPUT_FILTER:-}"

status=0
"$goldrast" check "${options[@]}" -- "$INPUT_DIRECTORY" || status=$?
{
    echo "status=$status"
    echo "shard=${shard/\//-of-}"
    [[ ! -f $report/index.html ]] || echo "report=$report"
} >>"$GITHUB_OUTPUT"
exit $status
