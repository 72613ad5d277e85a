The completions that the build makes, in the real shells.

=== bash and zsh complete a line at the Tab key
--- press.py
"""Types each line into an interactive shell, presses Tab, and prints what the line has become."""
import os, pty, re, shutil, sys
folder = os.path.dirname(shutil.which("csvsrc")) + "/completions"
shell, *lines = sys.argv[1:]
flags, setup = {
    "bash": (["--norc"], f". /usr/share/bash-completion/bash_completion; for f in {folder}/*.bash; do . $f; done"),
    "zsh": (["-f"], f"bindkey -e; fpath=({folder} $fpath); autoload compinit; compinit -u -D"),
}[shell]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, [shell, *flags], os.environ | {"TERM": "dumb", "HOME": os.getcwd(), "PS1": "ready> "})
def answer(keys):
    os.write(terminal, keys.encode())
    screen = ""
    while not (found := re.search(r"<<(.*)>>[\s\S]*ready> ", screen)):
        screen += os.read(terminal, 4096).decode(errors="replace")
    return found[1]
answer(setup + "; show() { printf '<%s%s>%s\\n' '<' \"$*\" '>'; }; show\n")
for line in lines:
    print(answer(line + "\t\x01show \n"))
--- lines
fsink --foo
fsink --no-h
fsink -t fi
fjoin --how an
fjoin --how=se
csvsrc --date-order d
csvsrc unus
csvsrc --rejects unus
csvsrc --skip-limit unus
fplot sc
fplot -t s
frun --sta
$ touch unusual.csv; xargs -d '\n' -a lines python3 press.py bash | tee bash.out
fsink --footer
fsink --no-header
fsink -t fixed
fjoin --how anti
fjoin --how=semi
csvsrc --date-order dmy
csvsrc unusual.csv
csvsrc --rejects unusual.csv
csvsrc --skip-limit unus
fplot scatter
fplot -t svg
frun --stats
$ xargs -d '\n' -a lines python3 press.py zsh | diff bash.out -

=== fish offers options with their help, choices, commands and files
--- offer.fish
set fish_complete_path (dirname (command -v csvsrc))/completions
for line in $argv; complete -C $line; end | string replace \t ': '
$ touch unusual.csv; HOME=$PWD fish --no-config offer.fish 'fsink --foot' 'fjoin --how an' 'fplot sc' 'fplot hist unus' 'csvsrc unus' 'fplot -o unus' 'csvsrc --skip-limit unus'
--footer: a last line; {count} is the number of records
anti: inner (default), left, right, full, semi or anti
scatter
unusual.csv
unusual.csv

=== every tool has scripts that its shells can read, with all its options
--- check
folder=$(dirname "$(command -v csvsrc)")
for path in "$folder"/*; do
    [ -f "$path" ] && [ -x "$path" ] || continue
    tool=${path##*/}
    cd "$folder/completions"
    bash -n $tool.bash && zsh -n _$tool && fish --no-config -n $tool.fish || echo "$tool"
    for option in $($tool --help | sed -n '/^Usage:/,$s/^ *\(-., \)\?--\([a-z0-9-]*\).*/\2/p'); do
        grep -L -w -e "$option" $tool.bash _$tool $tool.fish
    done
done
exit 0
$ HOME=$PWD bash check

=== another shell
$ fsink --completions csh
! --completions takes bash or zsh or fish, not "csh"
? 2
