=== the format goes by -t, the name, the options or the source
--- a.csv
id,name,price
007,"Ann, B",1.10
8,,12
$ csvsrc a.csv | fsink | cmp - a.csv
$ csvsrc a.csv | fsink b.TSV; tr '\t' '|' < b.TSV
id|name|price
007|Ann, B|1.10
8||12
$ csvsrc a.csv | fsink > b.jsonl; jsonsrc b.jsonl | fsink
{"id":"007","name":"Ann, B","price":1.10}
{"id":"8","name":null,"price":12}
$ csvsrc a.csv | fsink -t json b.csv; cat b.csv
[
{"id":"007","name":"Ann, B","price":1.10},
{"id":"8","name":null,"price":12}
]
$ jsonsrc b.jsonl | fsink -d ';' --decimal-mark , --no-header
007;Ann, B;1,10
8;;12
$ csvsrc a.csv | fsink b.rec; fsink < b.rec | cmp - a.csv
$ csvsrc a.csv | fcut name price | fsink -t table | sed -n '1p;3p'
name    price
Ann, B   1.10
$ csvsrc a.csv | fsink b.xlsx
! .xlsx files cannot be written
? 2
$ csvsrc a.csv | fsink -t tabel
! did you mean "table"
? 2

=== cells are written as they are
$ printf 'a,b\n=1+1,@x\n' | csvsrc | fsink
a,b
=1+1,@x

=== a late field gets its column, and nested values are JSON
$ printf '{"a":[1, 2]}\n{"b":true}\n' | jsonsrc | fsink -t csv
a,b
"[1,2]",
,true

=== the lines around the records
$ printf 'a\n1\n2\n' | csvsrc | fsink --bom --crlf --header '# top' --footer 'Total: {count}' | cat -v
M-oM-;M-?# top^M
a^M
1^M
2^M
Total: 2^M

=== options of another format are refused
$ fsink a.json -d ';' < /dev/null
! --delimiter does not apply to json
? 2
$ fsink a.csv --root r < /dev/null
! --root does not apply to csv
? 2
$ fsink a.rec --footer x < /dev/null
! --footer does not apply to rec
? 2
$ echo '{"a":1}' | jsonsrc | fsink --no-header
! --no-header does not apply to jsonl
? 2
$ ls

=== compression
$ { echo n; seq 300000; } > a.csv; csvsrc a.csv | fsink b.csv.gz; gzip -dc b.csv.gz | cmp - a.csv
$ csvsrc a.csv | fsink -t jsonl.zst | zstd -d | tail -n 1
{"n":300000}
$ csvsrc < /dev/null | fsink c.csv.gz; gzip -dc c.csv.gz | wc -c
0

=== a file is replaced whole or not at all, and keeps its mode and its link
$ printf 'a\n1\n' > real.csv; chmod 640 real.csv; ln -s real.csv link.csv
$ csvsrc link.csv | fmap 'a = a + 1' | fsink link.csv; cat real.csv; stat -c '%a %F' real.csv link.csv
a
2
640 regular file
777 symbolic link
$ printf 'a,b\n1,2\n1,2,3\n' | csvsrc | fsink link.csv; echo $?; cat real.csv; ls -A
1
a
2
link.csv
real.csv
! stdin:3
$ mkfifo pipe; cat pipe & csvsrc real.csv | fsink pipe; wait
a
2
$ csvsrc real.csv | fsink > /dev/full
! No space left
? 1

=== XML
--- a.jsonl
{"id":1,"unit price":"<5> & up","tags":["a","b"],"at":{"2nd":null,"größe":"L"},"grid":[[1,2],[3]]}
$ jsonsrc a.jsonl | fsink --root orders --record order
<?xml version="1.0" encoding="UTF-8"?>
<orders>
  <order><id>1</id><unit_x0020_price>&lt;5&gt; &amp; up</unit_x0020_price><tags>a</tags><tags>b</tags><at><_x0032_nd/><größe>L</größe></at><grid><value>1</value><value>2</value></grid><grid><value>3</value></grid></order>
</orders>
$ jsonsrc /dev/null | fsink -t xml --header '<!-- none -->'
<!-- none -->
<records>
</records>
$ jsonsrc a.jsonl | fsink --root 'a b'
! --root "a b" is no name for an element
? 2

=== XML comes back through xmlsrc
--- a.jsonl
{"":"a","_x_":"b","_x0041_":"c","_x0041 ":"d","x:y":" e ","€😀":"\nf\r\n\t","a><b":"]]>","n":1.10,"o":{"k k":["p",null]}}
$ jsonsrc a.jsonl | fsink a.xml.gz; xmlsrc a.xml.gz | fsink | cmp - a.jsonl

=== a character that XML cannot hold rejects its record
$ printf '{"a":"x"}\n{"a":{"b":"\\u0001"}}\n{"a":"\\uffff"}\n' > a.jsonl; jsonsrc a.jsonl | fsink a.xml; test ! -e a.xml
! fsink: a.jsonl:2: a is
! XML cannot hold
$ jsonsrc a.jsonl | fsink --skip-limit 2 --footer '<!-- {count} -->' -t xml | tail -n 3
  <record><a>x</a></record>
</records>
<!-- 1 -->
! skipped 2

=== Markdown cells stay text
--- a.jsonl
{"order_id":"a|b\\","_x_":"**b** [l](u) `c`"}
{"order_id":"<i>&amp;","_x_":"two\r\nlines $5"}
$ jsonsrc a.jsonl | fsink a.md; cat a.md
| order_id | \_x\_ |
| --- | --- |
| a\|b\\ | \*\*b\*\* \[l\](u) \`c\` |
| &lt;i&gt;&amp;amp; | two<br>lines $5 |

=== lines
$ printf 'a,b\n"x, ""y""",1\n,2\nz,3\n' > a.csv; csvsrc a.csv | fcut a | fsink -t lines
x, "y"

z
$ csvsrc a.csv | fsink -t lines
! a line holds one field
? 2
$ echo '{"a":"x\ny"}' | jsonsrc | fsink -t lines
! stdin:1: a is "x\ny", whose line break
? 1

=== fixed widths
--- a.csv
name,qty
Zoë,12
Alexander,3
Bo,
$ csvsrc a.csv | fsink --widths qty:3,:1,name:9 | tr ' ' .
.12.Zoë......
..3.Alexander
....Bo.......
$ csvsrc a.csv | fsink --widths 9,2 | linesrc --widths name:9,qty:2 | fsink | cmp - a.csv
$ csvsrc a.csv | fsink --widths name:3,qty:2 b.txt; test ! -e b.txt
! fsink: a.csv:3: name is "Alexander", which has 9 characters where 3 fit
$ csvsrc a.csv | fsink --widths name:3,qty:2 --rejects bad.jsonl --footer '{count}' | tr ' ' .; jq -c '[.class, .record.qty]' bad.jsonl
Zoë12
Bo...
2
["constraint",3]
! skipped 1
$ csvsrc a.csv | fsink --widths name:9
! --widths has none for "qty"
? 2
$ csvsrc a.csv | fsink -t fixed
! fixed needs --widths
? 2

=== a file for each key, in any format
--- a.jsonl
{"k":"x","n":1}
{"k":"y","m":2}
{"k":" x","n":3}
$ jsonsrc a.jsonl | fsink --by k --header top --footer '{count}' 'deep/er/{k}/part.csv'; cat deep/er/{x,y}/part.csv
top
k,n,m
x,1,
 x,3,
2
top
k,n,m
y,,2
1
$ jsonsrc a.jsonl | fsink --by K '{k}.json.gz'; gzip -dc x.json.gz y.json.gz | jq length
2
1
$ jsonsrc a.jsonl | fsink --by k '{k}.rec'; cat y.rec x.rec | fsink
{"k":"y","m":2}
{"k":"x","n":1}
{"k":" x","n":3}
$ jsonsrc a.jsonl | fsink --by k '{k}.xml'; xmlsrc y.xml | fsink
{"k":"y","m":2}

=== key values stay inside the folder, and apart
$ printf '{"k":%s}\n' '".."' '"../up"' '"/abs"' '"a%2Fb"' '"a/b"' null '""' '"%null"' '"x\ny"' 12.0 '"12"' | jsonsrc | fsink --by k -t jsonl 'o/{k}'; ls -A; LC_ALL=C ls -A o
o
%25null
%2E.
%2E.%2Fup
%2Fabs
%empty
%null
12
a%252Fb
a%2Fb
x%0Ay
$ printf 'a,b\nx-y,z\nx,y-z\n' | csvsrc | fsink --by a,b 'p/{a}-{b}.csv'; LC_ALL=C ls p
x%2Dy-z.csv
x-y-z.csv
$ printf 'x%0400d\n' 1 2 | linesrc | fsink --by line 'q/{line}.txt'; ls q | wc -l
2
$ printf 'a,b\nxy,z\nx,yz\n' | csvsrc | fsink --by a,b 'r/{a}{b}.csv'; test ! -e r
! stdin:3: two keys would share the file "r/xyz.csv"

=== more keys than descriptors, and more text than is held in memory
$ { echo k,n,pad; seq 150000 | awk '{ printf "%d,%d,p%0100d\n", $1 % 350, $1, 0 }'; } > a.csv; ulimit -n 64; csvsrc a.csv | fsink --by k 'o/{k}.csv'; ls -A o | wc -l
350
$ awk -F, 'NR == 1 || $1 == 349' a.csv | cmp - o/349.csv; cat o/* | wc -l
150350

=== a failure leaves every key's file as it was
$ mkdir o; echo old > o/a.csv; printf 'k,n\na,1\nb,2\nc,3,4\n' | csvsrc | fsink --by k 'o/{k}.csv'; echo $?; ls -A o
1
a.csv
! stdin:4
$ mkdir o/c.csv; printf 'k\na\nb\nc\n' | csvsrc | fsink --by k 'o/{k}.csv'; echo $?; ls -A o; cat o/a.csv
1
a.csv
c.csv
old
! cannot write o/c.csv
$ touch o/b; printf 'k\na\nb\n' | csvsrc | fsink --by k 'o/{k}/in/x.csv'; ls -A o
a.csv
b
c.csv
! cannot make the folder o/b/in

=== a rejected record makes no file for its key
$ printf '{"k":"a"}\n{"k":"long"}\n{"k":"b"}\n' | jsonsrc | fsink --by k --widths k:1 --skip-limit 1 'o/{k}'; ls o
a
b
! skipped 1

=== the name must show each key, and nothing else
$ fsink --by k out.csv < /dev/null
! such as 'out/{k}.csv'
? 2
$ fsink --by k '{k}{j}.csv' < /dev/null
! {j}, which is not among the keys
? 2
$ echo '{"key":1}' | jsonsrc | fsink --by kye '{kye}.jsonl'; ls
! did you mean "key"
