sqlitesink and sqlitesrc, and through them what all database tools share.

=== a new table gets the narrowest types that keep every value
--- in.csv
n,weight,code,card,fine,none,note
1,2,007,9007199254740993,0.1234567890123456789,,it's
-2,0.25,12,1,1,,"a ""b"""
$ csvsrc in.csv | sqlitesink x.db t; sqlite3 x.db .schema
CREATE TABLE IF NOT EXISTS "t" ("n" INTEGER, "weight" REAL, "code" TEXT, "card" INTEGER, "fine" TEXT, "none", "note" TEXT);
$ sqlitesrc x.db t | fsink -t csv | cmp - in.csv

=== JSON values keep their kinds, and a field of the last record gets its column
--- in.jsonl
{"ok":true,"big":123456789012345678901234567890,"r":0.30000000000000004,"s":"12","tags":["a"]}
{"ok":false,"big":1,"r":1e-7,"s":"","late":5}
$ jsonsrc in.jsonl | sqlitesink x.db t; sqlitesrc x.db t | fsink -t jsonl
{"ok":true,"big":"123456789012345678901234567890","r":0.30000000000000004,"s":"12","tags":"[\"a\"]","late":null}
{"ok":false,"big":"1","r":1e-07,"s":"","tags":null,"late":5}

=== a long id among decimals, or a code far down, makes the column text
$ { echo a,b; echo 0.5,1; seq 200000 | sed 's/$/,2/'; echo 9007199254740993,+44; } | csvsrc | sqlitesink x.db t
$ sqlite3 x.db 'select a, b, typeof(a) from t where rowid in (1, 200002)'
0.5|1|text
9007199254740993|+44|text

=== names and values are never SQL
--- in.csv
"a""); DROP TABLE keep; --",select
'); DROP TABLE keep; --,?
$ sqlite3 x.db 'create table keep (x)'; csvsrc -d , in.csv | sqlitesink x.db 'my "t"; --'
$ sqlitesrc x.db 'my "t"; --' | fsink -t csv | cmp - in.csv; sqlite3 x.db 'select count(*) from keep'
0

=== an existing table is filled by name in any case, keeps its defaults, and gains new fields
$ sqlite3 x.db "create table T (ID integer primary key, Price real, label text, state default 'new')"
$ printf 'label,price,extra\n1.10,1.10,x\n' | csvsrc | sqlitesink x.db t; sqlite3 -header x.db 'select * from t'
ID|Price|label|state|extra
1|1.1|1.10|new|x

=== a STRICT table keeps any value in a column of the type ANY, and gains columns of types that it knows
$ sqlite3 x.db 'create table t (a any) strict'; printf '{"a":"007","ok":true,"none":null}\n{"a":"12"}\n{"a":3}\n' | jsonsrc | sqlitesink x.db t
$ sqlite3 x.db .schema 'select quote(a) from t'
CREATE TABLE t (a any, "ok" INTEGER, "none" ANY) strict;
'007'
'12'
3

=== a value that its column would change is refused
--- in.csv
n,r
007,1
+44,1
12E3,1
99999999999999999999,1
1,9007199254740993
1,0.1234567890123456789
12 kg,.5
8,1e-3
$ sqlite3 x.db 'create table t (n integer, r real)'; csvsrc in.csv | sqlitesink x.db t
! sqlitesink: in.csv:2: n is "007", which its column of numbers would change
? 1
$ csvsrc in.csv | sqlitesink --rejects bad x.db t; sqlite3 x.db 'select * from t'; jq -j '.line, .class[:1]' bad; echo
12 kg|0.5
8|0.001
2c3c4c5c6c7c
! skipped 6 bad records

=== decimal commas become numbers, but stay as they are in text
$ sqlite3 x.db 'create table t (a real, b text)'; printf 'a;b\n1,5;2,5\n' | csvsrc | sqlitesink x.db t; sqlite3 x.db 'select * from t'
1.5|2,5

=== two fields for one column, and too many fields
$ echo '{"id":1,"ID":2}' | jsonsrc | sqlitesink x.db t
! the fields "id" and "ID" would be one column
? 1
$ seq 2001 | sed 's/.*/{"k&":1}/' | jsonsrc | sqlitesink x.db t
! over 2000 fields
? 1

=== rows are added only when asked, and --replace makes the table anew
$ printf 'a\n1\n' | csvsrc | sqlitesink x.db t; printf 'a\n2\n' | csvsrc | sqlitesink x.db t
! the table "t" has rows already; give --append, --replace or --upsert KEYS
? 1
$ printf 'a\n2\n' | csvsrc | sqlitesink --append x.db t; sqlite3 x.db 'select sum(a) from t'
3
$ sqlitesrc x.db t | fmap 'b = a * 2' | fcut b | sqlitesink --replace x.db t; sqlitesrc x.db t | fsink
b
2
4
$ jsonsrc < /dev/null | sqlitesink --replace x.db t; sqlitesrc x.db t | fsink
b

=== a header alone makes a table, and an empty table gives a header
$ echo a,b | csvsrc | sqlitesink x.db t; sqlitesrc x.db t | fsink
a,b

=== --upsert updates the given fields, and the last record of a key wins
$ printf 'id,a,b\n1,x,p\n2,y,q\n' | csvsrc | sqlitesink --upsert ID x.db t
$ printf 'Id,a\n2,z\n3,v\n3,w\n' | csvsrc | sqlitesink --upsert id x.db t; sqlite3 x.db 'select * from t'
1|x|p
2|z|q
3|w|
$ printf 'id,a\n,z\n' | csvsrc | sqlitesink --upsert id x.db t
! stdin:2: the key id is null
? 1
$ printf 'id,a\n4,z\n' | csvsrc | sqlitesink --upsert a x.db t
! CREATE UNIQUE INDEX name ON "t" ("a")
? 1
$ echo '{"id":1}' | jsonsrc | sqlitesink --upsert idd x.db t
! idd
? 2

=== --sql binds fields, and leaves strings and comments alone
--- in.csv
id,New Name
2,b'; --
007,c
$ sqlite3 x.db 'create table t (id, name)'
$ csvsrc in.csv | sqlitesink x.db --sql "insert into t values (:ID, :\"New Name\" || ' :id ' || :id); -- :none"; sqlite3 x.db 'select * from t'
2|b'; -- :id 2
007|c :id 007
$ echo '{"id":2}' | jsonsrc | sqlitesink x.db --sql 'delete from t where id is not :idd'; sqlite3 x.db 'select count(*) from t'
2
! idd
$ csvsrc in.csv | sqlitesink x.db --sql 'delete from t where id = ?'
! write them as :name
? 2
$ csvsrc in.csv | sqlitesink x.db --sql 'delete from t where id = :id; drop table t'
! exactly one SQL statement
? 2

=== a refused row names its line, or is skipped alone
$ sqlite3 x.db 'create table t (n unique on conflict fail check (n <> 777))'; { echo n; seq 100000; echo 5; echo 100001; } > in.csv
$ csvsrc in.csv | sqlitesink x.db t
! sqlitesink: in.csv:778: CHECK constraint failed
? 1
$ csvsrc in.csv | sqlitesink --skip-limit 1 x.db t; sqlite3 x.db 'select count(*) from t'
0
! in.csv:100002: UNIQUE constraint failed: t.n (n is "5")
$ csvsrc in.csv | sqlitesink --rejects bad x.db t; sqlite3 x.db 'select count(*), max(n) from t'; jq -c '[.class, .line, .record]' bad
100000|100001
["constraint",778,{"n":777}]
["constraint",100002,{"n":5}]
! skipped 2 bad records

=== a conflict that ends the transaction cannot be skipped
$ sqlite3 x.db 'create table t (n unique on conflict rollback)'; { echo n; echo 1; seq 100000; } | csvsrc | sqlitesink --skip-limit 5 x.db t; echo $?; sqlite3 x.db 'select count(*) from t'
1
0
! UNIQUE constraint failed

=== a failure upstream leaves no file, table or column
$ printf 'a\n1\nx\n' | csvsrc | fmap 'b = a * 2' | sqlitesink x.db t; echo $?; ls
1
! fmap
$ sqlite3 x.db 'create table t (a not null)'; printf 'a,b\n1,1\n,2\n' | csvsrc | sqlitesink x.db t; sqlite3 x.db .schema
CREATE TABLE t (a not null);
! NOT NULL constraint failed: t.a (a is null)

=== --chunk keeps the whole chunks before a failure
$ printf 'n\n1\n2\n3\n4\n5\n06\n7\n' > in.csv; jq -Rc '{n: (if test("^0") then . else tonumber end)}' <(tail -n +2 in.csv) > in.jsonl
$ jsonsrc in.jsonl | sqlitesink --chunk 2 x.db t; sqlite3 x.db 'select group_concat(n) from t'
1,2,3,4
! in.jsonl:6: n is "06"
$ jsonsrc in.jsonl | sqlitesink --chunk 2 --skip-limit 1 x.db u; sqlite3 x.db 'select group_concat(n) from u'
1,2,3,4,5,7
! skipped 1 bad record
$ jsonsrc in.jsonl | sqlitesink --chunk 2 --replace x.db t; sqlite3 x.db 'select group_concat(n) from t'
1,2,3,4,5,06,7

=== a later chunk adds a fraction to a column of integers, and no value that it would change
$ printf '{"n":%s}\n' 1 1.5 '"007"' 12345678901234567890 0.12345678901234567891 | jsonsrc | sqlitesink --chunk 1 --rejects bad x.db t; sqlite3 x.db 'select n from t'
1
1.5
! skipped 3

=== --chunk commits when a live input pauses
$ sqlite3 x.db 'create table t (n)'; { printf 'n\n1\n'; until sqlite3 -cmd '.timeout 9000' x.db 'select * from t' | grep -q 1; do sleep 0.05; done; echo 2; } | csvsrc | sqlitesink --chunk 100 x.db t; sqlite3 x.db 'select sum(n) from t'
3

=== a source makes way for a sink that commits to its file
$ sqlite3 x.db "create table a as select value n, printf('%080d', value) pad from generate_series(1, 300000)"
$ sqlitesrc x.db a | sqlitesink --chunk 50000 x.db b; sqlite3 x.db 'select count(*), sum(n = rowid) from b'
300000|300000

=== several sinks share a file, and its journal mode stays
$ sqlite3 x.db 'pragma journal_mode = wal'; for i in 1 2 3 4; do { echo n; seq 20000; } | csvsrc | sqlitesink --append x.db t & done; wait; sqlite3 x.db 'select count(*) from t; pragma journal_mode'
wal
80000
wal

=== the database is always a path
$ printf 'a\n1\n' | csvsrc | sqlitesink :memory: t; sqlitesrc :memory: t | fsink
a
1
$ sqlitesrc none.db t | fsink; ls
:memory:
! cannot open none.db: No such file
$ seq 1000 > text; printf 'a\n1\n' | csvsrc | sqlitesink text t
! text: file is not a database
? 1

=== wrong usage
$ sqlitesink x.db
! either a table or --sql
? 2
$ sqlitesink --append --replace x.db t
! do not go together
? 2

=== queries, parameters and kinds of value
$ sqlite3 x.db "create table t (id, v); insert into t values (3, x'00ff'), (1, 2.5), (2, '007'), (4, 9e999), (5, null)"
$ sqlitesrc x.db t --key ID | fsink -t jsonl
{"id":1,"v":2.5}
{"id":2,"v":"007"}
{"id":3,"v":"\\x00ff"}
{"id":4,"v":"Infinity"}
{"id":5,"v":null}
$ sqlitesrc x.db 'select id, id from t where v = $2 or id + 0 > $1; -- both' --bind 4 --bind 007 --key id | fsink
id,id_2
2,2
5,5
$ sqlitesrc x.db 'select $1' > out
! the query has 1 parameter, but 0 are given with --bind
? 2
$ sqlitesrc x.db 'delete from t returning id' > out
! would change the database
? 2
$ sqlitesrc x.db nope > out
! there is no table "nope"
? 1
$ sqlitesrc x.db t | fmap 'x = v * 2' > out
! fmap: t:1: v is
? 1

=== --key must be unique and present
$ sqlite3 x.db 'create table t (a, b); insert into t values (1, 1), (2, null), (1, 2)'; sqlitesrc x.db t --key a | fsink out.csv; echo $?; ls
1
x.db
! t:2: a is "1" again
$ sqlitesrc x.db t --key b > out
! b is null
? 1

=== text that is not UTF-8 is a bad record
$ sqlite3 x.db "create table t (v); insert into t values ('é'), (cast(x'ff' as text)), ('z')"; sqlitesrc --skip-limit 1 x.db t | fsink
v
é
z
! t:2: v is not UTF-8

=== an endless query streams, and ends with its reader
$ sqlite3 x.db vacuum; sqlitesrc x.db 'with recursive c(n) as (select 1 union all select n + 1 from c) select n from c' | fhead -n 2 | fsink
n
1
2
