The aggregates themselves are in aggregates.t.

=== a record for each key, in order of first appearance
--- in.csv
shop,kind,n
b,x,1.0
a,x,2
b,y,1
,x,4
b,x,5
$ csvsrc in.csv | fgroup -k shop | fsink
shop,count
b,3
a,1
,1
$ csvsrc in.csv | fgroup -k kind,shop 'total = sum(n)' 'each = total / count()' 'tag = upper(kind)' | fsink
kind,shop,total,each,tag
x,b,6.0,3,X
x,a,2,2,X
y,b,1,1,Y
x,,4,4,X
$ csvsrc in.csv | fgroup -k n | fhead -n 1 | fsink
n,count
1.0,2

=== in JSON, a missing key is null
$ printf '%s\n' '{"k":"a\""}' '{}' '{"k":null}' '{"z":1,"k":"\u0061\""}' | jsonsrc | fgroup -k k | fsink
{"k":"a\"","count":2}
{"k":null,"count":2}

=== no records make no groups, or one without keys
$ echo a,b | csvsrc | fgroup -k a | fsink
a,count
$ : | jsonsrc | fgroup | fsink
{"count":0}

=== a skipped record counts in no aggregate
$ printf 'k,v\na,1\na,x\n' > in.csv; csvsrc in.csv | fgroup -k k 'n = count()' 's = sum(v)' --rejects bad.jsonl | fsink; jq -c '[.line, .record]' bad.jsonl
k,n,s
a,1,1
[3,{"k":"a","v":"x"}]
! skipped 1
$ csvsrc in.csv | fgroup 's = sum(v)' > out
! in.csv:3: v is "x"
? 1

=== spilling changes nothing
$ awk 'BEGIN { print "k,v"; for (i = 0; i < 90000; ++i) print "k" i * 7919 % 30011 "," i }' > in.csv
$ awk -F , 'NR > 1 { if (!n[$1]++) keys[++size] = $1; s[$1] += $2; l[$1] = $2 } END { for (i = 1; i <= size; ++i) { k = keys[i]; print k "," n[k] "," s[k] "," l[k] } }' in.csv > right
$ csvsrc in.csv | fgroup -k k 'n = count_distinct(v)' 's = sum(v)' 'l = last(v)' --memory 1M --threads 3 | fsink --no-header | cmp - right
$ for size in 1M 1G; do csvsrc in.csv | fgroup -k k 'm = median(v)' 'l = list(v)' 'd = stddev(v)' 'x = max(v)' --memory $size | fsink $size.csv; done; cmp 1M.csv 1G.csv

=== wrong usage
$ fgroup -k k 'x = v' > out
! v has many values in a group
? 2
$ fgroup 'x = sum(max(v))' > out
! cannot be inside another
? 2
$ fgroup -k k 'k = count()' > out
! "k" is a key
? 2
$ fgroup 'x = cumsum(count())' > out
! belongs in fmap
? 2
$ fgroup 'x = avg(v)' > out
! no function is named "avg"
? 2

=== counts can be counted
$ printf '%s\n' k a b a c | csvsrc | fgroup -k k | fgroup -k count | fsink
count,count_2
2,1
1,2
