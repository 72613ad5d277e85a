pgsink and pgsrc. The cases run at once in one database, so each has tables of its own.
What the tools share with sqlitesink and sqlitesrc is tested in sqlite.t.

=== a new table's types keep every value
--- in.csv
n,price,code,long,none,note
1,1.10,007,123456789012345678901,,"a	b\N
c"
-2,3,12,1,,\.
$ csvsrc in.csv | pgsink $TEST_POSTGRES kept; pgsrc $TEST_POSTGRES kept | fsink -t csv | cmp - in.csv
$ psql -XAt $TEST_POSTGRES -c 'select pg_typeof(n), pg_typeof(price), pg_typeof(code), pg_typeof(long), pg_typeof("none") from kept limit 1'
bigint|numeric|text|text|text

=== kinds of value go there and back
$ echo '{"b":true,"big":123456789012345678901234567890,"j":{"z":[1.0],"a":"\n"},"e":"","n":null}' | jsonsrc | fmap 'd = date("2024-02-29")' 't = time("2024-02-29T10:00:00.5+02:00")' 'r = 1 / 3' | pgsink $TEST_POSTGRES kinds
$ psql -XAt $TEST_POSTGRES -c "select string_agg(udt_name, ' ' order by ordinal_position) from information_schema.columns where table_name = 'kinds'"
bool numeric json text text date timestamptz float8
$ PGTZ=Asia/Tokyo PGDATESTYLE=German pgsrc $TEST_POSTGRES kinds | fmap 'is = concat(typeof(d), typeof(t))' | fsink -t jsonl
{"b":true,"big":123456789012345678901234567890,"j":{"z":[1.0],"a":"\n"},"e":"","n":null,"d":"2024-02-29","t":"2024-02-29T08:00:00.500Z","r":0.3333333333333333,"is":"datetime"}
$ pgsrc $TEST_POSTGRES "select 'NaN'::numeric a, '-Infinity'::float8 b, '{\"k\": [1, 2]}'::jsonb c, '\\x00ff'::bytea d, array[1, 2] e, 'infinity'::date f" | fsink -t jsonl
{"a":"NaN","b":"-Infinity","c":{"k":[1,2]},"d":"\\x00ff","e":"{1,2}","f":"infinity"}

=== every type arrives the same, whether or not one odd value has the rows sent as text
--- in.csv
s,i,b,n,f,d,t,v
-32768,2147483647,-9223372036854775807,-0.00001,0.1,1999-12-31,true,é
32767,-1,0,12345678901234.567,-1e-300,2024-02-29,false,\
,,,0.00,2,,,
1,1,1,100000000,1,0001-01-01,true,x
1,1,1,-10000.0001,1,9999-12-31,true,x
$ psql -Xq $TEST_POSTGRES -c 'create table typed (s smallint, i int, b bigint, n numeric, f float8, d date, t bool, v varchar(1))'
$ csvsrc in.csv | pgsink $TEST_POSTGRES typed; pgsrc $TEST_POSTGRES typed | fsink -t csv | cmp - in.csv
$ psql -Xq $TEST_POSTGRES -c 'truncate typed'; { cat in.csv; echo 32768,,,,,,,; echo ,,,,,,,xx; } | csvsrc | pgsink --rejects bad $TEST_POSTGRES typed; pgsrc $TEST_POSTGRES typed | fsink -t csv | cmp - in.csv
! skipped 2
$ printf 'v\nxx\n' | csvsrc | pgsink --append $TEST_POSTGRES typed
! stdin:2: v: value too long
? 1

=== an existing table is filled by name, and dates are read as their file means them
$ psql -Xq $TEST_POSTGRES -c 'create schema shop; create table shop.sales (id serial, day date, qty int, price float8)'
$ printf 'Day;QTY;price;New One\n03/04/2024;2,0;1,10;x\n31/12/2024;3;2;y\n' | csvsrc | pgsink $TEST_POSTGRES shop.Sales; pgsrc $TEST_POSTGRES shop.sales | fsink
id,day,qty,price,New One
1,2024-04-03,2,1.1,x
2,2024-12-31,3,2,y
$ printf 'day\n03/04/2024\n' | csvsrc | pgsink --append $TEST_POSTGRES shop.sales
! --date-order
? 1
$ printf 'day\n2024-01-01 10:30\n' | csvsrc | pgsink --append $TEST_POSTGRES shop.sales
! would lose its time of day
? 1
$ printf 'qty\n007\n' | csvsrc | pgsink --append $TEST_POSTGRES shop.sales
! qty is "007"
? 1

=== names are quoted, and never cut short
--- in.csv
"a""); drop table x; --",Order
'); --,$1
$ csvsrc -d , in.csv | pgsink $TEST_POSTGRES 'Odd "name"; --'; pgsrc $TEST_POSTGRES 'Odd "name"; --' | fsink -t csv | cmp - in.csv
$ printf 'a%063d\n1\n' 0 | csvsrc | pgsink $TEST_POSTGRES long_name
! limit of 63 bytes
? 1

=== --append, --replace and a failure upstream
$ printf 'a\n1\n' | csvsrc | pgsink $TEST_POSTGRES modes; printf 'a\n2\n' | csvsrc | pgsink $TEST_POSTGRES modes
! has rows already; give --append
? 1
$ printf 'a\n2\n' | csvsrc | pgsink --append $TEST_POSTGRES modes; printf 'b\n1\n2,3\n' | csvsrc -d , | pgsink --replace $TEST_POSTGRES modes
! csvsrc
? 1
$ pgsrc $TEST_POSTGRES modes | fmap 'b = a * 2' | fcut b | pgsink --replace $TEST_POSTGRES modes; pgsrc $TEST_POSTGRES modes | fsink
b
2
4

=== a refused row names its line, or is skipped alone
$ psql -Xq $TEST_POSTGRES -c 'create table parent (p int primary key); insert into parent values (1); create table refusing (n int unique, p int references parent, s text)'
$ { echo n,p,s; seq 60000 | sed 's/$/,1,/'; printf 'x,1,\n5,1,\n0,2,\n-1,1,a\0b\n-2,1,\n'; } > in.csv; csvsrc in.csv | pgsink $TEST_POSTGRES refusing
! pgsink: in.csv:60002: n: invalid input syntax for type integer: "x"
? 1
$ csvsrc in.csv | pgsink --rejects bad $TEST_POSTGRES refusing; psql -XAt $TEST_POSTGRES -c 'select count(*), min(n) from refusing'; jq -r '"\(.class) \(.line)"' bad; grep -c 'Key (n)=(5)' bad
60001|-2
constraint 60002
constraint 60003
constraint 60004
constraint 60005
1
! skipped 4 bad records

=== a constraint that is checked at the commit fails the load
$ psql -Xq $TEST_POSTGRES -c 'create table deferred (n int unique deferrable initially deferred)'; printf 'n\n1\n1\n' | csvsrc | pgsink $TEST_POSTGRES deferred; echo $?; pgsrc $TEST_POSTGRES deferred | fsink
1
n
! duplicate key

=== --upsert, in chunks and with a refusal
$ printf 'id,a,b\n1,1,p\n2,2,q\n' | csvsrc | pgsink --upsert id $TEST_POSTGRES upserted
$ printf 'id,a\n2,5\n3,6\n3,7\n1,x\n4,8\n' | csvsrc | pgsink --upsert id --chunk 3 --skip-limit 1 $TEST_POSTGRES upserted; pgsrc $TEST_POSTGRES upserted --key id | fsink
id,a,b
1,1,p
2,5,q
3,7,
4,8,
! stdin:5: a: invalid input
$ printf 'id,a\n9,9\n' | csvsrc | pgsink --upsert a $TEST_POSTGRES upserted
! CREATE UNIQUE INDEX name ON "upserted" ("a")
? 1

=== --sql binds fields, and skips a refused row
--- in.jsonl
{"id":1,"The Text":"'); --"}
{"id":1,"The Text":"again"}
{"id":2,"The Text":"a\u0000b"}
{"id":3}
$ psql -Xq $TEST_POSTGRES -c 'create table stated (id int primary key, s text)'
$ jsonsrc in.jsonl | pgsink --rejects bad $TEST_POSTGRES --sql 'insert into stated values (:id::int + 10, :"The Text" || $q$ :id$q$)'; pgsrc $TEST_POSTGRES stated | fsink; jq .line bad
id,s
11,'); -- :id
13,
2
3
! skipped 2
$ { echo id; seq 100 30099; } | csvsrc | pgsink $TEST_POSTGRES --sql 'insert into stated values (:id) returning *'; psql -XAt $TEST_POSTGRES -c 'select count(*) from stated'
30002
$ jsonsrc in.jsonl | pgsink $TEST_POSTGRES --sql 'insert into missing values (:id)'
! relation "missing" does not exist
? 2

=== several sinks make one table at once
$ for i in 1 2 3; do { echo n; seq 5000; } | csvsrc | pgsink --append $TEST_POSTGRES shared & done; wait; psql -XAt $TEST_POSTGRES -c 'select count(*) from shared'
15000

=== loads that take turns see each other's work, whatever the server's isolation level
$ export PGOPTIONS='-c default_transaction_isolation=serializable'; { echo n; seq 50000; } > in.csv; for i in 1 2 3 4; do csvsrc in.csv | pgsink --append $TEST_POSTGRES isolated & done; wait; psql -XAt $TEST_POSTGRES -c 'select count(*) from isolated'
200000

=== later chunks widen the columns that the load has made, also after a restart
--- j.toml
[[step]]
name = "load"
run = "jsonsrc in.jsonl | fvalidate 'id > 0' | fmap 'r = if(id < 3, 1 / 3, 0.10)' | pgsink --upsert id $TEST_POSTGRES widened"
chunk = 1
--- in.jsonl
{"id":1,"n":1,"code":1,"ok":true,"same":1,"altered":1}
{"id":2,"n":1.50,"code":2,"ok":false,"same":2,"altered":2}
{"id":0,"n":3,"code":"007","ok":3,"same":3,"altered":3.5}
$ frun -q j.toml 2> /dev/null; psql -Xq $TEST_POSTGRES -c 'alter table widened alter altered type float8'
$ sed -i 's/"id":0/"id":3/' in.jsonl; frun -q j.toml; pgsrc $TEST_POSTGRES widened --key id | fsink
id,n,code,ok,same,altered,r
1,1,1,true,1,1,0.3333333333333333
2,1.50,2,false,2,2,0.3333333333333333
3,3,007,3,3,3.5,0.10
$ psql -XAt $TEST_POSTGRES -c "select string_agg(udt_name, ' ' order by ordinal_position) from information_schema.columns where table_name = 'widened'"
int8 numeric text text int8 float8 numeric
$ echo '{"same":1.5}' | jsonsrc | pgsink --append --chunk 1 $TEST_POSTGRES widened
! invalid input syntax for type bigint
? 1

=== a source makes way for a sink that adds a column to its table
$ psql -Xq $TEST_POSTGRES -c "create table grown as select n, repeat('x', 2000) pad from generate_series(1, 20000) n; create unique index on grown (n)"
$ timeout 20 pgsrc $TEST_POSTGRES grown | fmap 'twice = 2 * n' | timeout 20 pgsink --upsert n --chunk 2000 $TEST_POSTGRES grown; psql -XAt $TEST_POSTGRES -c 'select count(*), count(*) filter (where twice = 2 * n) from grown'
20000|20000

=== a query gives the same with and without COPY, which cannot take a parameter, a semicolon or SHOW
--- query
select E'\b\f\n\r\t\013\001\\é' a, '\N' b, null c, '' d, '\.' e, '{"k": "\n"}'::json f, 1.50 g
$ for rest in '' ';' ' -- note' '; -- note'; do pgsrc $TEST_POSTGRES "$(cat query)$rest" | fsink -t jsonl; done | uniq | tee copied
{"a":"\b\f\n\r\t\u000b\u0001\\é","b":"\\N","c":null,"d":"","e":"\\.","f":{"k":"\n"},"g":1.50}
$ pgsrc $TEST_POSTGRES "$(cat query) where \$1" --bind true | fsink -t jsonl | cmp - copied; pgsrc $TEST_POSTGRES 'show timezone' | fsink
TimeZone
UTC

=== queries take parameters and a key, and only read
$ pgsrc $TEST_POSTGRES 'select -n as n, $2 as s from generate_series(1, $1::int) n;' --bind 2 --bind "'; --" --key n | fsink
n,s
-2,'; --
-1,'; --
$ pgsrc $TEST_POSTGRES 'select 1 as n from generate_series(1, 2)' --key n > out
! query:2: n is "1" again
? 1
$ psql -Xq $TEST_POSTGRES -c 'create table unread as select 1 a'; pgsrc $TEST_POSTGRES 'delete from unread returning a' > out
! read-only transaction
? 1
$ pgsrc $TEST_POSTGRES 'select u.a, u.a, u.a, u.a from unread u' | fsink
a,a_2,a_3,a_4
1,1,1,1
$ pgsrc $TEST_POSTGRES no_table > out
! there is no table "no_table"
? 1

=== a query that fails late, or loses its connection, leaves no file
$ pgsrc $TEST_POSTGRES 'select 1 / (100000 - n) from generate_series(1, 100000) n' | fsink out.csv; echo $?; ls
1
! pgsrc: division by zero
$ pgsrc $TEST_POSTGRES 'select case when n = 50000 then pg_terminate_backend(pg_backend_pid()) end from generate_series(1, 100000) n' | fsink out.csv; echo $?; ls
1
! pgsrc:

=== a long result streams, and ends with its reader
$ pgsrc $TEST_POSTGRES 'select generate_series(1, 10000000000) n' | fhead -n 1 | fsink
n
1

=== no message shows a password
$ for password in hush 'hu/hush' 'hu@hush' 'hush%zz'; do pgsrc "${TEST_POSTGRES/@/:$password@}_none" t 2>&1 > out | grep -c -e hush -e hu/ -e hu@; done; true
0
0
0
0
$ pgsrc "${TEST_POSTGRES/@/:hush@}_none" t > out
! database "postgres_none" does not exist
? 1
$ pgsink t "${TEST_POSTGRES/@/:hush@}"; pgsink t u "${TEST_POSTGRES/@/:hush@}" 2>&1
pgsink: give the database, then either a table or --sql; --help shows how
! give the database, then
? 2

=== a refusal is traced to its record, however many batches share its COPY
$ psql -Xq $TEST_POSTGRES -c 'create table known (n int primary key); insert into known values (1); create table traced (n int references known, t text)'
$ { echo n,t; seq 30000 | sed "s/^15000$/2,x/; t; s/.*/1,$(printf %0100d 0)/"; } > in.csv; csvsrc in.csv | pgsink $TEST_POSTGRES traced
! in.csv:15001
! foreign key
? 1
$ psql -XAt $TEST_POSTGRES -c 'select count(*) from traced'
0

=== a job goes on after a key that is a time, and sees a null among the keys
--- j.toml
[[step]]
name = "copy"
run = "pgsrc --key at $TEST_POSTGRES timed | pgsink $TEST_POSTGRES timed_copy"
chunk = 1000
$ psql -Xq $TEST_POSTGRES -c "create table timed as select timestamptz '2024-01-01' + n * interval '1 microsecond' as at, repeat('x', 500) as t from generate_series(1, 5000) n; insert into timed values (null, 'y')"
$ frun -q j.toml 2> /dev/null; frun -q j.toml
! timed:5001: at is null
? 1
$ psql -XAtq $TEST_POSTGRES -c 'select count(*) > 0 from timed_copy' -c 'delete from timed where at is null'
t
$ frun -q j.toml; psql -XAt $TEST_POSTGRES -c 'select count(*), count(distinct at) from timed_copy'
5000|5000
