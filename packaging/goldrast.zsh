#compdef goldrast
# Completion of goldrast for zsh. It reads the words from the command's own help.

local program=${~${(Q)words[1]}} help
local -a choices

if (( CURRENT == 2 )); then
    choices=(${(f)"$($program --help 2>/dev/null | sed -n 's/^  \([a-z][a-z0-9]*\)  */\1:/p')"})
    _describe command choices
    return
fi

local -i dashes=${words[(i)--]}
if (( dashes < CURRENT )); then
    _files
    return
fi

help=$($program $words[2] --help 2>/dev/null)
if [[ $words[CURRENT-1] == --* && $help == *" $words[CURRENT-1] DIR "* ]]; then
    _files -/
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$(sed -n 's/^  \(-[a-z], \)\{0,1\}\(--[a-z0-9-]*\)\( [^ ][^ ]*\)\{0,1\}  */\2:/p' <<<$help)"})
    _describe option choices
else
    (( CURRENT > 3 )) || choices=(${(f)"$(sed -n 's/^[Usage: ]\{7\}goldrast [a-z]* \([a-z][a-z]*\).*/\1/p' <<<$help)"})
    if (( $#choices )); then _describe action choices; else _files; fi
fi
