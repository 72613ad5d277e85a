What all the tools have in common, checked for every executable beside csvsrc. Each command prints the tools that
are at fault.

=== every tool follows the conventions
--- each
# Runs its argument with $tool set to each tool's name, and $manual to the folder of the built pages.
folder=$(dirname "$(command -v csvsrc)")
manual=$folder/../man
options() { $tool --help | sed -n '/^Usage:/,$s/^ *\(-., \)\?\(--[a-z0-9-]*\).*/\2/p'; }
pages() { sed 's/\\f\((..\|.\)//g; s/\\//g' "$manual/$tool.1" "$manual/sluice.7"; }
for path in "$folder"/*; do
    tool=${path##*/}
    if [ -f "$path" ] && [ -x "$path" ]; then (eval "$1") || echo "$tool"; fi
done
$ bash each false | grep -c -x -e csvsrc -e fsink
2
$ bash each '$tool --help > help && [ $(wc -l < help) -le 30 ] && [ $(wc -L < help) -le 80 ]'
$ bash each '$tool -h > help && grep -q "^$tool: " help && sed "/^Usage:/q" help | grep -q "^  .*$tool"'
$ bash each '$tool --version | grep -q -x "$tool (Sluice) [0-9.]*"'
$ bash each '$tool --no-such-option > out 2> errors; [ $? = 2 ] && [ ! -s out ] && [ $(wc -l < errors) = 1 ] && grep -q "^$tool: .*--no-such-option" errors'
$ bash each '$tool --threads 0 > out 2> errors; [ $? = 2 ] && grep -q -e --threads errors'
$ bash each '! $tool --help > /dev/full 2> errors && grep -q "No space" errors'
$ bash each 'sed -n "/^\.SH/{N;p}" "$manual/$tool.1" | paste -s | grep -q "NAME.*SYNOPSIS.*DESCRIPTION.*OPTIONS.*EXAMPLES.*EXIT STATUS.*SEE ALSO"'
$ bash each 'for option in $(options); do pages | grep -q -w -e "$option" || echo "$tool $option"; done'
