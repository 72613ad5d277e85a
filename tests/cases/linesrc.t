=== plain lines come out as they went in
$ printf '"quoted" start, comma\n\n  spaces \t\n007\n""\nNA\n' > a.txt; linesrc a.txt | fsink | cmp - a.txt
$ linesrc a.txt > b.txt; cmp a.txt b.txt
$ linesrc a.txt | fsink -t jsonl
{"line":"\"quoted\" start, comma"}
{"line":""}
{"line":"  spaces \t"}
{"line":"007"}
{"line":"\"\""}
{"line":"NA"}

=== any line ends, a byte order mark, no last line end, and no input
$ printf '\xef\xbb\xbfa\r\nb\rc\n\r\nd' | linesrc | fsink | tr '\n' '|'; echo
a|b|c||d|
$ linesrc < /dev/null | fsink | wc -c
0

=== lines that gain a field are written as CSV
$ printf '3\n4\n' | linesrc | fmap 'twice = line * 2' | fsink
line,twice
3,6
4,8
$ printf 'one\n\ntwo\n' | linesrc | ffilter 'not contains(line, "tw")' | fsink | wc -l
2

=== many blocks keep their order and their line numbers
$ seq 400000 > n.txt; linesrc --threads 4 n.txt | fsink | cmp - n.txt
$ gzip -1 < n.txt | linesrc | SLUICE_LANE=off fsink | cmp - n.txt
$ echo oops >> n.txt; linesrc --regex '^(?P<n>\d+)$' n.txt | fsink out.csv; test ! -e out.csv
! linesrc: n.txt:400001: "oops" does not match --regex
$ linesrc --comment 1 n.txt | fmap 'x = line + 1' | fsink out.csv
! n.txt:400001:
? 1

=== leaving lines out, encodings and file names
$ printf 'title\n# note\ncaf\xe9\ntotal\n' > a.txt
$ linesrc --skip-lines 1 --skip-last 1 --comment '#' --encoding latin1 --file-field from a.txt | fsink
line,from
café,a.txt
$ linesrc a.txt > out.txt
! linesrc: a.txt:3:
! --encoding
? 1

=== named groups are fields, and are sampled
--- app.log
at 31.01.2024 ann paid 1.234,50 "thanks"

at 02.03.2024 bob paid 7,25
$ linesrc --regex '(?P<day>[\d.]+) (?<who>\w+) (paid) (?P<sum>\S+)(?: (?P<note>.*))?' app.log | fsink a.rec; fsink -t jsonl < a.rec
{"day":"31.01.2024","who":"ann","sum":"1.234,50","note":"\"thanks\""}
{"day":"02.03.2024","who":"bob","sum":"7,25","note":null}
$ fmap 'sum = sum * 2' 'day = month(day)' < a.rec | fsink
day,who,sum,note
1,ann,2469.00,"""thanks"""
3,bob,14.50,

=== a line that does not match can be set aside
$ printf 'a=1\nb\nc=3\n' | linesrc --regex '(?P<k>\w)=(?P<v>\d)' --rejects bad.jsonl | fsink -t jsonl
{"k":"a","v":1}
{"k":"c","v":3}
! skipped 1
$ jq -c '[.class, .line, .record]' bad.jsonl
["parse",2,"b"]

=== fixed widths count characters and drop padding
--- a.txt
Zoë  |  12007
東京   |-3.5010
Al   |
$ linesrc --widths name:5,:1,qty:4,code:3 a.txt | fsink -t jsonl
{"name":"Zoë","qty":12,"code":"007"}
{"name":"東京","qty":-3.5,"code":"010"}
{"name":"Al","qty":null,"code":null}
$ linesrc --widths 5,8 --text c2 a.txt | fsink
c1,c2
Zoë,|  12007
東京,|-3.5010
Al,|

=== text beyond the last width is not dropped
$ printf 'ab12  \ncd345\n' | linesrc --widths k:2,n:2 | fsink out.csv
! linesrc: stdin:2: the line goes on with "5" after the 4 characters of --widths
? 1

=== wrong options
$ linesrc --regex '(\d+)' < /dev/null > out
! needs a named group
? 2
$ linesrc --regex '(?P<a>' < /dev/null > out
! --regex is malformed
? 2
$ linesrc --widths a:2,b < /dev/null > out
! --widths has "b" where
? 2
$ linesrc --widths a:2,a:1 < /dev/null > out
! names "a" twice
? 2
$ linesrc --widths qty:2 --text qyt < /dev/null > out
! did you mean "qty"
? 2
$ linesrc --widths a:2 --regex '(?P<a>.)' < /dev/null > out
! --regex
? 2
