How cells are read as numbers.

=== spellings with a decimal point
$ printf 'v\tw\n7,250.5\t\n$19.90\t\n-$3\t\n(4.25)\t\n6.50-\t\n−2\t\n7.5%%\t\n1,20,000\t\n3'"'"'400.5\t\n2.5e3\t\n8.-\t\n' | csvsrc | fmap 'v = v + 0' | fcut v | fsink | paste -sd' '
v 7250.5 19.90 -3 -4.25 -6.50 -2 0.075 120000 3400.5 2500 8

=== spellings with a decimal comma
$ printf 'v;w\n7.250,5;\n7 250,5;\n7\xe2\x80\xaf250,5;\n19,90 €;\n7,5 %%;\n3.000;\n45,-;\n-45,--;\n' | csvsrc | fmap 'v = v + 0' | fcut v | fsink | paste -sd' '
v 7250.5 7250.5 7250.5 19.90 0.075 3000 45 -45

=== any minus is plain among decimals, but a unit or a plus is kept
$ printf 'a,b,c,d,e,f\n1.5,1.5,1.5,1.5,2,2\n−2.5,(2.50),2.5-,$2.50,(3),+3\n' | csvsrc | fsink -t jsonl
{"a":1.5,"b":1.5,"c":1.5,"d":"1.5","e":"2","f":"2"}
{"a":-2.5,"b":-2.50,"c":-2.5,"d":"$2.50","e":"(3)","f":"+3"}
$ printf 'k;v\na;1.200,50\nb;80,25-\nc;n/a\n' | csvsrc | sqlitesink d.db t; sqlitesrc d.db 'select sum(v) s, count(v) n from t' | fsink
s,n
1120.25,2

=== one column settles the mark for another
$ printf 'price\tunits\n3,75\t1.250\n' | csvsrc | fmap 'x = price * units' | fcut x | fsink
x
4687.50
$ printf 'price,units\n3.75,"1,250"\n' | csvsrc | fmap 'x = price * units' | fcut x | fsink
x
4687.50

=== lists, addresses and ordinals settle nothing
$ printf 'sizes,kg\n"4,6",1.250\n' > list.csv; printf 'host,kg\n172.116.200.104,1.250\n' > host.csv; printf 'rank;kg\n1.;1.250\n' > rank.csv
$ for f in list host rank; do csvsrc $f.csv | fmap 'g = kg * 1000' 2>&1 >/dev/null | grep -c -e --decimal-mark; done
1
1
1
$ csvsrc host.csv | fsink -t jsonl
{"host":"172.116.200.104","kg":"1.250"}

=== JSON strings are read by the mark that their sample shows
$ echo '[{"p":"1.100 €","w":0.5},{"p":"24,90 €","w":1.5}]' | jsonsrc | fgroup 's = sum(p)' | fsink
{"s":1124.90}
$ printf '{"p":"1,100"}\n{"p":"24.90"}' | jsonsrc | fsort p | fsink
{"p":"24.90"}
{"p":"1,100"}
$ echo '{"p":"1,100","w":0.5}' | jsonsrc | fmap 'x = p + 1' | fsink
! --decimal-mark
? 1

=== another mark after the sample is an error
$ { echo 'k;v'; yes 'a;1,5' | head -n 200000; echo 'b;2.75'; } | csvsrc | fgroup 's = sum(v)' | fsink
! stdin:200002: v is "2.75", which has another decimal mark
? 1
$ { echo 'k;v'; yes '1;1' | head -n 300000; echo '1.000;1'; } | csvsrc | fgroup -k k | fsink
k,count
1,300000
1.000,1

=== keys of a German file meet those of JSON
$ printf 'size;n\n2,5;a\n1.000;b\n3,0;c\n' > de.csv; printf '{"size":%s,"m":"%s"}\n' 2.5 x 1000 y 3 z 1 w > sizes.jsonl
$ csvsrc de.csv | fjoin -k size sizes.jsonl | fcut n m | fsink
n,m
a,x
b,y
c,z

=== ids too long to be exact are not equal by rounding
$ printf 'a,b\n%s1,%s2\n' $(printf '7%.0s' {1..44}){,} | csvsrc | fmap 'e = a == b' | fcut e | fsink
e
false

=== text made from a cell with decimal commas is not read by the point
--- de.csv
item;rate;cost
a;0,5;1.234 EUR
b;1,25;12,5 EUR
$ csvsrc de.csv | fmap 'n = replace(cost, " EUR", "")' | fmap 'n = n + 1' | fsink out.csv
! de.csv:2
! number(x, ",")
? 1
$ csvsrc de.csv | fmap 'n = number(replace(cost, " EUR", ""), ",")' 'r = replace(rate, ",", ".") * 2' | fcut n r | fsink
n,r
1234,1.0
12.5,2.50
