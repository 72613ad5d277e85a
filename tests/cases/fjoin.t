=== every kind, in the left side's order; null keys match nothing
--- left.csv
k,v
b,1
c,2
,3
a,4
--- right.csv
k,v
a,x
d,y
b,z
,n
b,w
$ csvsrc left.csv | fjoin -k k right.csv | fsink
k,v,v_right
b,1,z
b,1,w
a,4,x
$ for how in left right full semi anti; do csvsrc left.csv | fjoin -k k --how $how right.csv | fsink --no-header | paste -s -d ' '; done
b,1,z b,1,w c,2, ,3, a,4,x
b,1,z b,1,w a,4,x d,,y ,,n
b,1,z b,1,w c,2, ,3, a,4,x d,,y ,,n
b,1 a,4
c,2 ,3

=== keys of several fields, with other names, across formats
--- right.jsonl
{"id":7,"c":"x","tags":["\u00e9"]}
{"c":"y","id":7,"more":true}
$ printf 'n,c\n7.0,y\n007,x\n7,x\n7,\n' | csvsrc --text c | fjoin -k n=id,c right.jsonl | fcut c tags more | fsink -t jsonl
{"c":"y","tags":null,"more":true}
{"c":"x","tags":["\u00e9"],"more":null}

=== a clashing name gets a free one
$ printf 'k,v\n1,c\n' > right.csv; printf 'k,v,v_right\n1,a,b\n' | csvsrc | fjoin -k k right.csv | fsink
k,v,v_right,v_right_2
1,a,b,c

=== the file is read strictly, and --from gives it options
$ printf 'k,w\n1,a\n2,b,extra\n3,c\n' > right.csv; printf 'k\n3\n' > left.csv; csvsrc left.csv | fjoin -k k right.csv --skip-limit 5 > out
! right.csv:3
? 1
$ csvsrc left.csv | fjoin -k k --from 'csvsrc right.csv --skip-limit 1' | fsink
k,w
3,c
! skipped 1
$ csvsrc left.csv | fjoin -k k --from 'csvsrc missing.csv' | fsink out.csv; echo $?; test ! -e out.csv
1
! missing.csv

=== a side without records
$ printf 'k,v\n1,a\n' > some.csv; echo k,w > none.csv; csvsrc some.csv | fjoin -k k --how left none.csv | fsink
k,v,w
1,a,
$ csvsrc none.csv | fjoin -k k --how full some.csv | fsink
k,w,v
1,,a

=== spilling changes nothing
$ awk 'BEGIN { print "k,l"; for (i = 0; i < 30000; ++i) print i * 7919 % 25013 "," i }' > left.csv
$ awk 'BEGIN { print "k,r"; for (i = 0; i < 30000; ++i) print (i % 100 ? i * 31 % 20011 + 15000 : "") "," i }' > right.csv
$ for how in inner left right full semi anti; do for size in 1M 1G; do csvsrc left.csv | fjoin -k k --how $how --memory $size right.csv | fsink $size.csv; done; cmp 1M.csv 1G.csv; done
$ awk -F , 'NR == FNR { right[$1]; next } !($1 in right)' right.csv left.csv | cmp - <(sed 1d 1M.csv)

=== wrong usage
$ echo k > right.csv; echo k | csvsrc | fjoin -k k=z right.csv > out
! "z"
? 2
$ fjoin right.csv > out
! give -k
? 2
$ fjoin -k k --how outer right.csv > out
! --how takes
? 2

=== the file of rejects is never the right side
$ printf 'k\n1\n' > right.csv; echo k | csvsrc | fjoin -k k right.csv --rejects right.csv > out; cat right.csv
k
1
! would overwrite right.csv

=== the fields of an empty JSON input stay unknown
$ { echo k,w; seq -f '%g,some text' 30000; } > right.csv; : | jsonsrc | fjoin -k k right.csv | fmap 'b = a + k' | fsink
$ echo '{"k":1,"a":2}' | jsonsrc | ffilter false | fjoin -k k right.csv --memory 1M | fmap 'b = a + k' | fsink
