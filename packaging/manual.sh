#!/bin/sh
# Usage: manual.sh GOLDRAST
# Prints the man page, made from the command's help and docs/environment.md, so that it cannot differ from them.
set -eu

goldrast=$1

escape() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/~/\\(ti/g' -e 's/^\./\\\&./'; }

# Help has usage lines, paragraphs, options with indented continuations, and indented examples.
format_help() {
    escape | awk '
        function enter(kind) {
            if (kind == block) return
            if (block == "literal") print ".fi\n.RE"
            if (kind == "literal") print (block == "prose" ? "" : ".PP\n") ".RS 4\n.nf"
            if (kind == "prose") print ".PP"
            block = kind
        }
        !NF { enter(""); next }
        sub(/^Usage: /, "") { if (!block) print ".RS 4\n.nf"; block = "literal"; print "\\fB" $0 "\\fR"; next }
        /^       goldrast / { sub(/^ +/, ""); print "\\fB" $0 "\\fR"; next }
        match($0, /^  (\\-[a-z], )?\\-\\-[^ ]+( [^ ]+)?/) {
            tag = substr($0, 3, RLENGTH - 2)
            $0 = substr($0, RLENGTH + 1)
            enter("option")
            print ".TP\n\\fB" tag "\\fR"
        }
        /^ / { if (block != "option") enter("literal"); sub(/^ +/, ""); print; next }
        { enter("prose"); print }
        END { enter("") }'
}

overview=$("$goldrast" --help)
version=$("$goldrast" --version)
cat <<END
.TH GOLDRAST 1 "" "${version%%,*}" "User Commands"
.SH NAME
goldrast \\- a software rasterizer that gives the same bytes on every machine
.SH SYNOPSIS
.B goldrast
.I COMMAND
.RI [ ARGUMENT ]...
.br
.B goldrast \\-\\-help | \\-\\-version
.SH DESCRIPTION
goldrast records what a program draws, replays it on the CPU, and compares the pictures with golden images.
Its output does not depend on the machine, the instruction set or the number of threads.
.SH COMMANDS
END
printf '%s\n' "$overview" | sed -n 's/^  \([a-z]\)/\1/p' | while read -r name summary; do
    help=$("$goldrast" "$name" --help)
    printf '.SS %s: %s\n' "$name" "$(printf '%s\n' "$summary" | escape)"
    printf '%s\n' "$help" | format_help
done

echo '.SH EXIT STATUS'
printf '%s\n' "$overview" | sed -n 's/^Exit status: //p'

echo '.SH ENVIRONMENT'
sed -e 's/\[\([^]]*\)\]([^)]*)/\1/g' -e 's/`//g' docs/environment.md | escape | awk -F ' *[|] *' '
    $3 ~ /^(library|goldrast |Direct3D 9|the Vulkan sink)/ { print ".TP\n\\fB" $2 "\\fR\n" $4 ($5 == "none" || !$5 ? "" : " (default: " $5 ")") }'
