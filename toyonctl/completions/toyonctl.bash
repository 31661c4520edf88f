# Completion for bash.  toyonctl knows its own commands, so this only asks it.

_toyonctl() {
	local line

	COMPREPLY=()
	while IFS= read -r line; do
		if [[ $line == :files ]]; then
			compopt -o default
		else
			COMPREPLY+=("${line%%$'\t'*}")
		fi
	done < <("${1/#\~\//$HOME/}" complete -- \
	    "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
}

complete -F _toyonctl toyonctl toyon
