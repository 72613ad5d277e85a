What fzstd shares with fgzip is tested in fgzip.t.

=== bytes come back as they were
$ { seq 400000; head -c 100000 /dev/urandom; } > in; fzstd < in | zstd -d | cmp - in; zstd < in | fzstd -d | cmp - in
$ fzstd < /dev/null | zstd -d | wc -c
0

=== levels
$ seq 50000 | sed 's/.*/order & of customer &/' > in; fzstd -9 < in > a.zst; zstd -dc a.zst | cmp - in; fzstd -1 < in | cmp -s - a.zst
? 1

=== records
$ printf 'a\n1\n' | csvsrc | fzstd -t jsonl | zstd -d; printf 'a\n1\n' | csvsrc | fzstd -t rec | fsink
{"a":1}
a
1

=== a live input flows through
$ mkfifo seen; { echo first; cat seen; } | fzstd | fzstd -d | { read -r line; echo "$line" > seen; cat; }
first

=== after a failure upstream the archive has no end
$ printf 'a,b\n1,2\n1,2,3\n' | csvsrc | fzstd > a.zst; echo $?; zstd -t a.zst 2> /dev/null || echo broken
1
broken
! csvsrc: stdin:3:

=== -d takes only a whole archive
$ seq 1000 | fzstd | head -c -4 | fzstd -d > /dev/null
! the zstd data is cut short
? 1
$ echo text | fzstd -d
! the input is no zstd archive
? 1
