=== wider and back, where empty cells are left out
--- long.csv
shop,month,n,note
b,feb,1.10,x
a,jan,2,x
b,jan,3,x
$ csvsrc long.csv | fpivot -k shop --names month --values n | fsink wide.csv; cat wide.csv
shop,feb,jan
b,1.10,3
a,,2
$ csvsrc wide.csv | fpivot --longer -k shop --names month --values n | fsink
shop,month,n
b,feb,1.10
b,jan,3
a,jan,2

=== a repeated cell needs --agg
--- in.csv
k,name,value
a,x,1
b,x,5
a,x,2.5
$ csvsrc in.csv | fpivot -k k > out
! in.csv:2
! --agg sum
? 1
$ for f in sum last count median; do csvsrc in.csv | fpivot -k k --agg $f | fsink --no-header | paste -s -d ' '; done
a,3.5 b,5
a,2.5 b,5
a,2 b,1
a,1.75 b,5

=== a name that is taken or null gets a free one
$ printf 'k,name,value\na,k,1\na,,2\n' | csvsrc | fpivot -k k | fsink
k,k_2,null
a,1,2

=== JSON values keep their types
$ printf '%s\n' '{"k":1,"a":[1],"b":null}' '{"c":"2","k":2,"a":true}' | jsonsrc | fpivot --longer -k k | fpivot -k k | fsink
{"k":1,"a":[1],"c":null}
{"k":2,"a":true,"c":"2"}

=== spilling changes nothing
$ awk 'BEGIN { print "k,a,b"; for (i = 0; i < 30000; ++i) print i * 7919 % 30011 "," i "," (i % 3 ? "" : "x") }' > wide.csv
$ csvsrc wide.csv | fpivot --longer -k k | fsort name | fpivot -k k --memory 1M --threads 3 | fsink | cmp - wide.csv

=== no records
$ echo k,name,value | csvsrc | fpivot -k k | fsink
k
$ echo k,a | csvsrc | fpivot --longer -k k | fsink
k,name,value

=== wrong usage
$ fpivot > out
! give -k
? 2
$ fpivot -k k --agg upper > out
! --agg takes an aggregate
? 2
$ fpivot --longer -k name > out
! must all differ
? 2

=== a field that differs from a key only in case is kept
$ printf '%s\n' '{"id":1,"ID":2}' '{"id":3}' | jsonsrc | fpivot --longer -k id | fsink
{"id":1,"name":"ID","value":2}
