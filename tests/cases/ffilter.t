ffilter. The operators are in expressions.t.

=== records are kept unchanged, and null is false
--- in.csv
n,ok
05,yes
10,
,F
7.50,1
$ csvsrc in.csv | ffilter 'n < 10' | fsink
n,ok
05,yes
7.50,1
$ csvsrc in.csv | ffilter 'not ok' | fsink
n,ok
10,
,F
$ csvsrc in.csv | ffilter -- '-n < -8' | fsink --no-header
10,

=== a condition must be true or false
$ printf 'n\n1\n5\n' | csvsrc | ffilter n > out
! ffilter: stdin:3: n is "5", which is neither true nor false
? 1

=== a bad record can be skipped, or guarded against
$ printf 'n\n1\nmany\n3\n' > in.csv; csvsrc in.csv | ffilter --skip-limit 1 'n > 1' | fsink
n
3
! skipped 1 bad record
$ csvsrc in.csv | ffilter 'n != "many" and n > 1' | fsink
n
3

=== a JSON record that lacks the field has null
$ printf '{"a":1}\n{"b":{"c":2}}\n' | jsonsrc | ffilter 'a == null and b.c == 2' | fsink
{"b":{"c":2}}

=== row_number counts across blocks, and other windows belong in fmap
$ { echo n; seq 200000; } | csvsrc | ffilter 'row_number() % 90000 == 0' | fsink
n
90000
180000
$ ffilter 'lag(n) > 1' > out
! belongs in fmap
? 2

=== exactly one condition
$ ffilter > out
! give a condition
? 2
$ ffilter a == 1 > out
! one argument too many
? 2
