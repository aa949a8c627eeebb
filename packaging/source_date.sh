#!/bin/sh
# Prints the time, in seconds, that archives give their files: SOURCE_DATE_EPOCH, or that of the last commit. In an
# unpacked tarball it is that of the Makefile, which the tarball set.
set -eu

if [ -n "${SOURCE_DATE_EPOCH:-}" ]; then
    echo "$SOURCE_DATE_EPOCH"
elif [ -e .git ] && git rev-parse HEAD >/dev/null 2>&1; then
    git log -1 --no-show-signature --format=%ct
else
    date -r Makefile +%s
fi
