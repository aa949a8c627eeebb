# Usage: awk -f layers.awk ARCHITECTURE.md SOURCE...
# Reads the table of layers, and prints each way in which it, or an include of a source, breaks the rules above it.

function complain(place, text) {
    print place ": " text
    failed = 1
}

# A path as a row's folder: "src/base/util.h" is in "src/base".
function folder_of(path,    parts) {
    split(path, parts, "/")
    return parts[1] "/" parts[2]
}

# Whatever includes any part of a front end belongs to it, so that no other can reach it by way of a third folder.
function join_front_end(folder, other) {
    if (!(other in front_end)) return
    if (folder in front_end && front_end[folder] != front_end[other])
        complain(FILENAME ":" FNR, folder " belongs to " front_end[folder] ", and a front end includes no other")
    else
        front_end[folder] = front_end[other]
}

function read_row(    cells, words, count, folder, i, name) {
    split($0, cells, "|")
    split(cells[2], words, "`")
    folder = words[2]
    if (cells[3] ~ /^ front end/) front_end[folder] = folder
    count = split(cells[4], words, "`")
    for (i = 2; i <= count; i += 2) {
        name = words[i] == "goldrast" ? "include/goldrast" : "src/" words[i]
        if (name !~ /\.h$/ && !(name in listed)) complain(FILENAME ":" FNR, name " is not above " folder)
        allowed[folder, name] = 1
        join_front_end(folder, folder_of(name))
        if (name ~ /\.h$/ && !(folder_of(name) in listed)) upwards[folder_of(name)] = FILENAME ":" FNR
    }
    if (folder in front_end && folder in upwards) complain(upwards[folder], "it names a header of the front end " folder)
    listed[folder] = 1
}

# The file that an include names, by the compiler's order of search; "" for one of the system's.
function resolve(name, quoted,    beside) {
    beside = FILENAME
    sub(/[^\/]*$/, "", beside)
    if (quoted && (beside name) in sources) return beside name
    if (("include/" name) in sources) return "include/" name
    return ("src/" name) in sources ? "src/" name : ""
}

function check_include(    place, name, quoted, header, folder, other) {
    place = FILENAME ":" FNR
    if (!match($0, /["<][^">]+[">]/)) return complain(place, "name the header itself, so that its layer can be checked")
    name = substr($0, RSTART + 1, RLENGTH - 2)
    quoted = substr($0, RSTART, 1) == "\""
    header = resolve(name, quoted)
    if (header == "" && (quoted || name ~ /\.\//)) complain(place, name " is not a header's path from src or include")
    folder = folder_of(FILENAME)
    other = folder_of(header)
    if (header == "" || other == folder) return
    if (!((folder, other) in allowed || (folder, header) in allowed))
        complain(place, folder " may not include " header "; see the layers in " ARGV[1])
}

BEGIN { for (i = 2; i < ARGC; i++) sources[ARGV[i]] = 1 }

FILENAME == ARGV[1] {
    if (/^## /) in_layers = $0 == "## Layers"
    if (in_layers && /^\| `/) read_row()
    next
}

FNR == 1 && !(folder_of(FILENAME) in listed) { complain(FILENAME, folder_of(FILENAME) " has no row in " ARGV[1]) }

/^[ \t]*#[ \t]*(include|import)/ { check_include() }

END { exit failed }
