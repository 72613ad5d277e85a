fhead.

=== ten by default, or as many as there are
$ { echo n; seq 12; } > in.csv; for n in '' '-n 0' '-n2' '--count 99'; do csvsrc in.csv | fhead $n | fsink | paste -s -d ' '; done
n 1 2 3 4 5 6 7 8 9 10
n
n 1 2
n 1 2 3 4 5 6 7 8 9 10 11 12

=== the count spans blocks, and ends an endless input quietly
$ seq inf | (set -o pipefail; csvsrc --names n | ffilter 'n % 2 == 0' | fhead --threads 4 -n 150000 | fsink) > out; echo $?; tail -n 1 out
0
300000

=== it does not wait for an idle input
$ mkfifo in; exec 3<> in; printf 'n\n1\n2\n' >&3; set -o pipefail; csvsrc in | fmap 'm = n' | fhead -n 1 | fsink
n,m
1,1

=== so many of each key
--- in.csv
k,j,n
12,a,1
012,a,2
12.0,b,3
,a,4
 12,a,5
,b,6
$ csvsrc in.csv | fhead -n 1 -k k | fcut n | fsink | paste -s -d ' '
n 1 2 4
$ csvsrc in.csv | fhead -n 1 --keys k,j | fcut n | fsink | paste -s -d ' '
n 1 2 3 4 6
$ csvsrc in.csv | fhead -k kk > out
! no field is named "kk"
? 2

=== a number and a string are one key
$ printf '{"k":7}\n{"k":"7"}\n{"k":null}\n{}\n' | jsonsrc | fhead -n 1 -k k | fsink
{"k":7}
{"k":null}

=== a failure before the count is reached is a failure
$ printf 'a,b\n1,2\n3,4\n5\n' | csvsrc | fhead -n 5 | fsink out.csv
! stdin:4
? 1

=== the count is a whole number
$ fhead -n 1.5 > out
! --count takes a whole number
? 2
