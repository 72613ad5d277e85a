=== the last records, ten unless told
$ { echo n; seq 12; } | csvsrc | ftail | fsink | xargs
n 3 4 5 6 7 8 9 10 11 12
$ printf 'a,b\n007,"x, y"\n1.10,NA\n' | csvsrc | ftail -n 5 | fsink
a,b
007,"x, y"
1.10,NA

=== across batches, full and sparse
$ { echo n; seq 400000; } > in.csv; csvsrc in.csv | ftail -n 250001 | fsink --no-header | cmp - <(seq 150000 400000)
$ csvsrc in.csv | ffilter 'n % 90000 == 0' | ftail -n 3 | fsink | xargs
n 180000 270000 360000
$ csvsrc in.csv | ffilter 'n < 3' | ftail -n 1 | fsink | xargs
n 2

=== the header comes through without records
$ printf 'a,b\n1,2\n' | csvsrc | ftail -n 0 | fsink; echo a,b | csvsrc | ftail | fsink
a,b
a,b

=== records keep their own fields, and their lines
$ printf '{"z":0}\n{"b":1,"a":2}\n{"a":[3]}\n' | jsonsrc | ftail -n 2 | fsink
{"b":1,"a":2}
{"a":[3]}
$ printf 'n\n1\n2\nx\n' | csvsrc | ftail -n 2 | fmap 'm = n + 1' > /dev/null
! fmap: stdin:4:
? 1

=== nothing comes of a failed input
$ printf 'a,b\n1,2\n1,2,3\n' | csvsrc | ftail | fsink
! csvsrc: stdin:3:
? 1

=== usage
$ ftail -n x < /dev/null > /dev/null
! --count takes a whole number
? 2
