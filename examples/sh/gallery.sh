#!/bin/sh
# Usage: gallery.sh FOLDER [NAME] | --list
# Draws the scenes beside this script, and a contact sheet, into FOLDER. Run it from the top of the repository, with
# GOLDRAST_COMMAND naming the command unless that is build/goldrast.
set -eu

names=sh_sheet
for scene in examples/sh/*.shscene; do
    scene=${scene##*/}
    names="$names ${scene%.*}"
done
if [ "$1" = --list ]; then
    echo "$names"
    exit
fi

for name in ${2:-$names}; do
    input=examples/sh/$name.shscene options=''
    [ "$name" != sh_sheet ] || input=tests/sh/samples/DCL.LIB options='--size=112x84 --columns=4'
    # shellcheck disable=SC2086
    "${GOLDRAST_COMMAND:-build/goldrast}" render "$input" $options -o "$1/$name.png"
done
