How cells are read as dates and times.

=== spellings of a day
$ printf '%s\n' d 2025-03-14 2025/3/14 14.03.2025 '14 Mar 2025' 14-Mar-2025 '"March 14th, 2025"' '"Fri, 14 Mar 2025"' 14MAR2025 > d.csv
$ csvsrc d.csv | fmap 'd = date(d)' | fgroup -k d | fsink
d,count
2025-03-14,8
$ csvsrc d.csv | fgroup -k d | fsink
d,count
2025-03-14,8

=== spellings of a time
$ printf '%s\n' t '2025-03-14 15:04:00' 2025-03-14T15:04:00Z 2025-03-14T16:04+01:00 '3/14/2025 3:04 PM' 2025-03-14T15:04:00.0000000001Z | csvsrc | fmap 't = epoch(t)' | fgroup -k t | fsink
t,count
1741964640,5

=== what only looks like an ISO date is none
$ printf '%s\n' t 2025-02-29 2025-13-01 2025-0a-01 '2025-03-14 24:00:00' 2025-03-14T10:60:00 2024-02-29 | csvsrc | fmap 't = try(day(t), 0)' | fsink | paste -sd' '
t 0 0 0 0 0 29

=== one day over 12 settles the order, in any format
$ printf 'd\n02/03/2025\n01/04/2025\n25/02/2025\n' > d.csv; csvsrc d.csv | fsink d.jsonl; csvsrc d.csv | fsink d.json; csvsrc d.csv | fsink d.xml
$ for s in 'csvsrc d.csv' 'jsonsrc d.jsonl' 'jsonsrc d.json' 'xmlsrc d.xml'; do $s | fsort d | fsink -t csv | paste -sd' '; done | uniq -c
      4 d 25/02/2025 02/03/2025 01/04/2025
$ csvsrc d.csv | ffilter 'd > "03/03/2025" or d < "01/03/2025"' | fsink
d
01/04/2025
25/02/2025

=== an open order or century names its option
$ printf 'd\n02.03.2025\n' | csvsrc | fmap 'm = month(d)' | fsink out.csv
! stdin:2: d is "02.03.2025", which could have the day or the month first; give the source --date-order
? 1
$ printf 'd\n14-Mar-25\n' | csvsrc | fsort d | fsink out.csv
! --century-from
? 1

=== another order after the sample is an error
$ { echo d; yes 25/02/2025 | head -n 120000; echo 02/26/2025; } | csvsrc | fgroup 'd = max(d)' | fsink
! stdin:120002: d is "02/26/2025", which is no date in the order of the others
? 1

=== a day is one key in a join, however each side spells it
--- de.csv
d;n
25.02.2025;a
02.03.2025;b
--- iso.jsonl
{"d":"2025-03-02","m":"y"}
{"d":"2025-02-25","m":"x"}
--- same.jsonl
{"d":"02.03.2025","m":"y"}
{"d":"25.02.2025","m":"x"}
--- open.csv
d,m
02.03.2025,y
03.03.2025,z
$ for f in iso same; do csvsrc de.csv | fjoin -k d $f.jsonl | fcut n m | fsink | paste -sd' '; done
n,m a,x b,y
n,m a,x b,y
$ csvsrc de.csv | fjoin -k d open.csv | fsink out.csv
! de.csv:2: d is
! can be read two ways
! --date-order
? 1
$ csvsrc de.csv | fjoin -k d --from 'csvsrc --date-order dmy open.csv' | fcut n m | fsink
n,m
b,y
$ csvsrc open.csv | fjoin -k d open.csv | fgroup -k d | fsink
d,count
02.03.2025,1
03.03.2025,1

=== the day that settles the order of JSON strings may come late in the sample
$ { yes '{"d":"02/03/2025"}' | head -n 20000; echo '{"d":"02/13/2025"}'; } | jsonsrc | fmap 'm = month(d)' | fgroup -k m | fsink
{"m":2,"count":20001}
