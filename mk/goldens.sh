#!/bin/sh
# Usage: goldens.sh check|every-path|record|replay|bless|bless-only BUILD PROGRAM...
# Runs each program as `PROGRAM OUT.png`, or a gallery as `gallery FOLDER`. For each line "HASH  FOLDER/NAME.png"
# that it prints, compares the hash with ref_images/hashes.txt.
# A program that draws what a third party gives it also prints "# input of NAME: VERSION, CHECKSUM". Its golden holds
# only for the version in the list. If it saves that input as OUT.png.input, later runs find it in $GOLDEN_INPUT.
# For every-path, GOLDEN_THREADS and GOLDEN_SCALAR_THREADS list the thread counts, and GOLDEN_ISAS=widest leaves out
# the other instruction sets.
# record writes each picture as BUILD/captures/NAME.grc; replay and bless then run `goldrast check` or `goldrast bless`.
# bless removes the goldens that these programs do not draw, and bless-only leaves them.
# Exit status: 0 match, 1 mismatch, 2 error.
set -eu

mode=$1 build=$2
shift 2
goldens=${GOLDENS:-ref_images}
list=$goldens/hashes.txt
thread_counts=${GOLDEN_THREADS:-1 2 3 16}
captures=$build/captures
status=0 scene=''

die() {
    echo "$*" >&2
    exit 2
}

mismatch() {
    echo "$*" >&2
    status=1
}

is_gallery() { [ "${title%gallery}" != "$title" ]; }

# render FOLDER [VARIABLE=VALUE]...: runs $program. Sets $output to its lines as the list has them, and $names.
render() {
    folder=$1 target=$1/$title.png
    shift
    ! is_gallery || target=$folder
    mkdir -p "$folder"
    output=$(env GOLDEN_INPUT="$goldens/$title.png.input" "$@" "$program" "$target" ${scene:+"$scene"}) || die "$title: failed: $* $program $target"
    output=$(echo "$output" | sed -n -e '/^# input of /p' -e 's|^\([0-9a-f]\{32\}\)  .*/\(.*\)\.png$|\1  \2|p')
    names=$(echo "$output" | awk '$1 != "#" { print $2 }')
    [ -n "$names" ] || die "$title: $program printed no hash"
}

# Prints the list as if it had not been saved on Windows.
read_list() {
    LC_ALL=C sed -e "1s/^$(printf '\357\273\277')//" -e "s/$(printf '\r')\$//" "$list"
}

# Each prints what the lines in its argument say of $name.
hash_in() { echo "$1" | awk -v name="$name" '$1 != "#" && $2 == name { print $1 }'; }
input_in() { echo "$1" | sed -n "s/^# input of $name: //p"; }

# Says why the picture $name is not its golden.
explain() {
    png=$folder/$name.png input=$(input_in "$output") golden_input=$(input_in "$known")
    if [ -z "$(hash_in "$known")" ] || [ ! -f "$goldens/$name.png" ]; then
        mismatch "$name: has no golden. Look at $png, then run 'make demo-bless'."
    elif [ "$input" = "$golden_input" ]; then
        mismatch "$name: $png DIFFERS from $goldens/$name.png. If that is intended, run 'make demo-bless'."
    elif [ "${input%%,*}" = "${golden_input%%,*}" ]; then
        mismatch "$name: the same version gave OTHER INPUT for $png than for $goldens/$name.png."
    else
        echo "$name: NOT COMPARED with $goldens/$name.png, which was drawn from another version."
    fi
    [ "$input" = "$golden_input" ] || printf '  golden: %s\n  here:   %s\n' "$golden_input" "$input"
}

# Compares the last render with the goldens. A matching picture excuses only another version's input.
compare() {
    matches=0
    for name in $names; do
        input=$(input_in "$output") golden_input=$(input_in "$known")
        if [ "$(hash_in "$output")" = "$(hash_in "$known")" ] && [ -f "$goldens/$name.png" ] &&
            { [ "$input" = "$golden_input" ] || [ "${input%%,*}" != "${golden_input%%,*}" ]; }; then
            matches=$((matches + 1))
        else
            explain
        fi
    done
    if [ "$names" != "$title" ]; then
        echo "$title: $matches of $(echo "$names" | grep -c .) pictures match $goldens/"
    elif [ $matches = 1 ]; then
        echo "$title: matches $goldens/$title.png"
    fi
}

check() {
    render "${GOLDENS_OUTPUT:-$build/demo}"
    [ "$names" != "$title" ] || echo "$(name=$title hash_in "$output")  $target"
    compare
}

# The paths must agree with each other even where the golden does not apply.
every_path() {
    first='' agreed=yes paths=''
    for isa in $isas; do
        counts=$thread_counts
        [ "$isa" != scalar ] || counts=${GOLDEN_SCALAR_THREADS:-$thread_counts}
        paths="$paths${paths:+, }$isa ($counts)"
        for threads in $counts; do
            render "$build/goldens/$title-$isa-$threads" GOLDRAST_ISA="$isa" GOLDRAST_THREADS="$threads"
            if [ -z "$first" ]; then
                first=$folder first_output=$output
                compare
            elif [ "$output" = "$first_output" ]; then
                rm -r "$folder"
            else
                agreed=''
                differing=$(printf '%s\n' "$output" "$first_output" | sort | uniq -u | sed 's/.*  //' | sort -u | xargs)
                mismatch "$title: $folder DIFFERS from $first in: $differing"
            fi
        done
    done
    [ -z "$agreed" ] || echo "$title: the same with these instruction sets and threads: $paths"
}

# Records every picture of every program, each in a run of its own. Sets $recorded to the lines that they printed.
record() {
    rm -rf "$captures"
    mkdir -p "$captures"
    recorded=''
    for program; do
        title=${program##*/} pictures=${program##*/}
        ! is_gallery || pictures=$("$program" --list)
        for picture in $pictures; do
            ! is_gallery || scene=$picture
            render "$build/captures-live" GOLDRAST_CAPTURE="$captures/$picture.grc"
            recorded=$(printf '%s\n' "$recorded" "$output") scene=''
        done
    done
}

# The names among the recorded pictures that a third party gave the input for.
names_with_input() { echo "$recorded" | sed -n 's/^# input of \([^:]*\): .*/\1/p'; }

# A picture of another version's input has no golden here, so its replay is checked against the live run.
replay() {
    record "$@"
    for name in $(names_with_input); do
        input=$(input_in "$recorded") golden_input=$(input_in "$known")
        [ "${input%%,*}" != "${golden_input%%,*}" ] || continue
        echo "$name: NOT COMPARED with $goldens/$name.png, which was drawn from another version."
        apart=$captures/.$name
        mkdir "$apart"
        mv "$captures/$name.grc" "$build/captures-live/$name.png" "$apart"
        printf '%s\n' "$header" "$(hash_in "$recorded")  $name" >"$apart/hashes.txt"
        "$build/goldrast" check "$apart" || status=$?
    done
    "$build/goldrast" check "$captures" --goldens "$goldens" --report "$build/report" || status=$?
}

bless() {
    record "$@"
    prune=--prune
    [ "$mode" = bless ] || prune=''
    "$build/goldrast" bless "$captures" --goldens "$goldens" ${prune:+"$prune"}
    for name in $(names_with_input); do
        saved=$build/captures-live/$name.png.input
        [ ! -f "$saved" ] || cmp -s "$saved" "$goldens/$name.png.input" || cp "$saved" "$goldens"
        read_list | awk -v name="$name" -v input="$(input_in "$recorded")" '
            index($0, "# input of " name ": ") == 1 { next }
            $1 != "#" && $2 == name { print "# input of " name ": " input }
            { print }' >"$list.new"
        mv "$list.new" "$list"
    done
}

export GOLDRAST_COMMAND="$build/goldrast"
cpu=$("$build/goldrast" cpu) || exit 2
header="# goldrast goldens 1, rules $(echo "$cpu" | sed -n 's/^rules: //p')"
isas=$(echo "$cpu" | sed -n 's/^available: //p')
case ${GOLDEN_ISAS:-all} in
all) ;;
widest) isas=${isas##* } ;;
*) die "GOLDEN_ISAS is \"$GOLDEN_ISAS\"; use all or widest" ;;
esac
known=$([ ! -f "$list" ] || read_list)

if [ "$mode" = record ]; then
    record "$@"
    exit
fi
if [ "${mode%-only}" = bless ]; then
    bless "$@"
    exit
fi
[ -f "$list" ] || die "$list is missing. 'make demo-bless' writes it."
found=$(echo "$known" | sed -n 1p)
[ "$found" = "$header" ] || die "$list starts \"$found\", but this build needs \"$header\"."
if [ "$mode" = replay ]; then
    replay "$@"
    exit $status
fi
for program; do
    title=${program##*/}
    case $mode in
    check) check ;;
    every-path) every_path ;;
    *) die "unknown mode \"$mode\"; use check, every-path, record, replay, bless or bless-only" ;;
    esac
done
exit $status
