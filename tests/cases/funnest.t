=== a list gives a record for each element
--- in.jsonl
{"id":1,"x":["a\u00e9", 1.10, null, [1, 2], {"k": true}],"z":"\/"}
{"id":2,"x":[],"z":0}
$ jsonsrc in.jsonl | funnest x | fsink
{"id":1,"x":"a\u00e9","z":"\/"}
{"id":1,"x":1.10,"z":"\/"}
{"id":1,"x":null,"z":"\/"}
{"id":1,"x":[1,2],"z":"\/"}
{"id":1,"x":{"k":true},"z":"\/"}
{"id":2,"x":null,"z":0}

=== an object gives fields in its place
--- in.jsonl
{"id":1,"x":{"w":2,"h":{"cm":3}},"z":0}
{"id":2,"x":{"d\"q":"007","w":5},"z":0}
{"id":3,"x":{},"z":0}
$ jsonsrc in.jsonl | funnest x | funnest x.h | fsink
{"id":1,"x.w":2,"x.h.cm":3,"z":0}
{"id":2,"x.d\"q":"007","x.w":5,"z":0}
{"id":3,"z":0}
$ jsonsrc in.jsonl | fcut id x | funnest x | fsink -t csv
id,x.w,x.h,"x.d""q"
1,2,"{""cm"":3}",
2,5,,007
3,,,
$ echo '{"x":{}}' | jsonsrc | funnest x | fsink
{}

=== other records pass as they are, whatever their shape
--- in.jsonl
{"a":1}
{"x":null,"a":2}
{"a":3,"x":"[1]"}
{"b":4,"x":[5,6],"a":7}
{"X":{"k":8}}
{"x":[9],"X":[10]}
$ jsonsrc in.jsonl | funnest x | fsink
{"a":1}
{"x":null,"a":2}
{"a":3,"x":"[1]"}
{"b":4,"x":5,"a":7}
{"b":4,"x":6,"a":7}
{"X.k":8}
{"x":9,"X":[10]}

=== a name that the record has already stays with it
--- in.jsonl
{"x":{"k":1,"k":2},"x.k":3,"x.k_2":4}
{"x":{"k":5}}
$ jsonsrc in.jsonl | funnest x | fsink
{"x.k_3":1,"x.k_4":2,"x.k":3,"x.k_2":4}
{"x.k":5}
$ echo '{"x":{"k":1,"k":2}}' | jsonsrc | funnest x | fsink
{"x.k":1,"x.k_2":2}

=== a list made from CSV, whose other cells keep their bytes
--- in.csv
id,tags,note
007,a;b,"x, ""y"""
1.10,,NA
$ csvsrc in.csv | fmap 'tags = split(tags, ";")' | funnest tags | fsink
id,tags,note
007,a,"x, ""y"""
007,b,"x, ""y"""
1.10,,NA
$ csvsrc in.csv | funnest tags | fsink | cmp - in.csv

=== a key that first comes in a late batch gets its column
$ { seq 100000 | sed 's/.*/{"x":{"a":&}}/'; echo '{"x":{"b":0}}'; } | jsonsrc | fcut x | funnest x | fsink -t csv | sed -n '1,2p;$p'
x.a,x.b
1,
,0

=== a huge list comes in pieces, in order
$ for id in 1 2; do echo "{\"id\":$id,\"n\":[$(seq -s , 200000)]}"; done | jsonsrc | funnest n | fsink -t csv --no-header | cmp - <(seq -f 1,%.0f 200000; seq -f 2,%.0f 200000)
$ echo "{\"n\":[$(seq -s , 200000)]}" | jsonsrc | funnest n | fhead -n 1 | fsink
{"n":1}

=== objects with no key in common
$ seq 20000 | sed 's/.*/{"x":{"k&":1}}/' | jsonsrc | funnest x | fsink | cmp - <(seq 20000 | sed 's/.*/{"x.k&":1}/')

=== the header comes through without records
$ echo '{"id":1,"x":[1]}' | jsonsrc | ffilter false | fcut id x | funnest x | fsink -t csv
id,x

=== a later error names the record's line
$ printf '{"x":[1,2]}\n{"x":[3,"y"]}\n' | jsonsrc | funnest x | fmap 'n = x + 1' > /dev/null
! fmap: stdin:2:
? 1

=== an unknown field
$ echo '{"tags":[1]}' | jsonsrc | funnest tag > /dev/null
! did you mean "tags"?
? 2
