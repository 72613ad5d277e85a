--part K/N, on the three sources that have it.

=== shares are even, and in order they are the input
$ { echo n; seq 1000 1999; } > in.csv; for k in 1 2 3 4; do csvsrc --part $k/4 in.csv | fgroup 'n = count()' 'from = first(n)' | fsink --no-header; done
250,1000
250,1250
250,1500
250,1750
$ seq 100000 | sed 's/.*/{"n":&}/' > in.jsonl; for k in 1 2 3; do jsonsrc --part $k/3 in.jsonl; done | fsink | cmp - in.jsonl
$ for k in 1 2 3; do linesrc --part $k/3 < in.jsonl; done | fsink | cmp - in.jsonl

=== a quoted cell may look like many rows
$ { echo a,b; echo '1,"'; seq 200000 | sed 's/.*/&,&/'; echo '"'; echo 2,x; } > in.csv; for k in 1 2 3; do csvsrc --part $k/3 in.csv | fcut a | fsink | paste -sd' '; done
a
a
a 1 2

=== every share reads cells as the whole does
$ { echo 'd;p'; echo '31/01/2024;1,5'; yes '03/04/2024;1,250' | head -50; } > in.csv; csvsrc --part 2/2 in.csv | fmap 'd = date(d)' 'p = p * 2' | fhead -n 1 | fsink
d,p
2024-04-03,2.500

=== an error has the line of the whole file
$ { printf 'n,t\n1,"two\nlines"\n'; seq 2 90000 | sed 's/$/,t/'; echo x,t; } > in.csv; csvsrc --part 3/3 in.csv | fmap 'm = n + 1' | fsink out.csv
! in.csv:90003:
? 1
$ echo 1,2,3 >> in.csv; csvsrc --part 2/3 in.csv > out.csv; csvsrc --part 3/3 in.csv > out.csv
! in.csv:90004:
? 1

=== several files are divided as one
$ seq 10 19 > a; seq 20 49 > b; for k in 1 2; do linesrc --part $k/2 a b | fgroup 'a = first(line)' 'z = last(line)' | fsink --no-header; done
10,29
30,49

=== what cannot be divided is refused
$ echo n > in.csv; gzip -k in.csv; csvsrc --part 1/2 in.csv.gz > out
! in.csv.gz is an archive
? 2
$ cat in.csv | csvsrc --part 1/2 > out
! standard input is no file
? 2
$ csvsrc --part 1/2 --encoding cp1252 in.csv > out
! convert it to UTF-8
? 2
$ csvsrc --part 1/1 in.csv.gz | fsink
n
$ for part in 0/2 3/2 2 1/x 1/2/3 /2 1/100001; do csvsrc --part $part in.csv 2>&1 > out; done | grep -c 'takes K/N'
7
