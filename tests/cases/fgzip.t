fgzip, and all that it shares with fzstd.

=== bytes come back as they were, and the archive does not depend on the threads
$ { seq 400000; head -c 100000 /dev/urandom; } > in; fgzip < in > a.gz; gzip -dc a.gz | cmp - in; fgzip -d < a.gz | cmp - in
$ fgzip --threads 1 < in | cmp - a.gz; gzip < in | fgzip -d | cmp - in
$ for text in s sluice-record; do printf $text | fgzip | gzip -d; echo; done
s
sluice-record

=== an archive is compressed again, not unpacked
$ echo a | fgzip | fgzip | gzip -d | gzip -d
a

=== empty input gives a valid archive
$ fgzip < /dev/null > a.gz; gzip -t a.gz && fgzip -d < a.gz | wc -c
0

=== levels
$ seq 50000 | sed 's/.*/order & of customer &/' > in; [ $(fgzip -9 < in | wc -c) -lt $(fgzip -1 < in | wc -c) ]
$ for level in 2 3 4 5 6 7 8; do fgzip -$level < in | gzip -d | cmp - in; done
$ fgzip -19 < in
! give one level
? 2

=== records are written as fsink would
--- in.csv
a,b
1,x
$ csvsrc in.csv | fgzip | gzip -d; csvsrc in.csv | fgzip -t tsv | gzip -d | tr '\t' ' '
a,b
1,x
a b
1 x
$ csvsrc in.csv | fgzip > out.jsonl.gz; gzip -dc out.jsonl.gz
{"a":1,"b":"x"}
$ csvsrc in.csv | fgzip -t rec | fgzip -d | fcut b | fsink
b
x
$ printf '{"a":1}\n{"b":2}\n' | jsonsrc | fgzip -t csv | gzip -d
a,b
1,
,2
$ fgzip -t jsonl < in.csv > /dev/null
! put csvsrc
? 1

=== a live input flows through
$ mkfifo seen; { echo first; cat seen; } | fgzip | fgzip -d | { read -r line; echo "$line" > seen; cat; }
first

=== after a failure upstream the archive has no end
$ printf 'a,b\n1,2\n1,2,3\n' | csvsrc | fgzip > a.gz; echo $?; gzip -t a.gz 2> /dev/null || echo broken
1
broken
! csvsrc: stdin:3:

=== nor has it if fgzip is killed between two blocks
$ mkfifo in; fgzip < in > a.gz & exec 3> in; echo a >&3; until [ -s a.gz ]; do sleep 0.02; done; kill $!; wait; gzip -t a.gz 2> /dev/null || echo broken
broken

=== a closed reader ends it quietly
$ yes | fgzip | head -c 1 > /dev/null; echo ${PIPESTATUS[1]}
0

=== -d takes only a whole archive
$ seq 1000 | gzip | head -c -3 | fgzip -d > /dev/null
! the gzip data is cut short
? 1
$ { echo a | gzip; echo some text after it; } | fgzip -d > /dev/null
! the gzip data is damaged
? 1
$ echo text | fgzip -d
! the input is no gzip archive
? 1
$ fgzip -d < /dev/null
! the input is empty
? 1
$ echo a | fzstd | fgzip -d
! use fzstd -d
? 1

=== a full disk is a failure
$ echo a | fgzip > /dev/full
! cannot write standard output
? 1

=== no binary goes to a terminal
$ python3 -c 'import pty, subprocess; print(subprocess.run("fgzip", input=b"a", stdout=pty.openpty()[1]).returncode)'
2
! binary data to the terminal

=== usage
$ fgzip in.csv
! takes no file names
? 2
$ fgzip -d -t csv
! do not go together
? 2

=== records that are being packed do not pass for a whole archive after a kill
$ mkfifo feed; csvsrc < feed | fgzip > out.gz & exec 3> feed; printf 'a\n1\n' >&3; until [ -s out.gz ]; do sleep 0.02; done; { kill -9 $!; exec 3>&-; wait; } 2> /dev/null; gzip -t out.gz 2> /dev/null || echo broken
broken
