# Usage: awk -f mk/links.awk FILE.md...   (from the top of the tree)
# Checks that each relative link names a file that exists and a heading that it has, and that each path in backticks
# below one of the source folders exists. Code blocks are skipped, and so are paths with a pattern or a capital letter.

function exists(path) {
    if (!(path in found)) found[path] = path !~ /'/ && system("test -e '" path "'") == 0
    return found[path]
}

# A heading's anchor is as on GitHub: lower case, without punctuation, and with a number if it is repeated.
function read_anchors(path,    line, in_block, anchor, repeats) {
    has_anchors[path] = 1
    while ((getline line < path) > 0) {
        if (line ~ /^ *```/) in_block = !in_block
        if (in_block || !sub(/^#+ +/, "", line)) continue
        anchor = tolower(line)
        gsub(/[^a-z0-9 _-]/, "", anchor)
        gsub(/ /, "-", anchor)
        anchors[path, repeats[anchor] ? anchor "-" repeats[anchor] : anchor] = 1
        repeats[anchor]++
    }
    close(path)
}

function complain(what) {
    print FILENAME ":" FNR ": " what
    failed = 1
}

function check_link(link,    parts, path) {
    if (link ~ /^[a-z]+:/) return
    split(link, parts, "#")
    path = FILENAME
    if (parts[1] != "") {
        sub(/[^\/]*$/, "", path)
        path = path parts[1]
    }
    if (!exists(path)) return complain("the link " link " names no file")
    if (parts[2] == "" || path !~ /\.md$/) return
    if (!(path in has_anchors)) read_anchors(path)
    if (!((path, parts[2]) in anchors)) complain("the link " link " names no heading")
}

function check_path(path) {
    if (path ~ /^(bench|docs|examples|fuzz|include|mk|ref_images|src|tests)\/[a-z0-9_.\/-]+$/ && !exists(path))
        complain("there is no " path)
}

FNR == 1 { fenced = 0 }
/^ *```/ { fenced = !fenced }
fenced { next }

{
    count = split($0, pieces, "`")
    prose = ""
    for (i = 1; i <= count; i++) {
        if (i % 2) prose = prose pieces[i]
        else check_path(pieces[i])
    }
    while (match(prose, /\]\([^) ]+\)/)) {
        link = substr(prose, RSTART + 2, RLENGTH - 3)
        prose = substr(prose, RSTART + RLENGTH)
        check_link(link)
    }
}

END { exit failed }
