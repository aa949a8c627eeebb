# Reads the public headers as the preprocessor gives them, and writes a C program that prints their part of
# interface.txt. It knows only the forms of declaration that those headers use.

function tidy(text) {
    gsub(/__attribute__ *\(\(visibility *\("default"\)\)\)/, "", text)
    gsub(/[ \t]+/, " ", text)
    gsub(/_Bool/, "bool", text)
    gsub(/^ | $/, "", text)
    gsub(/\( /, "(", text)
    return text
}

# Parameters may be renamed, so their names are left out.
function without_names(text,    done, end) {
    while (match(text, /([A-Za-z0-9_] |\*)[a-z_][a-z0-9_]*[[,)]/)) {
        end = RSTART + RLENGTH - 1
        done = done substr(text, 1, RSTART)
        text = substr(text, end)
    }
    return done text
}

function last_name(text) {
    sub(/\[.*/, "", text)
    sub(/.*[ *]/, "", text)
    return text
}

function add_member(name, type) { members[++member_count] = name; types[member_count] = type }

function read_members(text,    parts, count, i, name, base) {
    if (match(text, /\(\*[a-z_]+\)/)) return add_member(substr(text, RSTART + 2, RLENGTH - 3), without_names(text))
    count = split(text, parts, ", ")
    base = parts[1]
    sub(/\[.*/, "", base)
    sub(/ ?\**[A-Za-z0-9_]+$/, "", base)
    parts[1] = substr(parts[1], length(base) + 1)
    for (i = 1; i <= count; i++) {
        name = last_name(parts[i])
        sub(" ?" name, "", parts[i])
        gsub(/ /, "", parts[i])
        add_member(name, base parts[i])
    }
}

# The members from `first` on belong to an unnamed struct, which `declarator` makes a member itself.
function nest_members(first, declarator,    i) {
    sub(/\[.*/, "[0]", declarator)
    for (i = first; i <= member_count; i++) members[i] = declarator "." members[i]
}

function print_struct(name,    i) {
    printf "STRUCT(%s);\n", name
    for (i = 1; i <= member_count; i++)
        if (members[i] == "reserved" && name ~ /^gr_/) printf "RESERVED(%s);\n", name
        else printf "MEMBER(%s, %s, \"%s\");\n", name, members[i], types[i]
    member_count = 0
}

function may_rise(name) {
    if (name ~ /^GR_(MAX_TARGETS|MAX_LOCATIONS|MAX_CLIP_PLANES|REASON_COUNT|WIDTH_COUNT)$/) return 0
    return name ~ /^GR_MAX_|^GR_.*_COUNT$/
}

function print_enumerators(text,    parts, count, i) {
    count = split(text, parts, ", ?")
    for (i = 1; i <= count; i++) {
        sub(/ ?=.*/, "", parts[i])
        if (parts[i] != "") printf "VALUE(\"%s\", %s);\n", may_rise(parts[i]) ? "limit" : "value", parts[i]
    }
}

# NVN fixes the types of its own functions.
function print_declaration(text,    kind, name) {
    kind = sub(/^extern /, "", text) ? "function" : sub(/^typedef /, "", text) ? "type" : ""
    name = text
    sub(/\(.*/, "", name)
    name = last_name(name)
    if (kind != "" && name ~ /^gr_/) printf "puts(\"%s %s %s\");\n", kind, name, without_names(text)
}

/^#/ { if ($2 ~ /^[0-9]+$/) ours = $3 ~ /goldrast\/[a-z0-9_]*\.h/; next }
ours { gsub(/[{};]/, "\n&\n"); source = source " " $0 }

END {
    print "#include \"compatibility/describe.h\"\nint main(void) {"
    count = split(source, pieces, "\n")
    for (i = 1; i < count; i += 2) {
        text = tidy(pieces[i])
        mark = pieces[i + 1]
        if (mark == "{") {
            opened[++depth] = text ~ /^(typedef )?enum/ ? "enum" : text ~ /^(typedef )?(struct|union)/ ? "struct" : "code"
            first_member[depth] = member_count + 1
        } else if (mark == "}") {
            closed = opened[depth--]
            if (closed == "enum") print_enumerators(text)
            if (closed == "code") closed = ""
        } else {
            if (closed == "struct" && depth) nest_members(first_member[depth + 1], text)
            else if (closed == "struct") print_struct(text)
            else if (closed == "" && !depth) print_declaration(text)
            else if (closed == "" && opened[depth] == "struct") read_members(text)
            closed = ""
        }
    }
    print "}"
}
