csvsrc: its options, quoting, several files, compression and bad rows.

=== quotes hold delimiters, quotes and line ends
$ printf 'k,v\r\n"a,b","say ""hi"""\r\n"two\r\nlines",""\r\n3" nail,z' | csvsrc | fsink -t jsonl
{"k":"a,b","v":"say \"hi\""}
{"k":"two\r\nlines","v":null}
{"k":"3\" nail","v":"z"}

=== the delimiter is found, or given
$ for d in ';' '|' '\t'; do printf "a${d}b\nx,y${d}z\n" | csvsrc | fsink --no-header; done
"x,y",z
"x,y",z
"x,y",z
$ printf 'a:b\n1;2:3\n' | csvsrc -d : | fsink; printf 'a b\n1 2\n' | csvsrc --delimiter space | fsink
a,b
1;2,3
a,b
1,2
$ csvsrc -d ab > out
! --delimiter takes one ASCII character
? 2
$ csvsrc -d '"' > out
! must differ
? 2

=== --quote and --escape
$ printf 'a,b\n~x,y~,"z\n' | csvsrc --quote '~' | fsink -t jsonl
{"a":"x,y","b":"\"z"}
$ printf 'a,b\n"x,y"\n' | csvsrc --quote none | fsink -t jsonl
{"a":"\"x","b":"y\""}
--- e.csv
a,b
"say \"hi\"",C:\temp\,x
$ csvsrc --escape '\' e.csv | fsink -t jsonl
{"a":"say \"hi\"","b":"C:\\temp,x"}
$ csvsrc e.csv | fsink out.csv
! e.csv:2
! --escape
? 1

=== in TSV a quote that does not end its cell is a character
$ printf 'a\tb\n"Heat" (1995)\t"x\ty"\n' | csvsrc | fsink -t jsonl
{"a":"\"Heat\" (1995)","b":"x\ty"}

=== names
$ printf ' id ,x,x,,z\n1,2,3,4,5\n' | csvsrc | fsink
id,x,x_2,c4,z
1,2,3,4,5
$ printf '1,2\n' | csvsrc --no-header | fsink; printf '1,2\n' | csvsrc --names p,q | fsink
c1,c2
1,2
p,q
1,2

=== nothing, a header alone, and a row of one empty cell
$ csvsrc < /dev/null | fsink | wc -c; printf 'a,b' | csvsrc | fsink
0
a,b
$ printf 'a\n""\n\nx\n' | csvsrc | fsink -t jsonl
{"a":null}
{"a":"x"}

=== a row of the wrong width, and --ragged
--- r.csv
a,b
1,2
3
4,5,6
$ csvsrc r.csv | fsink out.csv
! csvsrc: r.csv:3: the row has 1 cell where 2 are expected
! --ragged
? 1
$ csvsrc --ragged r.csv | fsink
a,b,c3
1,2,
3,,
4,5,6
$ csvsrc --rejects bad.jsonl r.csv | fsink && jq -c '[.stage, .class, .file, .line, .record]' bad.jsonl
a,b
1,2
["csvsrc","parse","r.csv",3,"3"]
["csvsrc","parse","r.csv",4,"4,5,6"]
! skipped 2 bad records

=== an open quote cannot be skipped, as it would take the rows after it along
$ printf 'a,b\n1,2\n3,"open\n4,5\n6,7\n' | csvsrc --skip-limit 1 | fsink out.csv
! stdin:3
? 1

=== --skip-lines, --skip-last and --comment keep the line numbers
--- s.csv
p,q,r
s,t,u
n,m
# it's "1
1,2
x,4
end of report
$ csvsrc --skip-lines 2 --comment '#' --skip-last 1 s.csv | fsink
n,m
1,2
x,4
$ csvsrc --skip-lines 2 --comment '#' --skip-last 1 s.csv | fmap 'n = -n' | fsink out.csv
! s.csv:6
? 1

=== --skip-last reaches back over the border of a block
$ { echo n; seq 200000; } > n.csv; csvsrc --skip-last 150000 n.csv | fsink | tail -n 1
50000

=== which columns are numbers, and --text
--- t.csv
n,zip,gap,id
1.50,01067,NA,12
-2,10115,3,13
$ csvsrc --text id t.csv | fsink -t jsonl
{"n":1.50,"zip":"01067","gap":null,"id":"12"}
{"n":-2,"zip":"10115","gap":3,"id":"13"}
$ csvsrc --text zipp t.csv > out
! did you mean "zip"
? 2

=== a cell past the sample that is no number stays as it is
$ { echo n; seq 250000; echo 0042; } | csvsrc | fsink -t jsonl | tail -n 2
{"n":250000}
{"n":"0042"}

=== --decimal-mark, --date-order and --century-from settle what is open
--- o.csv
n;d
1,500;05/06/31
$ csvsrc --decimal-mark , --date-order mdy --century-from 1930 o.csv | fmap 'n = n + 1' 'd = date(d)' | fsink
n,d
2.500,1931-05-06
$ csvsrc o.csv | fmap 'n = n + 1' > out
! --decimal-mark
? 1
$ csvsrc o.csv | fmap 'd = date(d)' > out
! --century-from
? 1
$ csvsrc --century-from 1930 o.csv | fmap 'd = date(d)' > out
! --date-order
? 1

=== --encoding
$ printf 'w\ncaf\xe9 \x80\n' > w.csv; csvsrc --encoding cp1252 w.csv | fsink
w
café €
$ printf 'a\tb\né\t語\n' | iconv -t utf-16 | gzip | csvsrc --encoding utf-16 | fsink
a,b
é,語
$ csvsrc w.csv > out
! w.csv:2
! --encoding
? 1
$ csvsrc --encoding martian w.csv > out
! iconv -l
? 2

=== several files are combined by name
--- 1.csv
a,b
1,2
--- 2.csv
c;A
3;4
$ csvsrc --file-field from 1.csv 2.csv | fsink
a,b,c,from
1,2,,1.csv
4,,3,2.csv
! 2.csv: its fields differ
$ printf 'b,a\n5,6\n' | csvsrc 1.csv - | fsink
a,b
1,2
6,5
$ csvsrc --file-field a 1.csv > out
! another name
? 2
$ csvsrc 1.csv 3.csv | fsink
! cannot read 3.csv
? 1

=== gzip and zstd, by content and over many blocks
$ { echo n,t; seq -f '%g,"a,b"' 150000; } > in.csv; gzip -1 < in.csv > g; zstd -q in.csv -o z
$ csvsrc g | fsink | cmp - in.csv && cat z | csvsrc | fsink | cmp - in.csv
$ head -c -1 z > short; csvsrc short | fsink out.csv
! short: the zstd data is cut short
? 1
$ { head -c -8 g; printf 12345678; } > wrong; csvsrc wrong | fsink out.csv
! wrong: the gzip data is damaged
? 1

=== a cell may be larger than a block
$ { printf 'a,b\n1,"'; seq 300000; printf '"\nx,y\n'; } > big.csv; csvsrc big.csv | fsink | cmp - big.csv
$ cat big.csv | csvsrc | fmap 'a = -a' > out
! stdin:300003
? 1

=== what is no CSV is named
$ echo a | csvsrc | csvsrc > out
! records already
? 1
$ printf 'PK\3\4rest\n' | csvsrc > out
! Excel workbook
? 1
$ csvsrc . > out
! Is a directory
? 1
