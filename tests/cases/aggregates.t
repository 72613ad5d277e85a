The aggregates of fgroup and fmap, and rank().

=== each passes over nulls
--- in.csv
k,v
a,
a,0.10
a,4
a,-2.5
a,4.0
a,NA
b,
$ csvsrc in.csv | fgroup -k k 'r = [count(), count(v), count_distinct(v), sum(v), mean(v), min(v), max(v), median(v), first(v), last(v), list(v)]' | fsink -t jsonl
{"k":"a","r":[6,4,3,5.60,1.4,-2.5,4,2.05,0.10,4.0,[0.10,4,-2.5,4.0]]}
{"k":"b","r":[1,0,0,0,null,null,null,null,null,null,[]]}

=== a quantile is exact between its neighbours
$ printf '%s\n' v 40 10 20.5 30 | csvsrc | fgroup 'r = [quantile(v, 0), quantile(v, 0.1), quantile(v, 0.75), quantile(v, 1)]' | fsink -t jsonl
{"r":[10,13.15,32.5,40]}
$ fgroup 'q = quantile(v, 95)' > out
! from 0 to 1
? 2
$ fgroup 'q = quantile(v, v)' > out
! the same for all records
? 2

=== the deviation is a sample's, and survives large values
$ printf '%s\n' k,v a,1000000002 a,1000000004 a,1000000006 b,1 | csvsrc | fgroup -k k 'd = stddev(v)' | fsink
k,d
a,2
b,

=== a sum is exact to 38 digits, and a double beyond
$ printf '%s\n' v 99999999999999999999 0.01 -1 | csvsrc | fgroup 's = sum(v)' | fsink --no-header
99999999999999999998.01
$ printf '%s\n' v 1e308 1e307 | csvsrc | fgroup 's = sum(v)' | fsink --no-header
1.1e+308
$ printf '%s\n' v 1e308 1e308 | csvsrc | fgroup 's = sum(v)' > out
! no finite number
? 1

=== the least and greatest dates stay dates, as they were spelled
$ printf '%s\n' d 13/01/2024 02/03/2023 01/02/2024 | csvsrc | fgroup 'a = min(d)' 'b = max(d)' 'm = month(b)' | fsink
a,b,m
02/03/2023,01/02/2024,2

=== fmap gives each record the aggregate of its key, which may be null
--- in.csv
k,v
a,1
,5
a,3
,0
$ csvsrc in.csv | fmap -k k 'share = v / sum(v)' 'n = count()' 'spread = max(v - mean(v))' | fsink
k,v,share,n,spread
a,1,0.25,2,1
,5,1,2,2.5
a,3,0.75,2,1
,0,0,2,2.5

=== ties share a rank, and leave a gap
$ printf '%s\n' k,v a,10 a,9 b,1 a,10.0 a, a,11 | csvsrc | fmap -k k 'up = rank(v)' 'down = rank(v, "desc")' | fsink
k,v,up,down
a,10,2,2
a,9,1,4
b,1,1,1
a,10.0,2,2
a,,,
a,11,4,1
$ fmap 'r = rank(v, "down")' > out
! "asc" or "desc"
? 2

=== a record that fails after the first pass is saved as it came
$ printf 'v\n1\nx\n' | csvsrc | fmap 'r = v * count()' --rejects bad.jsonl | fsink; jq -c '[.line, .record]' bad.jsonl
v,r
1,2
[3,{"v":"x"}]
! skipped 1

=== spilling changes nothing
$ awk 'BEGIN { print "k,v"; for (i = 0; i < 60000; ++i) print i % 20000 "," i }' > in.csv
$ awk -F , 'NR > 1 { print $0 "," 3 * $1 + 60000 "," 3 - int($2 / 20000) }' in.csv > right
$ csvsrc in.csv | fmap -k k 's = sum(v)' 'r = rank(v, "desc")' --memory 1M --threads 3 | fsink --no-header | cmp - right

=== the fields of an empty JSON input stay unknown
$ : | jsonsrc | fmap 's = sum(v)' 'r = rank(v)' | fcut a | fsink

=== ranks beyond those that fit in memory are sorted back, nulls among them
$ seq 100000 | csvsrc --names n | fmap 'v = if(n % 3 != 0, 100001 - n)' | fmap 'r = rank(v)' --memory 1M | ffilter 'n in [1, 3, 50000, 99999, 100000]' | fcut n r | fsink
n,r
1,66667
3,
50000,33334
99999,
100000,1
