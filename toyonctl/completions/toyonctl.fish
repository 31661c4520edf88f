# Completion for fish.  toyonctl knows its own commands, so this only asks it.

function __toyonctl_complete
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])

    for line in ($program complete -- $words[2..] "$begun" 2>/dev/null)
        if test "$line" = :files
            __fish_complete_path "$begun"
        else
            printf '%s\n' $line
        end
    end
end

for name in toyonctl toyon
    complete -c $name -e
    complete -c $name -f -a '(__toyonctl_complete)'
end
