What holds on every broker. helpers.sh has the functions.

=== three workers find the primes, in order
--- hook
echo "$2" >> who
until [ "$(sort -u who | wc -l)" = 3 ]; do sleep 0.05; done
$ workers 3 "$primes"; seq 100000 > in; linesrc in | fremote --chunk 5000 "$queue" | fsink | check_primes; wc -l < who; cat workers.log
9592
20

=== a worker is killed in the middle of a chunk
--- hook
if [ "$1" = 40001 ] && mkdir killed 2> /dev/null; then kill -KILL "$2"; fi
$ workers 3 "$primes"; seq 100000 > in; linesrc in | fremote --timeout 15 "$queue" | fsink | check_primes; ls -d killed
9592
killed

=== a reply comes twice
--- hook
echo "$1" >> runs
$ create; seq 100000 > in; linesrc in | fremote --window 3 "$queue" | fsink -t lines out & await take > request; put < request; put < request; workers 3 "$primes"; wait; check_primes < out; sort runs | uniq -d | wc -l
9592
1

=== two managers share the queue
--- hook
touch "saw-$(($1 % 2))"
until [ -e saw-0 ] && [ -e saw-1 ]; do sleep 0.05; done
$ workers 3 "$primes"; seq 100000 > a; seq 2 100000 > b; for f in a b; do linesrc $f | fremote --window 2 "$queue" | fsink -t lines $f.out & done; wait; check_primes < a.out; check_primes < b.out
9592
9592

=== the manager is killed, and its job goes on from the last commit
--- j.toml
[[step]]
name = "sieve"
run = "linesrc in | fremote --window 4 $queue | sqlitesink o.db primes"
chunk = 5000
--- hook
if [ "$1" = 60001 ]; then until [ -e killed ]; do sleep 0.05; done; fi
echo "$1" >> runs
--- committed
[ "$(sqlite3 o.db 'select count(*) from primes' 2> /dev/null)" = 6057 ]
$ workers 3 "$primes"; seq 100000 > in; export queue; frun -q j.toml & await sh committed; kill -KILL $!; wait $! 2> /dev/null; touch killed; frun -q j.toml; sqlite3 o.db 'select line from primes order by rowid' | check_primes
9592
$ grep -c -x -e 1 -e 55001 runs; fjob steps | fcut read written | fsink
2
read,written
40000,3535

=== a chunk that always fails ends the run, with the worker's own message and the record's place
--- in.csv
n
1
2
x
y
$ workers 2 "fmap 'm = n * 2'"; csvsrc in.csv | fremote --chunk 1 "$queue" 2> errors | fsink out.csv; sed "s/ on $(uname -n):.*\"x\".*//" errors; ls out.csv 2> /dev/null
fremote: in.csv:4: fmap failed 3 times, last
? 2

=== a foreign program's last words come home
--- hook
echo "out of luck" >&2
exit 3
$ workers 1 "$primes"; seq 5 | linesrc | fremote --retries 0 "$queue" 2>&1 > /dev/null | sed "s/ on $(uname -n):/:/"
out of luck
fremote: the chunk from stdin:1: the pipeline failed: "bash", stage 2 of the pipeline, exited with status 3

=== a chunk that fails once is tried again
--- hook
! mkdir failed 2> /dev/null
$ workers 1 "$primes"; seq 5 | linesrc | fremote "$queue" | fsink | xargs; grep -c 'a chunk failed' workers.log
2 3 5
1

=== bad records are counted and saved by the manager
$ workers 2 "fmap 'm = line * 2'"; printf '1\nx\n3\ny\n' | linesrc | fremote --chunk 2 --rejects bad "$queue" | fsink -t csv; jq -c '[.stage, .line]' bad
line,m
1,2
3,6
["fmap",2]
["fmap",4]
! fremote: note: skipped 2 bad records

=== a missing queue
$ seq 3 | linesrc | fremote "$queue" > /dev/null
! fremote: there is no queue "sluice-case-
! --create
? 1
$ fworker "$queue" 'fcut line'
! fworker: there is no queue "sluice-case-
? 1

=== no workers; and what that run has left in the queue is not worked on
--- hook
echo "$1" >> runs
$ seq 3 | linesrc | fremote --create --timeout 2 "$queue" | fsink out; ls
hook
! fremote: no worker has answered on the queue "sluice-case-
$ workers 1 "$primes"; seq 4 7 | linesrc | fremote "$queue" | fsink | xargs; cat runs
5 7
4

=== a lost chunk is sent again
$ create; seq 10 | linesrc | fremote --timeout 9 "$queue" | fsink | xargs & await take > /dev/null; workers 1 "$primes"; wait
2 3 5 7

=== a chunk that takes longer than the timeout is kept alive, and is run once
--- hook
echo "$1" >> runs
sleep 8
$ workers 2 "$primes"; seq 5 | linesrc | fremote --timeout 6 "$queue" | fsink | xargs; cat runs
2 3 5
1

=== at SIGTERM a worker finishes its chunk, and takes no other
--- hook
echo "$1" >> runs
if [ "$1" = 1 ]; then kill -TERM "$2"; sleep 0.5; fi
$ create; seq 10 > in; linesrc in | fremote --chunk 5 --window 1 "$queue" | fsink -t lines out & fworker -j 1 "$queue" "$primes"; echo $? $(< runs); workers 1 "$primes"; wait; echo $(< runs) / $(< out)
0 1
1 6 / 2 3 5 7

=== at a second SIGTERM it gives the chunk back
--- hook
if mkdir once 2> /dev/null; then while kill -TERM "$2" 2> /dev/null; do sleep 0.3; done; fi
$ create; seq 5 | linesrc | fremote --timeout 600 "$queue" | fsink -t lines out & fworker -j 1 "$queue" "$primes"; echo $?; workers 1 "$primes"; wait; xargs < out
0
2 3 5

=== a manager that is stopped leaves no result that looks whole
--- hook
if [ "$1" = 6 ]; then touch reached; sleep 60; fi
$ workers 1 "$primes"; mkfifo pipe; fsink out < pipe & seq 10 | linesrc | fremote --threads 1 --window 1 --chunk 5 "$queue" > pipe 2> /dev/null & await test -e reached; kill $!; wait $!; echo $?; wait; ls out
143
! No such file
? 2

=== a live input flows through
$ workers 1 "$primes"; { echo 7; await grep -qs 7 out; echo 11; } | linesrc | fremote "$queue" | fsink | tee out
7
11

=== a worker's pipeline may end in a sink
$ workers 2 'sqlitesink --append o.db t'; seq 100 | linesrc | fremote --chunk 30 "$queue" | fsink; sqlite3 o.db 'select count(*), sum(line) from t'
100|5050

=== chunks and replies over the broker's limit are split
$ workers 2 "fmap 'copy = upper(line)'"; size=7000000; [[ $queue = sqs:* ]] && size=1200000; head -c $size /dev/urandom | base64 > in; linesrc in | fremote --chunk 1000000 "$queue" | fcut line | fsink -t lines | cmp - in
$ head -c 5000000 /dev/urandom | base64 -w 0 | cat <(echo small) - > in; workers 1 'fcut line'; linesrc in | fremote "$queue" > /dev/null
! fremote: in:2: this record does not fit a message
? 1

=== a reply queue of one's own, with an old message in it
$ (name=$name-replies queue=$queue-replies; create; echo stale | put); workers 1 "$primes"; seq 5 | linesrc | fremote --reply "$name-replies" "$queue" | fsink | xargs
2 3 5
$ seq 5 | linesrc | fremote --reply "$name-none" "$queue" > /dev/null
! -none" for the replies
? 1
$ seq 5 | linesrc | fremote --reply "$name" "$queue" > /dev/null
! --reply must name another queue
? 2

=== a damaged chunk is refused, and is sent again
--- hook
echo "$1" >> runs
$ create; seq 5 | linesrc | fremote "$queue" | fsink | xargs & await take > request; head -c 30 request | put; head -c -9 request | put; workers 1 "$primes"; wait; cat runs; grep -c 'dropped a damaged message' workers.log; grep -c 'a chunk failed: .*damaged' workers.log
2 3 5
1
1
1

=== a chunk that unpacks to more than the limit is refused
$ create; seq 5 | linesrc | fremote --retries 0 "$queue" > /dev/null & manager=$!; await take > request; start=$(LC_ALL=C grep -obUaP '\x28\xB5\x2F\xFD' request | tail -n 1 | cut -d: -f1); truncate -s 300M zeros; { head -c "$start" request; zstd -1 -c zeros; } | put; workers 1 "$primes"; wait $manager
! unpacks to over 272 MiB
? 1

=== a worker leaves somebody else's messages alone
$ create; echo precious | put; fworker -j 1 "$queue" 'fcut line'; echo $?; await take
1
precious
! has a message that is not from this release of fremote
