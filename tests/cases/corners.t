Corners of expressions, JSON, fcut, fhead and the terminal.

=== a zone is a name, and never a path or the machine's own
$ printf 'z\n/usr/share/zoneinfo/Asia/Tokyo\nAsia/../Asia/Tokyo\nlocaltime\nfile:Asia/Tokyo\nAsia\nAsia/Tokyo\nUTC\n' | csvsrc | fmap 't = try(to_zone("2024-01-01", z), "none")' | fcut t | fsink --no-header | uniq -c
      5 none
      1 2024-01-01T09:00:00+09:00
      1 2024-01-01T00:00:00Z

=== regex_replace passes over an empty match that follows another, also once its pattern is warm
$ yes 'béaac' | head -n 500 | linesrc | fmap 'a = regex_replace(line, "a*", "-")' 'b = regex_replace(line, "(x)?(é)|c$", "<\2\1\\\\\0>")' | fcut a b | fsink -t csv | uniq
a,b
-b-é-c-,b<é\é>aa<\c>

=== a warm pattern stays within a text that ends in half a character
$ yes 'a😀' | head -n 500 | linesrc | fmap 'line = sha256(regex_replace(extract(line, "a\C"), "[^a]", "<\0>"))' | fsink | uniq | wc -l
1

=== regex_replace puts nothing inside a character
$ echo 'aé€ bc' | linesrc | fmap 'line = regex_replace(line, "\B", "-")' | fsink
aé-€- b-c

=== an encoding that waits for accents gives up its last letter
$ printf 'a\nabc' | csvsrc --encoding cp1258 | fsink
a
abc

=== summer time goes on after 2037, by the zone's latest rule
$ printf 't\n2050-07-01 12:00\n2050-03-27 00:59\n2050-03-27 01:00\n2400-10-29 00:59\n2400-10-29 01:00\n' | csvsrc | fmap 't = to_zone(t, "Europe/Berlin")' | fsink
t
2050-07-01T14:00:00+02:00
2050-03-27T01:59:00+01:00
2050-03-27T03:00:00+02:00
2400-10-29T02:59:00+02:00
2400-10-29T02:00:00+01:00
$ echo '{"t":"2039-01-15"}' | jsonsrc | fmap 't = [to_zone(t, "America/Sao_Paulo"), to_zone(t, "Australia/Sydney")]' | fsink
{"t":["2039-01-14T21:00:00-03:00","2039-01-15T11:00:00+11:00"]}

=== format never changes a number's digits
$ echo '{"n":123456789012345678901234.565}' | jsonsrc | fmap 'n = format("{0:+.2f}|{0:30.1f}|{0:+}", n)' | fsink
{"n":"+123456789012345678901234.57|    123456789012345678901234.6|+123456789012345678901234.565"}

=== format separates thousands, writes percentages and aligns by type
$ echo '{}' | jsonsrc | fmap 'r = format("{:,.2f} {:,} {:_d} {:.1%} {:.0%} {:08.2f} {:#06x} {: d}", -1234567.895, 123, 1000.0, 0.25, 2/3, -1.5, 255, 4/2)' | fsink
{"r":"-1,234,567.90 123 1_000 25.0% 67% -0001.50 0x00ff  2"}
$ printf 'n,s\n1234.50,abcd\n' | csvsrc | fmap 'r = format("{0:8}|{1:6}|{0:.3}|{1:.3}|{1:é^7}|{0:8s}|", n, s)' | fcut r | fsink
r
" 1234.50|abcd  |1.23e+03|abc|éabcdéé|1234.50 |"

=== a malformed format is wrong usage if it is a constant, and else a bad record
$ fmap 'r = format("{:.2q}", x)' > out
! malformed placeholder
? 2
$ fmap 'r = format("{} {}", x)' > out
! no value to fill it
? 2
$ fmap 'r = format("{:99999999999}", x)' > out
! over a million
? 2
$ echo '{"p":"{:.}"}' | jsonsrc | fmap 'r = format(p, 1)' > out
! stdin:1: p is "{:.}", which has a malformed placeholder
? 1
$ echo '{"n":1.5}' | jsonsrc | fmap 'r = format("{:d}", n)' > out
! n is 1.5, which is not a whole number
? 1

=== %Y needs four digits
$ echo '{"d":"24-1-2"}' | jsonsrc | fmap 'r = date(d, "%Y-%m-%d")' > out
! %y reads one of two
? 1
$ echo '{}' | jsonsrc | fmap 'r = [date("24-1-2", "%y-%m-%d"), date("0024-1-2", "%Y-%m-%d")]' | fsink
{"r":["2024-01-02","0024-01-02"]}

=== a position may be computed
$ echo '{}' | jsonsrc | fmap 'l = ["a", "b", "c"]' 'l = [l[4 / 2], l[1.0], try(l[1 / 2], "half")]' | fsink
{"l":["c","b","half"]}

=== an object has each key once
$ fmap 'r = {a: 1, "a": 2}' > out
! has this key already
? 2

=== constants take any case
$ echo '{"NULL":1}' | jsonsrc | fmap 'r = [NULL, TRUE, False, `NULL`]' | fsink
{"NULL":1,"r":[null,true,false,1]}

=== a message names a constant once
$ echo '{}' | jsonsrc | fmap 'r = sqrt(-1)' > out
! stdin:1: -1 gives no finite number
? 1
$ echo '{}' | jsonsrc | fmap 'r = true + 1' > out
! stdin:1: true is not a number
? 1

=== a comma in a JSON array needs a value after it
$ printf '[1,\n2,\n]' | jsonsrc > out
! stdin:3
! a value is missing
? 1
$ echo '{"a":[{"b":1},]}' | jsonsrc --path a > out
! a value is missing
? 1

=== a --path into scalars finds nothing
$ echo '[1]' | jsonsrc --path a > out
! no key "a"
? 2
$ echo '[] {} [1, {"a":[2]}]' | jsonsrc --path a | fsink
{"value":2}

=== fcut and fhead explain the habits of other tools
$ printf 'a,b\n1,2\n' | csvsrc | fcut a,b > out
! separate the fields with spaces
? 2
$ echo '{"a":{"b":1}}' | jsonsrc | fcut a.b > out
! fmap and funnest
? 2
$ printf 'a,"a,b",a.b\n1,2,3\n' | csvsrc | fcut a.b a,b | fsink
a.b,"a,b"
3,2
$ printf 'a,b\n1,2\n' | csvsrc | fcut -x c=a > out
! no field is named "c=a"
? 2
$ fhead 5 > out
! write -n 5
? 2

=== fcut drops or renames only the spelling that is read for each record
--- in.jsonl
{"id":1,"ID":2}
{"z":3,"ID":4}
{"z":5}
$ jsonsrc in.jsonl | fcut -x id | fsink -t csv
ID,z
2,
,3
,5
$ jsonsrc in.jsonl | fcut -x id ID | fsink
{}
{"z":3}
{"z":5}
$ jsonsrc in.jsonl | fcut --rename k=id | fsink
{"k":1,"ID":2}
{"z":3,"k":4}
{"z":5}

=== a spacing mark takes a column
$ printf 'a,b\nदुनिया,x\n' | csvsrc | fsink -t table
a      b
─────  ─
दुनिया  x

=== a live table leaves room for a column that grows
--- feed
echo n
for n in 1 22 333 4444 55555; do echo $n; until grep -q $n screen; do sleep 0.02; done; done
$ : > screen; NO_COLOR=1 script -qfec 'bash feed | csvsrc' /dev/null > screen; grep -c ─ screen
2

=== progress fits the terminal, and leaves what is typed alone
--- endless
stty cols 12
{ echo x,y; yes a,b; } | csvsrc > /dev/null &
until grep -q csvsrc screen; do sleep 0.05; done
source=$!; disown; kill $source
$ : > screen; script -qfec 'bash endless' /dev/null > screen; tr '\r' '\n' < screen | sed -n 's/.*\(csvsrc.*\)/\1/p' | awk '{ print length }' | sort -u
11
$ : > screen; { sleep 1.3; cp screen idle; printf 'a\nx\n\4'; } | script -qfec 'csvsrc > out.csv' /dev/null > screen; cat idle out.csv
a
x

=== tiny numbers are equal however they are spelled
$ printf 'a,b\n1e-50,1.0e-50\n' | csvsrc | fmap 'r = a == b' | fcut r | fsink
r
true

=== habits from other tools get the remedy
$ printf 'a,b\n1,2\n' > in.csv; csvsrc in.csv | fgroup 'm = avg(a)' > out
! did you mean "mean"?
? 2
$ csvsrc in.csv | fsort a,b > out
! separate the fields with spaces
? 2
$ csvsrc in.csv | fhead -5 > out
! write -n 5
? 2
