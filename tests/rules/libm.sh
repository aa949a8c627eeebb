#!/bin/sh
# Usage: [CC=...] [NM=...] libm.sh OBJECT...
# Fails if an object calls a function that <math.h> or <complex.h> declares, unless it is allowed here. It then checks
# that it sees calls planted in an object of its own.
set -eu

# Each has one right result, in every type.
exact='sqrt|fabs|copysign|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmod|modf|ldexp|scalbn|frexp|ilogb|nextafter'
exact="$exact|isnan|isinf|finite|signbit|fpclassify"
# These may give either of two zeros, so they are only for the folders that compute no pixel of the reference.
loose='fmin|fmax' loose_folders='/src/(cli|gpu|range|verify)/'

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '#include <math.h>\n#include <complex.h>\n' >"$work/headers.c"
${CC:-cc} -D_GNU_SOURCE -E "$work/headers.c" | grep -oE '[A-Za-z_][A-Za-z0-9_]* *\(' | tr -d ' (' >"$work/declared"

check() {
    ${NM:-nm} -A -u "$@" >"$work/undefined" || exit 2
    awk -v exact="^($exact)[fl]?\$" -v loose="^($loose)[fl]?\$" -v loose_folders="$loose_folders" '
        # Without what an object format, a DLL, a vector form or a finite-only form adds to the name.
        function plain(name) {
            sub(/^(__imp_|_ZGV[A-Za-z0-9]*_)?_*/, "", name)
            sub(/_finite$/, "", name)
            return name
        }
        FILENAME == ARGV[1] { declared[plain($0)] = 1; next }
        { name = plain($NF) }
        !(name in declared) || name ~ exact || (name ~ loose && $1 ~ loose_folders) { next }
        { print $1 " calls " name ", whose result may differ between systems"; failed = 1 }
        END { exit failed }' "$work/declared" "$work/undefined"
}

check "$@" >&2

printf '#include <math.h>\ndouble planted(float x) { return powf(x, x) + sin(x) + fmax(x, 0); }\n' >"$work/planted.c"
${CC:-cc} -fno-builtin -c "$work/planted.c" -o "$work/planted.o"
if check "$work/planted.o" >"$work/said" || [ "$(grep -cE 'calls (powf|sin|fmax),' "$work/said")" != 3 ]; then
    echo "libm.sh: the check missed a planted call of powf, sin or fmax" >&2
    exit 1
fi
