=== numbers come first, then dates, text and nulls, in both directions
--- in.csv
id,v
1,b
2,
3,10
4,2024-01-02
5,-2.5
6,B
7,9
8,31 Jan 2023
$ csvsrc in.csv | fsort v | fcut id | fsink --no-header | paste -s -d ' '
5 7 3 8 4 6 1 2
$ csvsrc in.csv | fsort v:desc | fcut id | fsink --no-header | paste -s -d ' '
3 7 5 4 8 1 6 2
$ csvsrc in.csv | fsort v:text | fcut id | fsink --no-header | paste -s -d ' '
5 3 4 8 7 6 1 2

=== huge, tiny and close numbers sort by value, and keep their spelling
$ printf '%s\n' n 1e300 9007199254740993 -1e-300 0.00 9007199254740992 -1e300 1e-300 007 | csvsrc | fsort n | fsink --no-header | paste -s -d ' '
-1e300 -1e-300 0.00 1e-300 007 9007199254740992 9007199254740993 1e300

=== ties keep their order, and later fields break them
--- in.csv
a,b
1.0,x
2,y
1,z
1.00,y
$ csvsrc in.csv | fsort a:desc | fsink --no-header | paste -s -d ' '
2,y 1.0,x 1,z 1.00,y
$ csvsrc in.csv | fsort a b:desc | fsink --no-header | paste -s -d ' '
1,z 1.00,y 1.0,x 2,y

=== each file is read by its own date order
$ printf 'd\n13/01/2024\n03/02/2024\n' > a.csv; printf 'd\n01/14/2024\n02/01/2024\n' > b.csv; csvsrc a.csv b.csv | fsort d | fsink
d
13/01/2024
01/14/2024
02/01/2024
03/02/2024

=== JSON records keep their shapes and escapes
$ printf '%s\n' '{"s":"\u00e9\"","n":2e3}' '{}' '{"n":"7","l":[1]}' | jsonsrc | fsort n | fsink
{"n":"7","l":[1]}
{"s":"\u00e9\"","n":2e3}
{}

=== spilling changes nothing
$ awk 'BEGIN { print "k,i"; for (i = 0; i < 90000; ++i) print i * 7919 % 1000 - 500 "," i }' > in.csv; sed 1d in.csv | sort -s -t , -k1,1nr > right
$ csvsrc in.csv | fsort k:desc --memory 1M --threads 3 | fsink --no-header | cmp - right
$ csvsrc in.csv | fsort k:desc --threads 1 | fsink --no-header | cmp - right
$ csvsrc in.csv | TMPDIR=missing fsort k --memory 1M | fsink out.csv; echo $?; ls
1
in.csv
right
! TMPDIR

=== no records
$ echo a,b | csvsrc | fsort b | fsink
a,b
$ : | jsonsrc | fsort b | fsink

=== errors
$ printf 'd\n03/04/2024\n' | csvsrc | fsort d > out
! stdin:2
! --date-order
? 1
$ echo price | csvsrc | fsort prize > out
! did you mean "price"
? 2
$ printf 'n\n2\nx\n1\n' > in.csv; csvsrc in.csv | fsort n:desc | fmap 'm = -n' > out
! in.csv:3
? 1
$ fsort a --memory 1K > out
! at least 1M
? 2
