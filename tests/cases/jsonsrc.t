jsonsrc: lines, documents, arrays, --path and bad JSON.

=== records may be laid out in any way
--- p.json
{
  "a": 1,
  "b": {
    "c": [1, "x y"]
  }
}
{"a": 2}{"a": 3} {}

  {"a":
4}
$ jsonsrc p.json | fsink
{"a":1,"b":{"c":[1,"x y"]}}
{"a":2}
{"a":3}
{}
{"a":4}

=== what is no object becomes the field value
$ echo '[1.0, "s", null, [2], {"a": true}] [3]' | jsonsrc | fsink
{"value":1.0}
{"value":"s"}
{"value":null}
{"value":[2]}
{"a":true}
{"value":3}

=== keys and strings
$ printf '\xef\xbb\xbf%s\r\n' '{"\u00e9":"\ud83d\ude00\t","a":1,"a":2}' | jsonsrc | fsink -t csv | tr '\t' '>'
é,a,a_2
😀>,1,2

=== an empty input has no records
$ jsonsrc < /dev/null | fsink; echo ' [ ] ' | jsonsrc | fsink -t json
[]

=== --path
--- d.json
{"items": "decoy", "pages": [
  {"data": {"items": [{"n": 1}, {"n": 2}], "next": "]}"}},
  {"data": {"items": null}},
  {"data": {"items": {"n": 3}}}]}
$ jsonsrc --path pages.data.items d.json | fsink -t csv
n
1
2
3
$ jsonsrc --path pages.data.itmes d.json > out
! did you mean "items"
? 2

=== arrays and documents of many blocks
$ seq -f '{"n":%g,"s":"\"],{","l":[{}]}' 60000 > want; jq -s -c . want > line.json; jq -s '{head: [.[0]], rows: .}' want > pretty.json
$ jsonsrc line.json | fsink | cmp - want
$ zstd -c pretty.json | jsonsrc --path rows | fsink | cmp - want
$ jq . want | gzip -1 | jsonsrc | fsink | cmp - want
$ tr -d '\n' < want | jsonsrc | fsink | cmp - want
$ jsonsrc --path rows pretty.json | fmap 'x = 1 / (n - 60000)' > out
! pretty.json:420005:
? 1

=== a bad record past the first block has its line
$ { seq -f '{"n":%g}' 99999; echo '{"n":1e}'; } > b.jsonl; jsonsrc b.jsonl | fsink out.jsonl
! jsonsrc: b.jsonl:100000: invalid JSON
? 1

=== bad lines are set aside, and their neighbours kept
--- b.jsonl
{"n":1}
{"n":
{"n":"open
{"n":4}
{"n":05}
{"n":"\q"}
oops
{"n":8}
$ jsonsrc --rejects bad.jsonl b.jsonl | fsink && jq -r '"\(.line) \(.class) \(.record)"' bad.jsonl
{"n":1}
{"n":4}
{"n":8}
2 parse {"n":
3 parse {"n":"open
5 parse {"n":05}
6 parse {"n":"\q"}
7 parse oops
! skipped 5 bad records

=== so are bad elements and bad documents
$ printf '[{"n":1},\n{"n":NaN},\n{"n":3}]' | jsonsrc --skip-limit 1 | fsink
{"n":1}
{"n":3}
! stdin:2
$ printf '{\n "n": 1,\n "m": x\n}\n{\n "n": 2\n}\n' | jsonsrc --skip-limit 1 | fsink
{"n":2}
! stdin:3

=== an array that is cut short cannot be skipped over
$ printf '[{"n":1},\n{"n":2}' | jsonsrc --rejects bad.jsonl | fsink out.jsonl
! stdin:2
! cut short
? 1

=== nesting has a limit
$ nest() { printf '{"a":'; printf '[%.0s' $(seq "$1"); printf ']%.0s' $(seq "$1"); echo '}'; }; nest 999 | jsonsrc | fsink | wc -c; nest 5000 | jsonsrc > out
2005
! nested over 1000
? 1

=== the options for strings, the encoding and the file's name
$ printf '{"n":"1.500","d":"02/03/04","s":"\xe9"}' > in.json
$ jsonsrc --decimal-mark , --date-order dmy --century-from 2000 --encoding latin1 --file-field f in.json | fmap 'n = n + 1' 'd = date(d)' | fsink
{"n":1501,"d":"2004-03-02","s":"é","f":"in.json"}
$ jsonsrc in.json > out
! --encoding
? 1

=== records with no keys in common stay cheap
$ seq -f '{"k%g":1}' 30000 > s.jsonl; jsonsrc s.jsonl | fsink | cmp - s.jsonl

=== a record shaped like those before it is checked as strictly
$ for v in 7 0 true false null 1.5 1234567890123456 01 1x 12345678901234567x tru truee trued fals ffalse xtrue -; do printf '{"a":1,"b":1}\n{"a":%s,"b":1}\n{"a":1,"b":%s}\n' $v $v; done > in.jsonl; jsonsrc --skip-limit 20 in.jsonl | fgroup | fsink
{"count":31}
! skipped 20
$ printf '{"a":1}\n{"a":1]\n{"a":1}}\n{"a":1,}\n{"a":}\n{"a":2}\n' | jsonsrc --rejects bad | fgroup 'last = last(a)' | fsink; wc -l < bad
{"last":2}
4
! skipped 4

=== too many fields are refused with their place
unsanitized: heavy
$ { echo {}; echo {; seq -s, -f '"%.0f":1' 1000001; echo }; } | jsonsrc > out
! stdin:2: a record has over 1000000 fields
? 1

=== a record with two other spellings of a name is ambiguous, whatever its neighbours have
$ printf '{"name":1}\n{"Name":2,"NAME":3}\n' | jsonsrc | fmap 'n = name' > out
! stdin:2: "name" could be the field "Name" or "NAME"
? 2
$ printf '{"Name":2,"NAME":3}\n' | jsonsrc | fcut name > out
! stdin:1: "name" could be the field "Name" or "NAME"
? 2
