frun with job files. The rules of the flow itself are in unit/flow_test.cpp.

=== a job runs in its folder, and a file parameter is found where it was typed
--- jobs/copy.toml
[params]
from = { type = "file" }
least = { type = "number", default = 2 }
[[step]]
name = "copy"
run = "csvsrc $from | ffilter 'n >= $least' | fsink out.csv"
after = "echo $SLUICE_STATUS $SLUICE_READ $SLUICE_WRITTEN $SLUICE_EXECUTION"
$ printf 'n\n1\n2\n3\n' > '*; `a`.csv'; frun jobs/copy.toml 'from=*; `a`.csv' 2> log; cat jobs/out.csv; sed 's/ in [0-9.]* s//' log; ls -A jobs
COMPLETED 3 2 1
n
2
3
frun: copy: execution 1 started
frun: copy: started
frun: copy: COMPLETED: 3 read, 1 filtered, 2 written
frun: copy: execution 1 COMPLETED
.sluice
copy.toml
out.csv

=== instances
--- j.toml
[params]
n = { type = "int" }
note = { default = "", identifying = false }
[[step]]
name = "a"
sh = "echo $n$note"
$ frun -q j.toml n=01; frun -q j.toml n=2; frun -q j.toml n=1 note=x
1
2
! --again
? 4
$ frun -q --again j.toml n=1 note=x; frun -q --repository other.db j.toml n=1
1x
1
$ frun j.toml n=1 nite=x
! did you mean "note"?
? 2
$ frun j.toml n=one
! n takes a whole number, not "one"
? 2

=== options are for jobs or for pipelines
$ frun --again true
! --again goes only with a job file
? 2
$ frun --case I j.toml
! --case goes only with a pipeline
? 2
$ frun missing.toml
! cannot read missing.toml
? 2
$ echo a > x.toml; frun 'cat x.toml'
a

=== later pipelines are checked before the first step runs
--- j.toml
[params]
input = { default = "x" }
[[step]]
name = "first"
run = "touch ran"
[[step]]
name = "second"
run = "PIPELINE"
$ sed 's/PIPELINE/csvsrk x/' j.toml > k.toml; frun k.toml
! k.toml:8: no program is named "csvsrk"
? 2
$ sed 's/PIPELINE/csvsrc --delimitre , x/' j.toml > k.toml; frun k.toml
! k.toml:8: csvsrc:
? 2
$ sed 's/PIPELINE/csvsrc $inptu/' j.toml > k.toml; frun k.toml
! k.toml:8: $inptu is not set; did you mean "input"?
? 2
$ ls -A
j.toml
k.toml

=== a nested job runs in its own folder, and is checked with its parent
--- j.toml
[params]
n = { default = "05" }
[[step]]
name = "first"
sh = "echo first"
[[step]]
name = "inner"
job = "sub/inner.toml"
--- sub/inner.toml
[params]
n = { type = "int" }
[[step]]
name = "show"
sh = "echo $n ${PWD##*/}"
$ frun -q j.toml
first
5 sub
$ frun -q j.toml n=five
! j.toml:8: the parameter n takes a whole number
? 2
$ printf '[[step]]\nname = "back"\njob = "../j.toml"\n' >> sub/inner.toml; frun j.toml
! sub/inner.toml:8: ../j.toml is a job that this one is part of
? 2

=== a restart carries on from the last commit, with the same values and the same time
--- j.toml
[[step]]
name = "pick"
sh = "echo picked; printf 'out=a=b.csv\r\n\n' >> $SLUICE_OUTPUT"
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n + 1' 't = now()' | fsink $out"
chunk = 2
case = "I"
$ printf 'n\n1\n2\n3\nx\n5\n' > in.csv; frun -q j.toml
picked
! in.csv:5
? 1
$ sed -i s/x/4/ in.csv; frun j.toml; csvsrc a=b.csv | fgroup -k t 'rows = count()' 'm = sum(m)' | fcut rows m | fsink; LC_ALL=C ls -A
rows,m
5,20
.sluice
a=b.csv
in.csv
j.toml
! load: restarted
! 3 read, 3 written

=== skips are counted for a decision, and the rejects are named by a parameter
--- j.toml
[params]
day = { type = "date" }
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n + 1' | fsink out.csv"
skip = { limit = 5, on = ["eval"], rejects = "bad-$day.jsonl" }
[[step]]
name = "judge"
decide = "echo SKIPPED $SLUICE_SKIPPED; echo ignored"
on = { "SKIPPED 0" = "end", "SKIPPED *" = "stop" }
$ printf 'n\n1\nx\ny\n' > in.csv; frun -q j.toml day=2027-03-04; echo $?; wc -l bad-*
3
2 bad-2027-03-04.jsonl
! judge ended as SKIPPED 2, which leads to stop

=== what is wrong with a command's answer fails its step
$ printf '[[step]]\nname = "a"\ndecide = "true"\n' > j.toml; frun -q j.toml
! a: the decision printed no status
? 1
$ printf '[[step]]\nname = "a"\nsh = "echo PATH=/ >> $SLUICE_OUTPUT"\n' > k.toml; frun -q k.toml
! $SLUICE_OUTPUT:1: "PATH=/" is not name=value
? 1

=== only exit status 75 is retried by default
--- j.toml
[[step]]
name = "a"
sh = "echo try; test -e tried && exit 7; touch tried; exit 75"
retry = { limit = 5, delay = "1ms" }
$ frun -q j.toml
try
try
! retry 1 of 5
! exited with status 7
? 1

=== a password is used, but neither stored nor printed
--- j.toml
[params]
db = {}
[[step]]
name = "a"
sh = "echo $db > seen; echo copy=$db >> $SLUICE_OUTPUT; echo $db >> $SLUICE_OUTPUT"
[[step]]
name = "b"
sh = "true"
$ frun j.toml db=x://me:hunter2@host/db 2> log; cat seen; grep -rl hunter2 log .sluice; grep -c me@host log
x://me:hunter2@host/db
1

=== on a stop, a command's children get time to tidy up, and `after` still runs
--- j.toml
after = "echo job $SLUICE_STATUS"
[[step]]
name = "a"
sh = "sh work; echo never"
--- work
trap 'sleep 0.2; echo tidied; exit' TERM
sleep 60 &
touch started
wait
$ frun -q j.toml & until [ -e started ]; do sleep 0.02; done; kill -INT $!; wait $!
tidied
job STOPPED
! stopping
? 3

=== a signal during the job's `after` is too late to change its end
--- j.toml
after = "touch started; until grep -q stopping log; do sleep 0.02; done"
[[step]]
name = "a"
sh = "true"
$ frun -q j.toml 2> log & until [ -e started ]; do sleep 0.02; done; kill $!; wait $!; fjob list | fcut status | fsink --no-header
COMPLETED

=== a stop cuts a retry's delay short
--- j.toml
[[step]]
name = "a"
sh = "exit 75"
retry = { limit = 1, delay = "1h" }
$ frun -q j.toml 2> log & until grep -qs retry log; do sleep 0.02; done; kill $!; wait $!
? 3

=== nothing outlives a killed run, whatever group it is in, and no file is left
--- j.toml
[[step]]
name = "a"
sh = "test -e started || (timeout 100 sh -c 'touch started; sleep 100'; echo survived)"
$ mkdir tmp; (TMPDIR=tmp frun -q j.toml & until [ -e started ]; do sleep 0.02; done; disown; kill -9 $!) | cat; ls tmp
$ frun j.toml
! a: restarted

=== nor does anything outlive its step, or the process that minds it
--- j.toml
[[step]]
name = "a"
sh = "sleep 100 &"
[[step]]
name = "b"
sh = "sleep 100 & kill -9 $PPID; wait"
$ TMPDIR=. frun -q j.toml | cat
! b: its process was killed by signal 9

=== a shell's children do not outlive a kill of both frun and the process that minds the step
--- j.toml
[[step]]
name = "a"
sh = "(sleep 20; echo survived) & echo $PPID > minder; wait"
$ (TMPDIR=. frun -q j.toml & until [ -s minder ]; do sleep 0.02; done; disown; kill -STOP $!; kill -9 $(cat minder) $!) | cat

=== steps that run at once share threads and memory
--- j.toml
[[step]]
name = "both"
parallel = true
[[step.step]]
name = "a"
sh = "echo $SLUICE_THREADS $SLUICE_MEMORY > a"
[[step.step]]
name = "b"
run = "printenv SLUICE_THREADS > b"
threads = 5
$ SLUICE_THREADS=6 SLUICE_MEMORY=8000000 frun -q j.toml; cat a b
3 4000000
5

=== a step may read the run's standard input
--- j.toml
[[step]]
name = "a"
run = "csvsrc | fsink -t jsonl"
$ printf 'n\n1\n' | frun -q j.toml
{"n":1}

=== a terminal gets a live line and a table, and what the steps print stays whole
--- j.toml
[[step]]
name = "slow"
sh = "test -t 1 && echo hello; until grep -q 'slow .* s' screen; do sleep 0.05; done"
[[step]]
name = "copy"
run = "seq 3 | linesrc | fsink out.csv"
$ TERM=xterm script -qefc 'frun j.toml' screen > /dev/null; sed 's/.*\x1b\[[JK]//; s/\r//; s/[0-9.]* s\b/T/; s/  */ /g' screen | grep -E '^(hello|step|copy COM|frun)'
hello
step status time read filtered written skipped
copy COMPLETED T 3 0 3 0
frun: j: execution 1 COMPLETED in T
