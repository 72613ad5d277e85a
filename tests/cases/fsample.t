=== so many distinct records, in input order
$ { echo n; seq 300000; } | csvsrc | fsample -n 70000 | fsink --no-header > out; sort -c -n -u out; wc -l < out
70000
$ { echo n; seq 50; } | csvsrc | fsample | fsink --no-header | wc -l
10

=== all of a short input, and the header of an empty one
$ printf 'a,b\n007,"x, y"\n1.10,NA\n' | csvsrc | fsample -n 3 | fsink
a,b
007,"x, y"
1.10,NA
$ echo a,b | csvsrc | fsample | fsink; printf 'a,b\n1,2\n' | csvsrc | fsample -n 0 | fsink
a,b
a,b

=== a seed fixes the choice, whatever the threads and the batches
$ seq 300000 > in.csv; csvsrc --names n in.csv | fsample -n 500 --seed 1 --threads 1 > a.csv
$ csvsrc --names n in.csv | fsample -n 500 --seed 1 --threads 7 | fsink | cmp - a.csv
$ sed 's/$/,padding that moves the ends of the batches/' in.csv | csvsrc --names n,x | fsample -n 500 --seed 1 | fcut n | fsink | cmp - a.csv
$ csvsrc --names n in.csv | fsample -n 500 --seed 2 | fsink | cmp -s - a.csv
? 1

=== without a seed, runs differ
$ seq 10000 | csvsrc --names n | cat > in.rec; cmp -s <(fsample < in.rec) <(fsample < in.rec)
? 1

=== every tenth of the input gets its share, within four standard deviations
$ seq 0 499999 | csvsrc --names n | fsample -n 10000 --seed 3 | fsink --no-header | awk '{ n[int($1 / 50000)]++ } END { for (i = 0; i < 10; i++) fair += n[i] > 880 && n[i] < 1120; print fair }'
10

=== neighbouring seeds choose independently
$ seq 3 | csvsrc --names n | cat > in.rec; for seed in $(seq 90); do fsample -n 1 --seed $seed < in.rec; done | fsink --no-header | sort | uniq -c | awk '$1 > 15 && $1 < 45 { print $2 }' | xargs
1 2 3

=== usage
$ fsample --seed abc < /dev/null > /dev/null
! --seed takes a whole number
? 2
