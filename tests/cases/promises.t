The five promises of sluice(7), and what every tool does about bad records and closed readers.

=== a stage that is killed leaves the old file
--- kill.sh
# Runs the stage $1 of three in such a way that it can be killed once records have passed it.
stage() { if [ "$1" = "$victim" ]; then echo $BASHPID > pid; fi; shift; exec "$@"; }
victim=$1
{ echo n; seq 2000000; kill -9 "$(cat pid)"; } | stage 1 csvsrc | stage 2 fmap 'm = n' | stage 3 fsink out.csv
$ echo old > out.csv; for victim in 1 2 3; do bash kill.sh $victim 2> errors; echo $? "$(grep -c 'cut short' errors)" "$(cat out.csv)"; done; ls -A
1 1 old
1 1 old
137 0 old
errors
kill.sh
out.csv
pid

=== a failure late in a long input prints one message and leaves nothing
$ { echo n; seq 400000; echo x; seq 400000; } > in.csv; csvsrc in.csv | fmap 'm = -n' | fcut m | ffilter true | fsink out.csv.gz 2> /dev/null; echo $?; ls -A
1
in.csv
! in.csv:400002
$ (csvsrc in.csv | fmap 'm = -n' | fcut m | ffilter true | fsink out.csv) 2>&1 | wc -l
1

=== wrong usage in the middle fails the last stage
$ printf 'a\n1\n' | csvsrc | fcut b | fsink out.csv; echo "${PIPESTATUS[@]:1}"; ls
0 2 1
! no field is named "b"

=== an archive written straight to a pipe lacks its end after a failure
$ printf 'n\n1\nx\n' | csvsrc | fmap 'm = -n' | fsink -t csv.gz | gzip -t
! unexpected end of file
? 1

=== what is not touched does not change
--- in.csv
id,n,when,word
000123,1.500,31/12/99,NULL
340282366920938463463374607431768211456,1e5, 2024-1-2 ,n/a
-0,+.5,0000-00-00,"  ""é"" "
$ csvsrc in.csv | fmap 'x = len(id)' | ffilter 'x > 0' | fhead | fcut -x x | fsink | cmp - in.csv
$ echo '{"z":1E+2,"a":"\u00e9\/","n":-0.0,"big":1e999,"l":[1.10,{"k":"\n"}]}' > in.jsonl; jsonsrc in.jsonl | fmap 'x = 1' | fcut -x x | fsink | cmp - in.jsonl

=== money adds up
$ { echo p; yes 0.10 | head -n 100000; } | csvsrc | fmap 'total = cumsum(p * 1.19)' | fsink | tail -n 1
0.10,11900.0000

=== the first error is named by its line, past quoted line ends, blank rows and other stages
$ { printf 'id,note,n\r\n'; seq 100000 | sed 's/.*/&,"a\r\nb",1\r/'; printf '\r\n0,,oops\r\n'; yes 1,,worse | head -n 100000; } > in.csv
$ for lane in on off; do for threads in 1 5; do (export SLUICE_LANE=$lane SLUICE_THREADS=$threads; csvsrc in.csv | ffilter 'id % 2 == 0 or n == "worse"' | fcut qty=n | fmap 'x = qty * 2' | fsink out.csv) 2>&1; done; done | cut -d ';' -f 1 | uniq -c
      4 fmap: in.csv:200003: qty is "oops", which is not a number

=== the place names the right one of several files
$ printf 'n\n1\n2\n' > a.csv; printf 'n\nx\n' | gzip > b.csv.gz; csvsrc a.csv b.csv.gz a.csv | fmap 'm = -n' > out
! fmap: b.csv.gz:2:
? 1

=== a message cannot steer the terminal
$ printf 'n\n\033[2J\n' | csvsrc | fmap 'm = -n' > out
! "\x1b[2J"
? 1

=== threads, the lane and the way in change no byte
--- run.sh
csvsrc "$@" | fmap 'x = n / 7' 'c = cumsum(n)' 't = upper(t)' | ffilter 'n % 3 != 0' | fsink -t jsonl | cksum
$ seq 90000 | awk 'BEGIN { print "n,t" } { print $1 "," ($1 % 5 ? "é" $1 : $1 % 35000 ? "\"a,\n\"\"b\"" : "5\" x") }' > in.csv
$ for lane in on off; do for threads in 1 2 9; do export SLUICE_LANE=$lane SLUICE_THREADS=$threads; sh run.sh in.csv; cat in.csv | sh run.sh; done; done | uniq | wc -l
1
$ csvsrc in.csv | fsink -t jsonl | wc -l
90000

=== memory stays under 100 MiB on a long input
unsanitized: it measures memory
--- peak
name=$1; shift; exec time -f %M -o "$name.peak" "$name" "$@"
$ export SLUICE_THREADS=2; { echo n,t; yes "12345,$(printf '%090d' 0)" | head -n 3000000; } | sh peak csvsrc | sh peak fmap 'm = n + 1' | sh peak ffilter 'm > 0' | sh peak fsink -t jsonl | sh peak jsonsrc | sh peak fcut m | fsink | wc -l
3000000
$ awk '$1 > 102400 { print FILENAME, $1 }' *.peak

=== memory stays under 100 MiB with the shortest rows, good or bad
unsanitized: it measures memory
$ export SLUICE_THREADS=2; { echo n; yes 1 | head -n 2000000; } | csvsrc | time -f %M -o map.peak fmap 'x = lpad(n, 100)' | time -f %M -o sink.peak fsink /dev/null
$ { echo n; yes x | head -n 500000; } | csvsrc | time -f %M -o skip.peak fmap --threads 2 --rejects /dev/null 'm = -n' > out
! skipped 500000
$ awk '$1 > 102400 { print FILENAME, $1 }' *.peak

=== a live input flows through record by record
--- talk.sh
# Sends each argument only when the answer to the one before has come.
mkfifo in out
sh -c "$1" < in > out &
exec 3> in 4< out
shift
for text; do printf "$text" >&3; read -r answer <&4; echo "$answer"; done
rm in out
$ bash talk.sh "csvsrc | fmap 'c = cumsum(n)' | fsink -t jsonl" 'n,t\n1,a\n2,"b' '\nc"\n' '3,d\r\n'
{"n":1,"t":"a","c":1}
{"n":2,"t":"b\nc","c":3}
{"n":3,"t":"d","c":6}
$ bash talk.sh 'jsonsrc | fcut n | fsink' '{"n":1}\n' '{\n "n": 2\n}\n{"n"' ':3}\n'
{"n":1}
{"n":2}
{"n":3}
$ bash talk.sh 'jsonsrc | fsink' '[{"n":1}' ',{"n":2}]'
{"n":1}
{"n":2}

=== a closed reader ends every stage quietly, even one that has nothing to write
$ seq inf | csvsrc --names n | ffilter 'n == 1' | fsink | head -n 2; echo "${PIPESTATUS[@]:1}"
n
1
0 0 0 0
$ yes '{"a":1}' | jsonsrc | fcut a | true; echo "${PIPESTATUS[@]:1}"
0 0 0

=== --skip-limit tolerates just so many
$ printf 'n\nx\n1\ny\n' > in.csv; csvsrc in.csv | fmap --skip-limit 2 'n = -n' | fsink
n
-1
! skipped 2 bad records; the first was in.csv:2
$ csvsrc in.csv | fmap --skip-limit 1 --rejects bad.jsonl 'n = -n' | fsink out.csv; echo $?; jq -c '[keys_unsorted, .record]' bad.jsonl
1
[["stage","class","file","line","message","record"],{"n":"x"}]
! in.csv:4
! --skip-limit 1

=== stages share one file of rejects, which each run starts afresh
$ seq 200000 | awk 'BEGIN { print "n,m" } { print $1 % 50000 == 1 ? $1 : $1 % 50000 == 2 ? "x,1" : $1 ",1" }' | sed '2i 0,0' > in.csv
$ for run in 1 2; do csvsrc --rejects bad.jsonl in.csv | fcut n | fmap --rejects ./bad.jsonl 'n = -n' | fsink | wc -l; done; jq -r '"\(.line) \(.stage)"' bad.jsonl | sort -n | paste -s -d ' '
199994
199994
3 csvsrc 4 fmap 50003 csvsrc 50004 fmap 100003 csvsrc 100004 fmap 150003 csvsrc 150004 fmap
! csvsrc: note: skipped 4
! fmap: note: skipped 4
$ printf 'n\n1\n' | csvsrc --rejects bad.jsonl > out; wc -c < bad.jsonl
0

=== the file of rejects is never the input
$ printf 'a,b\n1,2\n' > in.csv; csvsrc in.csv --rejects in.csv > out; echo $?; cat in.csv
2
a,b
1,2
! --rejects

=== an empty name for the rejects does not drop them
$ printf 'a,b\n1,2\n3\n' | csvsrc --rejects "$unset" > out
! --rejects takes a file
? 2

=== rejects that cannot be saved are a failure
$ printf 'n\nx\n' | csvsrc | fmap --rejects /dev/full 'n = -n' | fsink out.csv
! No space left
? 1

=== a redirected source or filter writes the format of the file's name
$ printf 'a\n1\n' | csvsrc > o.json; jsonsrc o.json | fmap 'b = 2' > o.tsv.gz; gzip -dc o.tsv.gz | tr '\t' '>'
a>b
1>2

=== the number of threads is checked
$ echo a | SLUICE_THREADS=many csvsrc > out
! SLUICE_THREADS must be a whole number
? 2
