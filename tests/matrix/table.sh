#!/bin/sh
# Usage: table.sh FILE...
# Prints the lines that run.sh wrote to the files as one table, and judges them.
# Exit status: 0 every row that ran matches, 1 one does not, 2 none ran.
set -eu

echo '| Build | Path | Goldens | Scenes | Polygon scenes | Hashes |'
echo '|---|---|---|---|---|---|'
awk '
    { print }
    /\| all [0-9]+ match \|$/ { matching++; next }
    /\| NOT RUN/ { not_run++; next }
    { failed++ }
    END {
        printf "\nRows: %d match, %d do not, %d NOT RUN.\n", matching, failed, not_run
        exit failed ? 1 : matching ? 0 : 2
    }' "$@"
