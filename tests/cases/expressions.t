The operators and functions of sluice-expressions(7). Most cases compute a list, and print it as JSON.

=== arithmetic is exact, and keeps the scale
$ echo '{"p":0.10}' | jsonsrc | fmap 'r = [p + 0.20, p * 3, 1.00 - p, -p, +"5", 2 + 3 * 4, (2 + 3) * 4, 8 - 2 - 1, 2 * -3]' | fcut r | fsink
{"r":[0.30,0.30,0.90,-0.10,5,14,20,5,-6]}
$ echo '{}' | jsonsrc | fmap 'r = [4294967296 * 4294967296, -9223372036854775808 - 1, 99999999999999999999999999999999999999 + 1]' | fsink
{"r":[18446744073709551616,-9223372036854775809,1e+38]}

=== division
$ echo '{}' | jsonsrc | fmap 'r = [1 / 3, 6 / 3, 0.3 / 0.1, 7 // 2, -7 // 2, -7 % 3, 7 % -3, 7.5 % 2]' | fsink
{"r":[0.3333333333333333,2,3,3,-4,2,-2,1.5]}
$ for op in / // %; do printf 'd\n0.0\n' | csvsrc | fmap "r = 1 $op d" 2>&1 > out | cut -d ';' -f 1; done | uniq -c
      3 fmap: stdin:2: d is 0.0, which cannot be divided by

=== mathematics
$ echo '{}' | jsonsrc | fmap 'r = [round(2.5), round(-2.5), round(1.005, 2), round(1250, -2), round(2 / 3, 3), floor(-1.1), ceil(1.01, 1), int(-2.7), abs(-0.50)]' | fsink
{"r":[3,-3,1.01,1300,0.667,-2,1.1,-2,0.50]}
$ echo '{}' | jsonsrc | fmap 'r = [sqrt(2.25), pow(2, -1), exp(0), log(1), log(1000, 10), log(8, 2), least(3, null, 2.0), greatest(9, 10), least("b", "a")]' | fsink
{"r":[1.5,0.5,1,0,3,3,2.0,10,"a"]}
$ echo '{"x":-1}' | jsonsrc | fmap 'r = sqrt(x)' > out
! no finite number
? 1

=== cells compare by value if both are numbers or dates
--- c.csv
a,b
9,10
1.0,1
9,a10
2 Feb 2024,2024-10-01
 é ,é
$ csvsrc c.csv | fmap 'r = [a < b, a <= b, a == b, a != b, a >= b, a > b]' | fcut r | fsink -t jsonl
{"r":[true,true,false,true,false,false]}
{"r":[false,true,true,false,true,false]}
{"r":[true,true,false,true,false,false]}
{"r":[true,true,false,true,false,false]}
{"r":[false,true,true,false,true,false]}
$ printf 'a,b\né,e\xcc\x81\n' | csvsrc | fmap 'r = [a == b, b == "é", len(b), contains(b, a)]' | fcut r | fsink -t jsonl
{"r":[true,true,1,true]}

=== a cell against a constant
$ printf 'z,w,d\n007,abc,31.01.2024\n' > c.csv; csvsrc c.csv | fmap 'r = [z == 7, z == "7", z == "007", w == 7, d == "2024-01-31", d < "2024-01-31T00:01"]' | fcut r | fsink -t jsonl
{"r":[true,false,true,false,true,true]}
$ csvsrc c.csv | ffilter 'w > 7' > out
! w is "abc", which is not a number
? 1
$ csvsrc c.csv | ffilter 'w > "2024-01-01"' > out
! w is "abc", which is not a date
? 1

=== in, =~ and the logical operators
$ echo '{"n":2,"s":"ab1","l":[1,"x"],"o":{"k":0}}' > j.json
$ jsonsrc j.json | fmap 'r = [n in [1, 2.0], s in ("a", "ab1"), n not in [2], n in [s, n], "x" in l, "k" in o, n in [], s =~ "b\d$", s =~ "^b"]' | fcut r | fsink
{"r":[true,true,false,true,true,true,false,true,false]}
$ jsonsrc j.json | fmap 'r = [true or true and false, not n == 2 or true, NOT false AND true, true or s > 1, false and s > 1]' | fcut r | fsink
{"r":[true,true,true,true,false]}

=== null
$ printf 'e,x\n,1\n' | csvsrc | fmap 'r = [e + 1, upper(e), e < 1, e >= 1, e == null, e == "", e != 1, x == null, not e, concat("a", e, x), e in [null]]' | fcut r | fsink -t jsonl
{"r":[null,null,false,false,true,true,true,false,true,"a1",true]}

=== a blank cell is still empty once it is trimmed
$ printf 'n,s\n1,\n2, \n3,x\n' | csvsrc | ffilter 'trim(s) != ""' | fsink
n,s
3,x

=== control
$ echo '{"s":"x"}' | jsonsrc | fmap 'r = [if(true, 1, s + 1), if(null, 1, 2), if(false, 1), coalesce(null, 0, s + 1), nullif(s, "x"), nullif(s, "y"), try(s + 1, -1), try(1 / 0), try(3, 4)]' | fcut r | fsink
{"r":[1,2,null,0,null,"x",-1,null,3]}

=== types
$ echo '{}' | jsonsrc | fmap 'r = [number(" 1e2 "), number("1.234,50", ","), number("12%"), number(""), text(1.50), bool(-2), bool("No"), bool(null)]' | fsink
{"r":[100,1234.50,0.12,null,"1.50",true,false,null]}
$ printf 'n,z,d,e\n1,01,2024-01-31,\n' | csvsrc | fmap 'r = [typeof(n), typeof(z), typeof(d), typeof(e), typeof(now()), typeof(n > 1), typeof([]), typeof({})]' | fcut r | fsink -t jsonl
{"r":["number","text","date","null","time","boolean","list","object"]}

=== text goes by character
$ echo '{"s":"Größe 語"}' > j.json
$ jsonsrc j.json | fmap 'r = [len(s), upper(s), lower("ÄB"), trim(" a b\t"), substr(s, 2, 2), substr(s, -1), substr(s, 99), index_of(s, "e"), index_of(s, "x")]' | fcut r | fsink
{"r":[7,"GRÖSSE 語","äb","a b","öß","語","",4,-1]}
$ jsonsrc j.json | fmap 'r = [replace("a.b.c", ".", "--"), contains(s, "öß"), starts_with(s, "g"), ends_with(s, "語"), lpad(7, 3, "0"), rpad("é", 4, "ab"), lpad(s, 2), concat(1.0, true, "x")]' | fcut r | fsink
{"r":["a--b--c",true,false,true,"007","éaba","Größe 語","1.0truex"]}
$ jsonsrc j.json | fmap 'r = sha256(s)' | fcut r | fsink -t csv --no-header | cmp - <(printf 'Größe 語' | sha256sum | cut -d ' ' -f 1)

=== format
$ echo '{}' | jsonsrc | fmap 'r = [format("{:.2f}", 1.005), format("{:.2f}", 3), format("{:6.1f}", "2.25"), format("{:04}", 42), format("{:>3}|{:<2}|", "é", "a"), format("{1}{0}{{}}", 1, 2), format("{:x}", 255), format("{:.1e}", 1500), format("{}", null)]' | fsink
{"r":["1.01","3.00","   2.3","0042","  é|a |","21{}","ff","1.5e+03",null]}

=== regular expressions
$ echo '{"s":"ab-12 cd-345"}' > j.json; jsonsrc j.json | fmap 'r = [extract(s, "\d+"), extract(s, "(\w+)-(\d+)"), extract(s, "(\w+)-(\d+)", 2), extract(s, "x"), regex_replace(s, "(\w+)-(\d+)", "\2:\1"), s =~ "(?i)CD"]' | fcut r | fsink
{"r":["12","ab","12",null,"12:ab 345:cd",true]}
$ ffilter 's =~ "("' > out
! regular expression is malformed
? 2

=== reading and writing times, whatever TZ says
$ export TZ=Asia/Tokyo; echo '{"t":"2024-03-10T23:30:00.5-05:00"}' | jsonsrc | fmap 'r = [date(t), time(t), year(t), month(t), day(t), weekday(t), epoch(t), format_time(t, "%a %d %b %H:%M %z %f")]' | fcut r | fsink
{"r":["2024-03-10","2024-03-10T23:30:00.500-05:00",2024,3,10,7,1710131400.5,"Sun 10 Mar 23:30 -0500 500000"]}
$ export TZ=Asia/Tokyo; echo '{}' | jsonsrc | fmap 'r = [date(20240229, "%Y%m%d"), time("1/2/2024 3.04", "%d/%m/%Y %H.%M"), time("2024-01-02"), from_epoch(86400), from_epoch(-0.25), try(date("30.2.2024", "%d.%m.%Y"))]' | fsink
{"r":["2024-02-29","2024-02-01T03:04:00Z","2024-01-02T00:00:00Z","1970-01-02T00:00:00Z","1969-12-31T23:59:59.750Z",null]}
$ echo '{}' | jsonsrc | start=$(date +%s) fmap 'r = epoch(now()) - $start' | ffilter 'r < 0 or r > 60' | fsink
$ echo '{}' | jsonsrc | SLUICE_NOW=86401500000 fmap 'r = now()' | fsink
{"r":"1970-01-02T00:00:01Z"}
$ echo '{}' | jsonsrc | SLUICE_NOW=today fmap 'r = now()' > out
! SLUICE_NOW must be
? 2

=== computing with times
$ echo '{"d":"2024-08-31"}' > j.json
$ jsonsrc j.json | fmap 'r = [date_add(d, 1), date_add(d, -6, "months"), date_add(d, 36, "hours"), date_trunc(d, "week"), date_trunc(d, "quarter"), date_trunc("2024-08-31 10:59", "hour")]' | fcut r | fsink
{"r":["2024-09-01","2024-02-29","2024-09-01T12:00:00Z","2024-08-26","2024-07-01","2024-08-31T10:00:00Z"]}
$ jsonsrc j.json | fmap 'r = [date_diff("2024-08-01", d), date_diff(d, "2024-08-01", "weeks"), date_diff("2000-09-01", d, "years"), to_zone(d, "Europe/Berlin"), to_zone("2024-01-01", "Asia/Kolkata")]' | fcut r | fsink
{"r":[30,-4,23,"2024-08-31T02:00:00+02:00","2024-01-01T05:30:00+05:30"]}
$ fmap 'r = date_trunc("month", d)' > out
! the unit goes last
? 2
$ fmap 'r = to_zone(d, "Mars/Olympus")' > out
! no time zone
? 2

=== into lists and objects
$ echo '{"a":{"b":[1,{"c d":2.50}],"x":0},"a.x":9,"n":null}' > j.json
$ jsonsrc j.json | fmap 'r = [a.b[1]["c d"], a.b[-1].`c d`, a.B[0], a.b[5], a.none, n.deep, a.x, a["x"], len(a.b), keys(a), {k: a.x, "two words": [n]}]' | fcut r | fsink
{"r":[2.50,2.50,1,null,null,null,9,0,2,["b","x"],{"k":9,"two words":[null]}]}
$ jsonsrc j.json | fmap 'r = [split("a,,b", ","), split("é語", ""), join([1, null, "x"], "-"), join([1, 2]), contains(a.b, 1), parse_json("{\"k\": [1.0]}").k, to_json(a.b), to_json(n)]' | fcut r | fsink
{"r":[["a","","b"],["é","語"],"1-x","1,2",true,[1.0],"[1,{\"c d\":2.50}]","null"]}
$ printf 'j\n[1]\n' | csvsrc | fmap 'r = j[0]' > out
! parse_json
? 1

=== names, quotes and variables
$ printf 'Größe,a b,c`d\n1,2,3\n' | csvsrc | limit=10 who='a b' fmap 'r = [größe, `a b`, `c``d`, $limit > 9, $limit + 1, $who, "a\"\n\d"]' "s = 'it\\'s'" | fcut r s | fsink -t jsonl
{"r":[1,2,3,true,11,"a b","a\"\n\\d"],"s":"it's"}
$ ffilter '$sluice_unset == 1' > out
! no variable sluice_unset
? 2

=== a syntax error shows its place
$ ffilter 'größe > (1 +' 2>&1 > out
ffilter: a value is missing
  größe > (1 +
              ^
? 2
$ for e in 'a && b' '1 < a < 3' 'unit price > 1' '"open' 'uper(a)' 'substr(a)' '2x > 1'; do ffilter "$e" 2>&1 > out | head -n 1; done
ffilter: && is written and here
ffilter: comparisons cannot be chained; join them with and
ffilter: an operator is missing; a field name with spaces goes in `backquotes`
ffilter: this quote is never closed
ffilter: no function is named "uper"; did you mean "upper"?
ffilter: substr() takes 2 to 3 arguments, not 1
ffilter: this is no number; a field whose name starts with a digit goes in `backquotes`

=== nesting has a limit, and a list of choices none
$ ffilter "$(printf '(%.0s' $(seq 50000))" > out
! nested over 1000
? 2
$ printf 'n\n9999\n10001\n' | csvsrc | ffilter "n in [$(seq -s , 10000)]" | fsink
n
9999

=== ids too long to be exact numbers are equal only if their digits are
$ printf 'a,b\n%s1,%s2\n' 34028236692093846346337460743176821145{,} | csvsrc | fmap 'r = a == b' | fcut r | fsink
r
false

=== a variable that holds a code matches only that code
$ printf 'z\n007\n7\n' | csvsrc | v=007 ffilter 'z == $v' | fsink
z
007

=== a long path reads as its steps do
--- j.jsonl
{"a": {"x": "}", "b": {"c": "d\"", "e": [{"c": 0}]}, "z": 1}}
{"a": {"b": {"c": 1}, "b": {"c": 2, "c": {"d": 3}}}}
{"a": {"b": {"c": 1}, "b": {}}}
{"a": {"b": {"c": 1}, "\u0062": {"c": 4}}}
{"a": {"B": {"C": 5}}}
{"a": {"b": null}}
{"a": {}}
{}
$ jsonsrc j.jsonl | fmap 'r = [a.b.c, a["b"]["c"]]' | fcut r | fsink
{"r":["d\"","d\""]}
{"r":[{"d":3},{"d":3}]}
{"r":[null,null]}
{"r":[4,4]}
{"r":[5,5]}
{"r":[null,null]}
{"r":[null,null]}
{"r":[null,null]}
$ echo '{"a": {"b": {"c": 1}}, "a.b": {"c": 2}}' | jsonsrc | fmap 'r = a.b.c' | fcut r | fsink
{"r":2}
$ echo '{"a": {"b": 1}}' | jsonsrc | fmap 'r = a.b.c' > out
! a.b is 1, which is not a list or an object
? 1
