Within the limits, time and memory grow only with the input.
The programs in this folder are on PATH.

=== 20,000 columns go through every tool
--- through
# Prints the width and the length of what comes out of a pipeline.
capped 400 "csvsrc in.csv | $1 | fsink -t csv" | awk -F , 'END { print NF, NR - 1 }'
$ awk 'BEGIN { for (r = 0; r <= 20; ++r) for (c = 1; c <= 20000; ++c) printf "%s%s", r ? r * c % 23 : "c" c, c < 20000 ? "," : "\n" }' > in.csv
$ for p in 'fcut "c*"' 'ffilter "c1 > 0"' 'fvalidate "c20000 >= 0"' 'fmap "c2 = sum(c1)"' 'fhead -k c1' 'ftail -n 20' 'fsample -n 20' 'fsort --memory 1M c7' funiq 'ftee "fsink /dev/null"' 'fmap "c2 = [1]" | funnest c2' 'fpivot --longer -k c1 | fpivot -k c1'; do sh through "$p"; done | uniq -c
     12 20000 20
$ for p in 'fsink -t jsonl | jsonsrc' 'fsink -t xml | xmlsrc' 'fsink -t rec.zst | cat' 'fgzip | csvsrc' 'fsink --by c1 o/{c1}.csv; csvsrc o/*'; do sh through "$p"; done | uniq -c
      5 20000 20
$ sh through 'fjoin -k c1 --how full --memory 1M in.csv'; sh through fstats; sh through 'fgroup -k $(seq -s , -f c%g 1000)'
39999 20
8 20000
1001 20
$ for p in 'fsink -t md' 'fsink -t table' 'fplot bar c1 c2 -t text'; do capped 400 "csvsrc in.csv | $p > out" && echo done; done | uniq -c
      3 done
$ capped 400 'csvsrc in.csv | sqlitesink x.db t'
! over 2000 fields
? 1

=== fcut can name all of 20,000 columns
$ { seq -s , -f c.%g 20000; yes "$(seq -s , 20000)" | head -n 200; } > in.csv
$ capped 400 'csvsrc in.csv | fcut --rename $(seq 20000 | sed "s/.*/d&=C.&/") | fcut $(seq -f d%g 20000 -1 1) | fsink' | uniq | cut -d , -f 1,20000
d20000,d1
20000,1

=== JSON whose keys never repeat
--- through
capped 400 "jsonsrc in.jsonl | $1 | fsink -t jsonl" | tee out | wc -l
$ seq 100000 | sed 's/.*/{"id":&,"k&":1}/' > in.jsonl
$ for p in 'fcut "*"' 'fcut --rename n=id | fcut --rename id=n' 'fhead -k id' 'ftail -n 100000' 'fsort --memory 1M id' funiq 'fjoin -k id --how semi in.jsonl' 'fsink -t rec'; do sh through "$p"; cmp out in.jsonl; done | uniq -c
      8 100000
$ for p in 'fmap "s = sum(id)"' 'fgroup -k id' 'fpivot --longer -k id' 'fsample -n 1000' fstats 'fsink -t xml | xmlsrc'; do sh through "$p"; done | paste -sd ' '
100000 100000 100000 1000 100001 100000

=== one huge group
--- last
SLUICE_MEMORY=4000000 capped 150 "csvsrc in.csv | $1 | ftail -n 1 | fsink --no-header"
$ { echo k,v; seq -f a,%.0f 1000000; } > in.csv; printf 'k,w\na,7\n' > one.csv
$ sh last 'fgroup -k k "m = median(v)" "d = count_distinct(v)" "l = len(list(v))"'
a,500000.5,1000000,1000000
$ sh last 'fmap -k k "r = rank(v)" "q = quantile(v, 0)" "m = rolling_mean(v, 500000)" "l = lag(v, 500000)"'
a,1000000,1000000,1,750000.5,500000
$ sh last 'fsort k'; sh last 'fjoin -k k one.csv'; sh last 'fhead -n 1 | fcut k | fjoin -k k in.csv'
a,1000000
a,1000000,7
a,1000000

=== a million tiny batches
--- pipeline
fmap 'c = cumsum(v)' | ffilter 'c > 0' | fjoin -k k one.csv | fcut c | fsort c:desc | fhead -n 1 | fsink
$ printf 'k,v\na,2\n' > one.csv; csvsrc one.csv | fsink one.rec
$ tiny_batches 1000000 < one.rec | capped 150 'frun --case II "$(cat pipeline)"'
c
2000000

=== tools that hold records do not hold a buffer for each tiny batch
$ printf 'v\n2\n' | csvsrc | fsink one.rec
$ for p in 'ftail -n 50000' 'fsample -n 50000' 'fmap "r = rank(v)"' 'fsink -t csv.gz | csvsrc' 'sqlitesink x.db t; sqlitesrc x.db t'; do capped 150 "tiny_batches 50000 < one.rec | $p | fgroup 's = sum(v)' | fsink --no-header"; done | uniq -c
      5 100000
