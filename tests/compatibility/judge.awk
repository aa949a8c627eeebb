# Usage: awk -f judge.awk PINNED CURRENT. A line's first two words name it.
# Exit status: 0 the same, 1 only changes that keep old programs working, 2 a change that does not.

function broken(text) { print "BREAKS CALLERS: " text; status = 2 }
function allowed(text) { print "not pinned yet: " text; if (!status) status = 1 }

# Old programs leave padding as it was, so only reserved words are known to be zero.
function is_misplaced(    owner) {
    owner = $2
    sub(/\..*/, "", owner)
    if (!(("struct " owner) in pinned)) return 0
    return !(("reserved " owner) in pinned) || $3 + 0 < number["reserved " owner]
}

/^#/ || (skip_layouts && $1 ~ /^(struct|member|reserved)$/) { next }
{ key = $1 " " $2 }
FILENAME == ARGV[1] { pinned[key] = $0; number[key] = $3 + 0; next }
{ current[key] = 1 }
!(key in pinned) {
    if ($1 == "member" && is_misplaced()) broken($0 " is not in reserved words")
    else allowed($0)
    next
}
$0 == pinned[key] { next }
$1 ~ /^(limit|reserved)$/ && $3 + 0 > number[key] { allowed($0); next }
{ broken(pinned[key] " became " $0) }

END {
    for (key in pinned)
        if (!(key in current)) broken(pinned[key] " is gone")
    for (key in current) {
        name = substr(key, index(key, " ") + 1)
        if (key ~ /^function / && !(("symbol " name) in current)) broken(name " is declared, but not exported")
        if (key ~ /^(symbol|dll) gr_/ && !(("function " name) in current)) broken(name " is exported, but not declared")
    }
    exit status
}
