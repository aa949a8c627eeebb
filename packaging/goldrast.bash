# Completion of goldrast for bash. It reads the words from the command's own help.
# shellcheck shell=bash

_goldrast() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 command=${COMP_WORDS[1]} help words word
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z0-9]*\) .*/\1/p')"
    else
        # What follows -- is not ours. With no words of our own, bash completes file names.
        for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
            [[ $word != -- ]] || return 0
        done
        help=$("$program" "$command" --help 2>/dev/null) || return 0
        if [[ $previous == --* && $help == *" $previous DIR "* ]]; then
            compopt +o default -o dirnames 2>/dev/null
            return 0
        elif [[ $current == -* ]]; then
            words="--help $(sed -n 's/^  \(-[a-z], \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' <<<"$help")"
        elif ((COMP_CWORD == 2)); then
            words=$(sed -n 's/^[Usage: ]\{7\}goldrast [a-z]* \([a-z][a-z]*\).*/\1/p' <<<"$help")
        fi
    fi
    for word in ${words-}; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

complete -o default -F _goldrast goldrast
