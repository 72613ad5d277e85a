fcut.

=== select, order and rename
--- in.csv
id,Name,q1,q2
1,"a,b",3,4
$ csvsrc in.csv | fcut q2 name key=id id | fsink
q2,name,key,id
4,"a,b",1,1
$ csvsrc in.csv | fcut 'Q?' '*' | fsink
q1,q2,id,Name
3,4,1,"a,b"
$ csvsrc in.csv | fcut -x 'q*' id | fsink
Name
"a,b"
$ csvsrc in.csv | fcut --rename q1=q2 q2=q1 | fsink
id,Name,q2,q1
1,"a,b",3,4

=== a field's own name wins over a pattern or a renaming
$ printf 'ok?,oks,a=b,b\n1,2,3,4\n' | csvsrc | fcut 'ok?' a=b | fsink
ok?,a=b
1,3

=== a name in another case must be the only one
$ printf 'ab,AB\n1,2\n' > in.csv; csvsrc in.csv | fcut AB | fsink
AB
2
$ csvsrc in.csv | fcut Ab > out
! no field is named "Ab"
? 2

=== a JSON record that lacks a field still lacks it
--- in.jsonl
{"a":1,"b":2,"c":3}
{"c":4}
{"b":5,"a":null}
$ jsonsrc in.jsonl | fcut b x=a | fsink
{"b":2,"x":1}
{}
{"b":5,"x":null}
$ jsonsrc in.jsonl | fcut --exclude c | fcut --rename z=a | fsink
{"z":1,"b":2}
{}
{"b":5,"z":null}

=== after fcut the fields are known, so CSV needs no temporary file
$ echo '{"a":1,"b":2}' | jsonsrc | fcut b | TMPDIR=/nowhere fsink -t csv
b
2

=== the named fields are the header even of no records
$ echo '[]' | jsonsrc | fcut a b | fsink -t csv
a,b

=== wrong usage
$ printf 'size,b\n1,2\n' > in.csv; csvsrc in.csv | fcut sise > out
! did you mean "size"
? 2
$ csvsrc in.csv | fcut 'z*' > out
! "z*"
? 2
$ csvsrc in.csv | fcut b b=size > out
! two fields would be named "b"
? 2
$ csvsrc in.csv | fcut --rename b=size > out
! two fields would be named "b"
? 2
$ csvsrc in.csv | fcut -x '*' > out
! drops every field
? 2
$ fcut --rename b > out
! NEW=OLD
? 2
$ fcut -x --rename a=b > out
! do not go together
? 2
