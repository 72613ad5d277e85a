=== chunks keep their order, however long each takes
--- slow-first
read -r first
if [ "$first" = 1 ]; then until [ -e 9 ]; do sleep 0.02; done; fi
touch "$first"
echo "$first"
cat
$ seq 30 | linesrc | fpar -j 2 --chunk 4 'fsink | sh slow-first | linesrc' | fsink | cmp - <(seq 30)

=== a chunk has exactly the records asked for, across batches and threads
$ seq 250001 > in; linesrc in | fpar --chunk 100000 "fgroup 'n = count()' 'last = max(line)'" | fsink -t csv
n,last
100000,100000
100000,200000
50001,250001
$ linesrc in | fpar --threads 1 -j 3 "fgroup 'n = count()'" | fgroup -k n | fsink -t csv
n,count
10000,25
1,1

=== by default, wide records make shorter chunks
$ yes "$(printf '%1000s' x)" | head -n 10000 > in; linesrc in | fpar "fgroup 'n = count()'" | fgroup 'short = max(n) < 4000' 'all = sum(n)' | fsink -t csv
short,all
true,10000

=== no more than -j run at once, and they share the threads
--- alone
mkdir lock || exit 1
sleep 0.02
rmdir lock
echo "$SLUICE_THREADS"
$ seq 4 | linesrc | fpar --threads 6 -j 1 --chunk 1 'sh alone | linesrc' | fsink | uniq -c | xargs
4 6
$ seq 1 | linesrc | fpar --threads 6 -j 3 'sh alone | linesrc' | fsink
2

=== values and the shapes of records come through untouched
--- in.jsonl
{"a":1.10,"b":[1,{"c":null}]}
{"b":"x","a":12345678901234567890123}
{}
$ jsonsrc in.jsonl | fpar --chunk 1 'fhead -n 5' | fsink | cmp - in.jsonl

=== an input without records still has its fields
$ echo a,b | csvsrc | fpar "fmap 'c = a + b'" | fsink
a,b,c
$ echo a,b | csvsrc | fpar fgroup | fsink
count

=== a pipeline may end in a sink
$ seq 10 | linesrc | fpar --chunk 3 'sqlitesink --append o.db t' | fsink; sqlite3 o.db 'select count(*), sum(line) from t'
10|55

=== an error keeps its place, and is printed once though every chunk fails
--- in.csv
n
1
2
3
x
y
z
$ csvsrc in.csv | fpar -j 4 --chunk 1 "fmap 'm = n * 2'" 2> errors | fsink out.csv; cut -d' ' -f1,2 errors; ls
fmap: in.csv:5:
errors
in.csv
$ csvsrc < in.csv | fpar --chunk 2 'fcut n' | fmap 'm = n * 2' > /dev/null
! fmap: stdin:5:
? 1
$ csvsrc in.csv | fpar -j 4 --chunk 1 'fcut nn' > /dev/null 2> errors; echo $?; grep -c '' errors
2
1

=== the records before a bad one come out, also those of its own chunk, and none behind it
$ { seq 1004; echo x; seq 50; } > in
$ for chunk in 10 5000; do linesrc in | fpar -j 2 --chunk $chunk "fmap 'm = line * 2' | fcut line" 2> /dev/null | fsink -t lines | cmp - <(seq 1004); done

=== a foreign program's failure names the chunk, and only the first one's complaint is shown
--- picky
read -r n
if [ "$n" -ge 3 ]; then echo "no $n" >&2; exit 4; fi
echo "$n"
$ seq 8 > in; linesrc in | fpar -j 4 --chunk 1 'fsink | sh picky | linesrc' 2>&1 > /dev/null
no 3
fpar: the chunk from in:3: "sh", stage 2 of the pipeline, exited with status 4
? 1

=== records that have been through a foreign program are placed at their chunk
$ printf '1\n2\n3\nx\n' | linesrc | fpar --chunk 2 'fsink | cat | linesrc' | fmap 'm = line * 2' > /dev/null
! fmap: the chunk from stdin:3:
? 1

=== what the programs print to standard error comes in order
$ seq 6 | linesrc | fpar -j 3 --chunk 2 "fsink | sh -c 'tac >&2'" 2>&1 > /dev/null | xargs
2 1 4 3 6 5

=== one allowance of bad records covers all the chunks
--- in.csv
n
1
x
3
y
"5"6
7
$ csvsrc --rejects bad.jsonl in.csv | fpar --chunk 2 --rejects bad.jsonl "fmap 'm = n * 2' | fsink | csvsrc" | fsink
n,m
1,2
3,6
7,14
! fpar: note: skipped 2 bad records
$ jq -c '[.stage, .file, .line]' bad.jsonl
["csvsrc","in.csv",6]
["fmap","in.csv",3]
["fmap","in.csv",5]
$ head -n 5 in.csv | csvsrc | fpar --chunk 1 --skip-limit 1 "fmap 'm = n * 2'" > /dev/null
! fmap: stdin:5:
! --skip-limit 1
? 1

=== a live input flows through
$ { echo 1; until grep -qs 2 out; do sleep 0.02; done; echo 5; } | linesrc | fpar "fmap 'line = line * 2'" | fpar 'fhead -n 9' | fsink -t lines | tee out
2
10

=== a reader that has enough ends the chunks that are under way
--- stuck
read -r n
[ "$n" = 1 ] || exec sleep 100
echo "$n"
$ seq 9 | linesrc | fpar --chunk 1 'fsink | sh stuck | linesrc' | fhead -n 1 | fsink
1
$ yes | linesrc | fpar 'fcut line' | fhead -n 2 | fsink
y
y

=== now() is the same in every chunk
$ seq 2 | linesrc | fpar -j 1 --chunk 1 "sh -c 'cat; sleep 1' | fmap 't = now()'" | fgroup 'times = count_distinct(t)' | fsink -t csv
times
1

=== a failure before it commits nothing
$ printf 'n\n1\n"2"3\n' | csvsrc | fpar --chunk 1 'fcut n' | fsink out.csv; ls
! csvsrc: stdin:3:

=== it gives the same whichever stages are passive
$ seq 3000 > in; for case in I II III IV; do frun --case $case "linesrc in | fmap 'n = line' | fpar --chunk 70 'fcut n' | fhead -n 2000 | fsink -t lines" | cmp - <(seq 2000); done

=== in a job, each commit ends a chunk, and a restart goes on from the last
--- j.toml
[[step]]
name = "double"
run = """linesrc in | fpar -j 3 --chunk 70 "fsink | sh watch | linesrc" | sqlitesink o.db t"""
chunk = 100
--- watch
chunk=$(cat)
first=$(echo "$chunk" | head -n 1)
if [ "$first" = 571 ] && [ ! -e mended ]; then exit 1; fi
echo "$first" >> runs
echo "$chunk"
$ seq 800 > in; frun -q j.toml; sqlite3 o.db 'select count(*) from t'
500
! fpar: the chunk from in:571:
$ rm runs; touch mended; frun -q j.toml; sort -n runs | xargs; sqlite3 o.db 'select line from t order by rowid' | cmp - in
501 571 601 671 701 771

=== a step's budget covers the tools inside, and counts each bad record once over a restart
--- j.toml
[[step]]
name = "double"
run = """csvsrc in.csv | fpar --chunk 1 "fmap 'm = n * 2' | fvalidate 'n < 5'" | fsink out.csv"""
chunk = 2
skip = { rejects = "bad.jsonl", on = ["parse", "eval"] }
--- in.csv
n
1
x
"2"2
3
y
9
$ frun -q j.toml
! fvalidate: in.csv:7:
? 1
$ sed -i s/9/4/ in.csv; frun -q j.toml; cat out.csv; jq -c '[.stage, .line]' bad.jsonl
n,m
1,2
3,6
4,8
["fmap",3]
["csvsrc",4]
["fmap",6]

=== a program's exit status 75 is retried by the step
--- j.toml
[[step]]
name = "copy"
run = """seq 3 | linesrc | fpar "sh -c 'mkdir once 2> /dev/null && exit 75; cat'" | fsink out -t lines"""
retry = { limit = 1, delay = "0s" }
$ frun -q j.toml; xargs < out
1 2 3
! exited with status 75

=== wrong usage
$ seq 3 | linesrc | fpar 'fsink -t jsonl' > /dev/null
! the pipeline prints text
! jsonsrc
? 1
$ seq 3 | linesrc | fpar 'fsink > a.csv' > /dev/null
! leave out > FILE
? 2
$ seq 3 | linesrc | fpar 'fcut line --rejects=r' > /dev/null
! give them to fpar
? 2
$ seq 3 | linesrc | fpar 'no-such-program' > /dev/null
! no-such-program
? 2
$ seq 3 | linesrc | fpar --chunk 0 'fcut line' > /dev/null
! --chunk
? 2
