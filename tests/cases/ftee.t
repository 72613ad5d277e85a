ftee, and through it the spawning of pipelines.

=== every branch and the main line get every record
$ { echo n; seq 100000; } > in.csv; csvsrc in.csv | ftee 'fsink a.csv' "ffilter 'n > 99998' | fsink b.jsonl" | fsink c.csv
$ cmp in.csv a.csv; cmp in.csv c.csv; cat b.jsonl
{"n":99999}
{"n":100000}
$ csvsrc in.csv | SLUICE_LANE=off ftee 'fsink d.csv' > e.csv; cmp in.csv d.csv; cmp in.csv e.csv

=== a header alone, and no input at all
$ echo a,b | csvsrc | ftee 'fsink a.csv' | fsink; cat a.csv
a,b
a,b
$ jsonsrc < /dev/null | ftee 'fsink a.json' | fsink; tr -d '\n' < a.json; echo
[]

=== branches are finished when the reader closes
$ { echo n; seq 200000; } | csvsrc | ftee 'fsink a.csv' | fhead -n 1 | fsink; tail -n 1 a.csv
n
1
200000

=== a satisfied branch is no failure
$ { echo n; seq 200000; } | csvsrc | ftee 'fhead -n 1 | fsink a.csv' 'fsink | cat | head -n 2 > b.csv' true | fsink | tail -n 1; cat a.csv b.csv
200000
n
1
n
1

=== an endless input ends once nobody wants more
$ { echo n; yes 7; } | csvsrc | ftee 'fhead -n 1 | fsink a.csv' | fhead -n 1 | fsink; cat a.csv
n
7
n
7

=== what a branch prints goes to standard error, as text
$ printf 'a,b\n1,2\n' | csvsrc | { ftee 'fcut b' | fsink out.csv; } 2>&1 | cat; cat out.csv
b
2
a,b
1,2

=== a failing branch fails the main line, with one message
$ printf 'n\n1\nx\n' | csvsrc | ftee "fmap 'm = n + 1' | fsink a.csv" 2> err | fsink b.csv; echo $?; wc -l < err; cut -d ' ' -f 1,2 err; ls
1
1
fmap: stdin:3:
err

=== a foreign stage that fails keeps the rest from committing
$ echo n | csvsrc | ftee "fsink | sh -c 'cat; exit 3' | csvsrc | fsink a.csv" 2>&1 > /dev/null | cat; ls
ftee: "sh", stage 2 of the pipeline, exited with status 3
$ echo n | csvsrc | ftee false | fsink b.csv; echo $?; ls
1
! ftee: "false" exited with status 1
$ echo n | csvsrc | ftee "sh -c 'kill -9 \$\$'" | fsink b.csv; echo $?; ls
1
! ftee: "sh" was killed by signal 9

=== after a failure upstream, the branches commit nothing and say nothing
$ { echo a,b; seq 200000 | sed 's/$/,x/'; echo 1,2,3; } > in.csv; echo old > a.csv
$ { csvsrc in.csv | ftee 'fsink a.csv' 'fsink | cat | csvsrc | fsink b.csv' | fsink c.csv; } 2> err; echo $?; cut -d ' ' -f 1,2 err; cat a.csv; ls
1
csvsrc: in.csv:200002:
old
a.csv
err
in.csv

=== variables are one word, and never syntax
$ echo n | csvsrc | name='a b; | $(x) *' ftee 'fsink $name.csv' > /dev/null; ls
a b; | $(x) *.csv

=== mistakes are found before anything starts
$ echo n | csvsrc | ftee 'fsink a.csv' 'fsink b.csv; ls' 2>&1 > /dev/null; echo $?; ls
ftee: ; needs a shell, and none runs this; put it in single quotes, or use sh -c '...'
  fsink b.csv; ls
             ^
2
$ echo n | csvsrc | ftee 'no-such-program > a.csv' > /dev/null; echo $?; ls
2
! ftee: no program is named "no-such-program"
$ echo n | csvsrc | ftee 'fsink < a.rec' > /dev/null
! leave out < FILE
? 2
$ echo n | csvsrc | ftee > /dev/null
! give a pipeline
? 2

=== a program that cannot start, and a file that cannot be written
$ echo text > script; chmod +x script; echo n | csvsrc | ftee './script | fsink a.csv' | fsink b.csv; echo $?; ls
1
script
! ftee: cannot run ./script: Exec format error
$ echo n | csvsrc | ftee 'fsink > missing/a.csv' > /dev/null
! ftee: cannot write missing/a.csv
? 1

=== sibling tools come before PATH
$ printf '#!/bin/sh\nexit 9\n' > fsink; chmod +x fsink; echo n | csvsrc | PATH=$PWD:$PATH ftee 'fsink a.csv' > /dev/null; cat a.csv
n

=== children have three descriptors, and ignore no signal
$ echo n | csvsrc | ftee 'ls /proc/self/fd > fds' 'grep -E "^Sig(Ign|Blk)" /proc/self/status > signals' 7< /dev/null > /dev/null; xargs < fds; grep -c '000000000000[01]$' signals
0 1 2 3
2

=== children do not outlive ftee
$ echo n | csvsrc > in.rec; ftee "sh -c 'echo \$\$ > id; exec sleep 50'" < in.rec > /dev/null & until [ -s id ]; do sleep 0.02; done; kill $!; while grep -qs '^State:.[RSD]' /proc/$(cat id)/status; do sleep 0.02; done; [ $SECONDS -lt 40 ]
