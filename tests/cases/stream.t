The record stream and the lane, as seen from the shell.

=== the stream says what it is
$ echo a | csvsrc | head -n 1
sluice-records 1: pipe this through fsink to read it

=== a saved stream keeps types, shapes and places, also when compressed
$ printf '{"a":1.0}\n{"b":"x"}\n' > in.jsonl; jsonsrc in.jsonl | fmap 'd = date("2020-02-03")' | fsink s.rec.gz
$ fmap 't = typeof(d)' < s.rec.gz | fsink
{"a":1.0,"d":"2020-02-03","t":"date"}
{"b":"x","d":"2020-02-03","t":"date"}
$ fmap 'c = b + 1' < s.rec.gz > out
! in.jsonl:2
? 1

=== streams may follow each other, each through the lane
$ { echo n; seq 100000; } > a.csv; { csvsrc a.csv; csvsrc a.csv | ffilter 'n > 1'; csvsrc a.csv; } | fsink | cmp - <(cat a.csv; seq 2 100000; seq 100000)
$ { csvsrc a.csv; printf 'm\n1\n' | csvsrc; } | fsink out.csv
! a later stream has the field "m"
? 1

=== the saved stream of a failed run is refused
$ printf 'n\nx\n' | csvsrc | fmap 'm = -n' 2> /dev/null | cat > s.rec; fsink out.csv < s.rec
! from a run that failed: fmap: stdin:2
? 1

=== a damaged, short or newer stream is refused
$ printf 'w\nhello\n' | csvsrc | cat > s.rec; sed s/hello/jello/ s.rec | fsink out.csv
! damaged
? 1
$ head -c -24 s.rec | fsink out.csv
! cut short
? 1
$ sed '1s/records 1/records 2/' s.rec | fsink out.csv
! version 2
? 1
$ ls
s.rec

=== text is not a stream
$ echo '{"a":1}' | fhead > out
! jsonsrc
? 1
$ echo '<a/>' | fsink
! xmlsrc
? 1
$ fcut a < /dev/null > out
! the input is empty
? 1

=== what was filtered out does not leave the pipeline
$ { echo '{"keep":1}'; echo '{"secret":"hidden"}'; } | jsonsrc | ffilter 'keep == 1' | fsink s.rec; grep -c -a -e secret -e hidden s.rec
0
? 1

=== a reader that stalls gets the same records
$ { echo n; seq 999999; } > in.csv; csvsrc in.csv | fmap 'n = n + 0' | fsink | { sleep 0.4; cmp - in.csv; }

=== with few descriptors, and with the lane off at one end
$ { echo n; seq 300000; } > in.csv; (ulimit -n 32; csvsrc in.csv | ffilter true | fsink | cmp - in.csv)
$ csvsrc in.csv | SLUICE_LANE=off ffilter true | fcut n | fsink | cmp - in.csv
