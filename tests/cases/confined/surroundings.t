When the machine withholds something, a tool either does without it or says so; and no file is left short.
The programs in this folder are on PATH.

=== a full disk while spilling
--- spill
for stage in 'fsort t' 'fgroup -k t' funiq fstats 'fjoin -k t in.csv' 'fmap r=rank(n)' 'fpivot -k t --names k --values n'; do
    csvsrc in.csv | TMPDIR=small $stage --memory 1M 2> errors | fsink out.csv
    echo $? "$(cut -d : -f 2- errors)" $(ls -A small) "$(cat out.csv)"
done
$ seq 60000 | awk 'BEGIN { print "k,n,t" } { print "a," $1 "," $1 * $1 % 1000003 "x" $1 * 104729 % 999983 }' > in.csv; echo old > out.csv
$ on_small_disk 'bash spill | uniq -c'
      7 1  cannot write a temporary file in small (TMPDIR names the folder): No space left on device old

=== a full disk under a file or a table leaves the old one
$ { echo n; seq 100000; } > in.csv
$ on_small_disk 'echo old > small/o.csv; csvsrc in.csv | fsink small/o.csv; echo $?; ls -A small; cat small/o.csv'
1
o.csv
old
! fsink: cannot write small/o.csv: No space left on device
$ on_small_disk 'csvsrc in.csv | fhead | sqlitesink small/o.db t; csvsrc in.csv | sqlitesink --replace small/o.db t; echo $?; sqlite3 small/o.db "select count(*) from t"'
1
10
! disk is full

=== a job that has filled the disk carries on when there is room
--- j.toml
[[step]]
name = "copy"
run = "csvsrc in.csv | fsink small/out.csv"
chunk = 10000
$ { echo n; seq 40000; } > in.csv
$ on_small_disk 'head -c 128K /dev/zero > small/filler; frun -q j.toml; echo $?; rm small/filler; ls small; frun -q j.toml; cmp in.csv small/out.csv; fjob steps | fcut read | fsink --no-header'
1
20000
! No space left on device

=== a limit on the size of files, which also covers shared memory
$ { echo n; seq 100000; } > in.csv; (ulimit -f 16; csvsrc in.csv | fmap 'n = n + 0' | fsink | cmp - in.csv)
$ (ulimit -f 16; csvsrc in.csv | fsink out.csv; echo $?; ls)
1
in.csv
! fsink: cannot write out.csv: File too large

=== with any limit on descriptors, a run is whole or fails with a reason
--- j.toml
[[step]]
name = "sort"
run = "csvsrc in.csv | fsort n --memory 1M | fsink out.csv"
--- sweep
for limit in $(seq 6 3 48); do
    rm -rf out.csv .sluice*
    if (ulimit -n "$limit"; eval "$1") 2> errors; then
        cmp out.csv in.csv && echo whole
    elif [ $? = 1 ] && [ ! -e out.csv ] && grep -q -e 'Too many open files' -e 'unable to open' errors; then
        echo refused
    else
        echo "with $limit: $(cat errors)"
    fi
done | uniq | paste -sd ' '
$ { echo n; seq 60000; } > in.csv; pipeline='csvsrc in.csv | fsort n --memory 1M | fsink out.csv'; bash sweep "$pipeline"; bash sweep "frun '$pipeline'"; bash sweep 'frun -q j.toml'
refused whole
refused whole
refused whole

=== without memfd, records go through the pipe
$ without_memfd 'python3 -c "import os; os.memfd_create(\"x\")" 2>&1 | grep -c "not implemented"'
1
$ { echo n; seq 300000; } > in.csv; without_memfd 'csvsrc in.csv | fmap "n = n + 0" | fsink | cmp - in.csv'
$ csvsrc in.csv | without_memfd 'fmap "n = n + 0"' | fsink | cmp - in.csv

=== a read-only folder
--- in/j.toml
[[step]]
name = "copy"
run = "csvsrc a.csv | fsink ../out.csv"
--- inside
cd in; unprivileged "$1"
$ { echo n; seq 60000; } > in/a.csv; csvsrc in/a.csv | sqlitesink in/a.db t; chmod a-w in
$ sh inside 'sqlitesrc a.db t | fsort n --memory 1M | fsink | cmp - a.csv'
$ sh inside 'csvsrc a.csv | sqlitesink b.db t'
! cannot make b.db: Permission denied
? 1
$ for last in 'fsink a.csv' 'fsink --by n d/{n}.csv' 'fsink --rejects bad.jsonl' 'TMPDIR=. fsort n --memory 1M > /dev/null'; do sh inside "csvsrc a.csv | $last" 2>&1; echo $?; done
fsink: cannot write a.csv: Permission denied
1
fsink: cannot make the folder d: Permission denied
1
fsink: cannot write bad.jsonl: Permission denied
1
fsort: cannot make a temporary file in . (TMPDIR names the folder): Permission denied
1
$ sh inside 'csvsrc a.csv | sqlitesink --append a.db t'
! readonly
? 1
$ sh inside 'frun j.toml'
! Permission denied; give --repository
? 1
$ sh inside 'frun -q --repository ../jobs.db j.toml'; cmp out.csv in/a.csv; ls -A in
a.csv
a.db
j.toml

=== a closed standard stream is an error only for those who need it
--- in.csv
n
1
--- j.toml
[[step]]
name = "copy"
run = "csvsrc in.csv | fsink job.csv"
$ for command in 'csvsrc <&- > out' 'fsink <&-' 'fgzip <&- > out' 'frun "csvsrc | fsink" <&-' 'csvsrc in.csv >&-' 'csvsrc in.csv | fsink >&-' 'frun "csvsrc in.csv | fsink" >&-'; do sh -c "$command" 2> errors; echo $? $(cut -d : -f 2- errors); done | uniq -c
      4 1 cannot read stdin: Bad file descriptor
      3 1 cannot write standard output: Bad file descriptor
$ csvsrc in.csv <&- 2>&- | fsink shell.csv >&- 2>&-; frun 'csvsrc in.csv | fsink frun.csv' <&- >&- 2>&-; frun j.toml <&- >&- 2>&-; cat shell.csv frun.csv job.csv | paste -sd ' '
n 1 n 1 n 1
$ printf 'n\nx\n1\n' | csvsrc | fmap --skip-limit 1 'n = -n' > noted.csv 2>&-; cat noted.csv
n
-1

=== Ctrl-C ends a pipeline, which leaves everything as it was
--- feed
echo n; seq 600000; touch fed; exec sleep 100
$ mkdir tmp; echo old > out.csv; TMPDIR=tmp press_ctrl_c 'rm fed 2> /dev/null' 'sh feed | csvsrc | ftee "fsort n --memory 1M | fsink sorted.csv" | fsink out.csv' 2> /dev/null
SIGINT
$ printf 'n\n0\n' | csvsrc | sqlitesink x.db t; press_ctrl_c 'rm fed 2> /dev/null' 'frun "sh feed | csvsrc | sqlitesink --append x.db t"' 2> /dev/null
SIGINT
$ sqlite3 x.db 'select count(*) from t'; cat out.csv; ls -A . tmp | paste -sd ' '
1
old
.: feed out.csv tmp x.db  tmp:

=== Ctrl-C stops a job, which then carries on
--- feed
echo n; seq 300000
test -e again || exec sleep 100
--- j.toml
[[step]]
name = "copy"
run = "sh feed | csvsrc | fsink out.csv"
chunk = 100000
$ press_ctrl_c 'fjob steps 2> /dev/null | fvalidate "commits > 0" 2> /dev/null | fsink --no-header 2> /dev/null | grep -q copy' 'frun j.toml'; ls
3
feed
j.toml
! execution 1 STOPPED
$ touch again; frun -q j.toml; sh feed | cmp - out.csv; fjob steps | fmap 'resumed = read < 300000' | fcut resumed | fsink --no-header
true

=== another user who holds the lane's name gets nothing, and the records arrive
$ { echo n; seq 300000; } > in.csv; squat other 'csvsrc in.csv' 'fsink | cmp - in.csv'
visited and got nothing

=== the same user is trusted with the lane, and a reader that misses it fails
$ { echo n; seq 300000; } > in.csv; squat same 'csvsrc in.csv' 'fsink out.csv'; ls
visited and got data
in.csv
! SLUICE_LANE=off
