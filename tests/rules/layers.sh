#!/bin/sh
# Checks the includes of the tree against the table of layers, and then that the check sees faults planted in a copy.
# shellcheck disable=SC2016 # the backquotes are Markdown's
set -eu

checker=$PWD/tests/rules/layers.awk
table=docs/architecture.md

check() {
    find include src -type f \( -name '*.[chm]' -o -name '*.inc' \) | sort | xargs awk -f "$checker" $table
}

check >&2

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp $table "$copy/table"
cd "$copy"
mkdir -p docs include/goldrast src/base src/cli src/core src/d3d9 src/sh src/raster src/fixedpoint src/new
touch include/goldrast/base.h src/base/util.h src/core/context.h src/d3d9/device.h

# refuses FILE LINE MESSAGE [EDIT]: with that line in that file, and the table edited by sed, the check says so.
refuses() {
    echo "$2" >"$1"
    sed "${4:-}" table >$table
    if check >said || ! grep -q "$3" said; then
        echo "layers.sh: the check missed the fault \"$3\" in $1: $2" >&2
        exit 1
    fi
    rm "$1"
}

refuses src/cli/fault.c '#include "base/util.h"' 'src/cli may not include src/base/util.h'
refuses src/sh/fault.c '#  include <d3d9/device.h>' 'src/sh may not include src/d3d9/device.h'
refuses src/raster/fault.c '#include "core/context.h"' 'src/raster may not include src/core/context.h'
refuses src/fixedpoint/fault.c '#include <goldrast/base.h>' 'src/fixedpoint may not include'
refuses include/goldrast/fault.h '#include "base/util.h"' 'include/goldrast may not include'
refuses src/cli/fault.c '#include "../base/util.h"' "is not a header's path"
refuses src/cli/fault.c '#include HEADER' 'name the header itself'
refuses src/new/fault.c '' 'src/new has no row'
refuses src/sh/fault.c '' 'a front end includes no other' '/^| .src.sh. /s/|$/, `guest` |/'
refuses src/sh/fault.c '' 'a header of the front end' '/^| .src.core. /s/|$/, `sh\/engine.h` |/'
refuses src/sh/fault.c '' 'src/core is not above src/base' '/^| .src.base. /s/|$/, `core` |/'
