#compdef toyonctl toyon
# Completion for zsh.  toyonctl knows its own commands, so this only asks it.

local -a lines

lines=(${(f)"$(${(Q)~words[1]} complete -- \
    "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})

if (( ${lines[(Ie):files]} )); then
	_files
else
	lines=("${(@)lines/$'\t'/:}")
	_describe toyonctl lines
fi
