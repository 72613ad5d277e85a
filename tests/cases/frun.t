frun with a pipeline.

=== every placement gives the same bytes
--- p
csvsrc in.csv | fmap 'twice = n * 2' 'row = row_number()' | ffilter 'n % 3 != 0' | fsort twice:desc | fhead -n 40000 | fsink -t jsonl
$ { echo n; seq 90000; } > in.csv; sh p > shell; wc -l < shell; head -1 shell
40000
{"n":89999,"twice":179998,"row":89999}
$ for how in '' '--case I' '--case ii' '--case III' '--case IV' '--active 2,5' '--active 6'; do frun $how "$(cat p)" | cmp - shell; done

=== modes and processes
$ frun --explain --active 2,4 'csvsrc a | fcut a | fhead | fsort a | fsink' | fcut mode process | fsink --no-header | paste -sd' '
pulled,1 active,1 pushed,1 active,2 pushed,2
$ frun --explain 'csvsrc a | fsink' | fsink
stage,tool,mode,process
1,csvsrc,active,1
2,fsink,active,2

=== bytes and foreign programs need pipes
$ frun --explain --case I 'cat a | csvsrc | fsink -t jsonl | jsonsrc | fcut a | fgzip' | fcut mode process | fsink --no-header | paste -sd' '
active,1 active,2 pushed,2 active,3 pushed,3 active,4
$ printf 'a,b\n1,2\n' > a; frun --case I 'cat a | csvsrc | fsink -t jsonl | jsonsrc | fcut b | fgzip -t csv' | gzip -d
b
2

=== a trace names who calls whom
$ printf 'n\n1\n2\n' > a.csv; frun --trace --case III "csvsrc a.csv | ffilter 'n > 1' | fsink b.csv" 2>&1
trace: ffilter pulls 2 records from csvsrc
trace: ffilter pushes 1 record into fsink
trace: fsink commits
$ frun --trace 'csvsrc a.csv | fsink b.csv' 2>&1 | sort -s -k 2,2
trace: csvsrc writes 2 records to its pipe
trace: csvsrc closes its pipe
trace: fsink reads 2 records from its pipe
trace: fsink commits

=== the counts of each stage
$ printf 'n\n1\n2\n3\n' > a.csv; for c in I IV; do frun --stats --case $c "cat a.csv | csvsrc | ffilter 'n > 1' | fgroup | fsink b.csv" 2>&1 | awk '{print $2, $3, $4}' | paste -sd,; done
tool in out,cat - -,csvsrc 0 3,ffilter 3 2,fgroup 2 1,fsink 1 0
tool in out,cat - -,csvsrc 0 3,ffilter 3 2,fgroup 2 1,fsink 1 0

=== a hosted stage fails in its own name, once
$ printf 'n\n1\nx\n' > a.csv; for c in I II IV; do frun --case $c "csvsrc a.csv | fcut n | fmap 'm = n * 2' | fsink b.csv" 2>&1 | cut -d: -f1-3; done; ls
fmap: a.csv:3
fmap: a.csv:3
fmap: a.csv:3
a.csv
$ frun --case I 'csvsrc a.csv | fhead --rows 1 | fsink b.csv'
! fhead: there is no option "--rows"
? 2

=== hosted stages keep their own allowances
$ printf 'n,t\n1,a\n2\nx,b\n4,c\n' > a.csv; frun --case II "csvsrc --rejects r a.csv | fmap --rejects r 'm = n * 2' | fcut m | fsink" 2> /dev/null; jq -r .stage r
m
2
8
csvsrc
fmap

=== a redirection replaces its file only on success, and names the format
$ echo old > b.jsonl; printf 'n\n1\n' > a.csv; frun "sh -c 'cat a.csv; exit 3' | csvsrc > b.jsonl"; cat b.jsonl; ls -A
! "sh", stage 1 of the pipeline, exited with status 3
old
a.csv
b.jsonl
$ frun 'csvsrc < a.csv > b.jsonl'; cat b.jsonl
{"n":1}
$ frun 'sort -r a.csv > a.csv'; cat a.csv
n
1

=== a satisfied reader ends an endless producer
$ frun --case I 'yes | linesrc | fhead -n 2 | fsink'
y
y

=== variables are values
$ printf 'n\n1\n' > 'a b;*.csv'; file='a b;*.csv' frun 'csvsrc $file | fsink'
n
1
$ frun 'csvsrc $no_such_name'
! no_such_name
? 2

=== the stages share the memory
$ printf 'n\n1\n' > a.csv; SLUICE_MEMORY=90000000 frun "csvsrc a.csv | fsort n | funiq | fgroup | sh -c 'cat > /dev/null; echo \$SLUICE_MEMORY'"
30000000

=== wrong usage
$ frun --case V 'csvsrc a.csv'
! I, II, III or IV
? 2
$ frun --active 1,3 'csvsrc a.csv | fsink'
! stage 3 cannot be active
? 2
$ frun --active one 'csvsrc a.csv'
! --active takes the numbers
? 2
$ frun 'csvscr a.csv | fsink'
! no program is named "csvscr"
? 2
