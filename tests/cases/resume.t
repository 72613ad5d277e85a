The sinks and the database sources in a job. tests/faults kills them.

=== a file appears only when its step completes, and then nothing else is left
--- j.toml
[[step]]
name = "write"
run = "csvsrc in.csv | fvalidate 'n > 0' | fmap 'm = n + 1' | fsink --footer '{count} rows' out/o.json"
chunk = 2
$ mkdir out; printf 'n\n1\n2\n0\n' > in.csv; frun -q j.toml
! in.csv:4
? 1
$ ls -A out
.sluice-o.json.mark
.sluice-o.json.partial
$ sed -i s/0/3/ in.csv; frun -q j.toml; ls -A out; cat out/o.json
o.json
[
{"n":1,"m":2},
{"n":2,"m":3},
{"n":3,"m":4}
]
3 rows

=== abandoning a job removes its partial files and marks
--- j.toml
[[step]]
name = "write"
run = "csvsrc in.csv | fmap 'm = n + 1' | ftee 'fsink out/o.csv' 'fsink --by n out/{n}.csv' | sqlitesink o.db t"
chunk = 1
$ mkdir out; printf 'n\n1\nx\n' > in.csv; frun -q j.toml
! in.csv:3
? 1
$ ls -A out | wc -l; sqlite3 o.db 'select count(*) from sluice_marks'
4
1
$ fjob abandon > /dev/null; ls -A out; sqlite3 o.db .tables
t

=== a field that the header lacks is refused after a restart
--- j.toml
[[step]]
name = "write"
run = "csvsrc in.csv | fmap 'm = n + 1' | fsink o.csv"
chunk = 1
$ printf 'n\n1\nx\n' > in.csv; frun -q j.toml 2> /dev/null; sed -i s/x/2/ in.csv; sed -i 's/m = /sum = /' j.toml; frun -q j.toml
! "sum" is new since the last commit
? 1

=== two sinks cannot share a file
--- j.toml
[[step]]
name = "write"
run = "csvsrc in.csv | ftee 'fsink o.csv' | fsink ./o.csv"
$ printf 'n\n1\n' > in.csv; frun -q j.toml
! give each a file of its own
? 1
$ test ! -e o.csv

=== files by key are counted, and a key need not come again after a restart
--- j.toml
[[step]]
name = "write"
run = "jsonsrc in.jsonl | fmap 'n = n + 1' | fsink --by k 'out/{k}.jsonl'"
chunk = 1
$ printf '{"k":"a","n":1}\n{"n":"x"}\n' > in.jsonl; frun -q j.toml 2> /dev/null; sed -i 's/"x"/2/' in.jsonl; frun -q j.toml; grep -r n out | sort
out/%null.jsonl:{"n":3}
out/a.jsonl:{"k":"a","n":2}
$ fjob steps | fcut read written | fsink -t csv --no-header
1,1

=== a query goes on after its key, whatever has happened before that
--- j.toml
[[step]]
name = "copy"
run = "sqlitesrc --key id --bind 0 d.db 'select id, n, n from a where id > $1' | fmap 'm = n + 1' | sqlitesink d.db b"
chunk = 2
$ sqlite3 d.db "create table a (id, n); insert into a values (30, 'x'), (10, 1), (20, 2)"; frun -q j.toml
! query:3
? 1
$ sqlite3 d.db 'delete from a where id = 20; update a set n = 5'; frun -q j.toml; sqlite3 d.db 'select * from b'
10|1|1|2
20|2|2|3
30|5|5|6

=== without a key, a query commits once
--- j.toml
[[step]]
name = "copy"
run = "sqlitesrc d.db a | fmap 'm = n + 1' | sqlitesink --chunk 1 d.db b"
chunk = 1
$ sqlite3 d.db "create table a (n); insert into a values (1), (2), ('x')"; frun -q j.toml
! a:3
? 1
$ sqlite3 d.db "select count(*) from sqlite_master where name = 'b'"
0

=== a statement runs once for each record
--- j.toml
[[step]]
name = "add"
run = "csvsrc in.csv | fmap 'm = n * 1' | sqlitesink d.db --sql 'update total set sum = sum + :m'"
chunk = 2
$ sqlite3 d.db 'create table total (sum); insert into total values (0)'; printf 'n\n1\n10\n100\nx\n' > in.csv; frun -q j.toml
! in.csv:5
? 1
$ sed -i s/x/1000/ in.csv; frun -q j.toml; sqlite3 d.db 'select * from total'
1111
