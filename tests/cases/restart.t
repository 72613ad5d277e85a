Where a step's stages resume, and what they refuse.

=== a mended file may have other line ends and quotes
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n * 2' | fsink out.csv"
chunk = 2
$ printf 'n,t\n1,a\n2,b\nx,c\n' > in.csv; frun -q j.toml
! in.csv:4
! skip = { rejects = "FILE" } in the step
? 1
$ printf '"n";"t"\r\n"1";"a"\r\n"2";"b"\r\n"3";"c"\r\n' > in.csv; frun -q j.toml; cat out.csv; fjob steps | fcut read | fsink --no-header
n,t,m
1,a,2
2,b,4
3,c,6
1

=== the hash of a record is the same however its file is laid out, and tells any other change
--- j.toml
[[step]]
name = "load"
run = "csvsrc --ragged in.csv | fvalidate 'n != \"x\"' | fcut n | fsink out.csv"
chunk = 3
--- mend
rm -rf .sluice*; printf 'n,t,u\n1,"a,b",\n2,c;d,"e""f"\n3,,g\nx,,\n' > in.csv; frun -q j.toml 2> /dev/null
printf "$1" > in.csv; frun -q j.toml 2> /dev/null; echo $?
$ sh mend 'n;t;u\n1;a,b;\n2;"c;d";"e""f"\n3;;g\n4;;\n'; sh mend 'n\tt\tu\n1\ta,b\n2\tc;d\te"f\n3\t\tg\n4\t\t\tmore\n'
0
0
$ sh mend 'n,t,u\n1,a,b\n2,c;d,"e""f"\n3,,g\n4,,\n'; sh mend 'n,t,u\n1,"a,b",\n2,c;d,"e""f"\n3,g,\n4,,\n'; sh mend 'n,u,t\n1,"a,b",\n2,c;d,"e""f"\n3,,g\n4,,\n'
1
1
1

=== the rest of a file is read as its start was
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fvalidate 'id != \"x\"' | fsink out.jsonl"
chunk = 1
$ printf 'id\n1\nx\n' > in.csv; frun -q j.toml 2> /dev/null; sed -i s/x/2/ in.csv; frun -q j.toml; cat out.jsonl
{"id":"1"}
{"id":"2"}

=== a mend that turns the dates round is refused
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'day = date(day)' 'm = n * 2' | fsink out.csv"
chunk = 1
$ printf 'day,n\n03/04/2024,1\n31/01/2024,x\n' > in.csv; frun -q j.toml 2> /dev/null
? 1
$ printf 'day,n\n03/04/2024,1\n01/31/2024,2\n' > in.csv; frun -q j.toml
! the numbers or dates of "day" now read differently
? 1

=== a shorter input, a renamed field and other tools are refused
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n * 2' | sqlitesink --append o.db t"
chunk = 2
$ printf 'n,t\n1,a\n2,b\nx,c\n' > in.csv; frun -q j.toml 2> /dev/null; printf 'n,t\n1,a\n' > in.csv; frun -q j.toml
! it ends before record 2
? 1
$ printf 'n,u\n1,a\n2,b\n3,c\n' > in.csv; frun -q j.toml
! in.csv: the input has changed
? 1
$ printf 'n,t\n1,a\n2,b\n3,c\n' > in.csv; sed -i.old 's/| sqlitesink/| fhead &/' j.toml; frun -q j.toml
! other tools than at its last commit, when they were csvsrc|fmap|sqlitesink
? 1
$ mv j.toml.old j.toml; frun -q j.toml; sqlite3 o.db 'select group_concat(m) from t'
2,4,6

=== each branch resumes at its own mark, with its own state, in any placement
--- j.toml
[params]
n = { type = "int" }
[[step]]
name = "load"
run = '''
csvsrc in.csv | fmap 'row = row_number()' |
ftee "fvalidate 'v != \"x\"' | ffilter 'row % 2 == 0' | fmap 'own = row_number()' | sqlitesink even$n.db t" "fsort row:desc | fsink sorted$n.csv" |
fmap 'sum = cumsum(v)' | fsink all$n.csv
'''
chunk = 2
--- try
printf 'v\n1\n2\n3\nx\n5\n6\n' > in.csv
frun -q j.toml n=$1 2> /dev/null || sed -i s/x/4/ in.csv
frun -q j.toml n=$1 2> /dev/null
sqlite3 even$1.db "select group_concat(row || ':' || own) from t"
paste -sd' ' all$1.csv
csvsrc sorted$1.csv | fcut row | fsink | paste -sd' '
$ sh try 1 | tee expected
2:1,4:2,6:3
v,row,sum 1,1,1 2,2,3 3,3,6 4,4,10 5,5,15 6,6,21
row 6 5 4 3 2 1
$ echo 'case = "I"' >> j.toml; sh try 2 | cmp - expected

=== a branch that has finished is not written again, and its input must stay the same
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | ftee 'sqlitesink --append o.db t' | fsort n | fmap 'm = 6 / (n - 2)' | fsink out.csv"
$ printf 'n\n3\n2\n' > in.csv; frun -q j.toml
! cannot be divided by
? 1
$ printf 'n\n3\n4\n' > in.csv; frun -q j.toml
! it is not what a finished sink has had
? 1
$ printf 'n\n3\n2\n' > in.csv; sed -i 's/n - 2/n/' j.toml; frun -q j.toml; sqlite3 o.db 'select count(*) from t'; cat out.csv
2
n,m
2,3
3,2

=== a file that took the bad record before another stage failed on it is written afresh
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | ftee 'fsink copy.csv' | fsort n | fmap 'm = n * 2' | sqlitesink o.db t"
chunk = 1
$ printf 'n\n1\nx\n3\n' > in.csv; frun -q j.toml 2> /dev/null; paste -sd' ' copy.csv
n 1 x 3
$ sed -i s/x/2/ in.csv; frun -q j.toml; paste -sd' ' copy.csv; sqlite3 o.db 'select group_concat(m) from t'
! copy.csv has records that have since changed
n 1 2 3
2,4,6

=== but not one that has replaced the input
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | ftee \"fmap 'n = n * 2' | fsink in.csv\" | fsort n | fvalidate 'n > 1' | fsink out.csv"
$ printf 'n\n1\n' > in.csv; frun -q j.toml 2> /dev/null; frun -q j.toml; cat in.csv
! the input has changed
n
2

=== the rejects of a branch share the budget and the file, each once
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | ftee \"fvalidate 'n != 2' | fsink a.csv\" | fmap 'm = n * 2' | fsink b.csv"
chunk = 2
skip = { limit = 2, on = ["parse", "invalid"], rejects = "bad.jsonl" }
$ printf 'n,t\n1,a\n2,b\n3\n4,d\nx,e\n6,f\n' > in.csv; frun -q j.toml
! in.csv:6
? 1
$ sed -i s/x/2/ in.csv; frun -q j.toml
! one more bad record than the step's skip limit of 2
? 1
$ sed -i 's/limit = 2/limit = 3/' j.toml; frun -q j.toml; jsonsrc bad.jsonl | fsort line | fcut line class branch | fsink -t csv; cut -d, -f1 a.csv | paste -sd' '
line,class,branch
3,invalid,csvsrc|ftee#1|fvalidate|fsink
4,parse,
6,invalid,csvsrc|ftee#1|fvalidate|fsink
n 1 4 6

=== bad records are counted for a branch even when the main line has enough
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | ftee 'fsink all.csv' | fhead -n 1 | fsink top.csv"
skip = { rejects = "bad.jsonl" }
$ { echo n; seq 400000; echo 1,2; } > in.csv; frun -q j.toml; jq .line bad.jsonl; wc -l < all.csv; cat top.csv
400002
400001
n
1

=== a source behind foreign programs resumes by itself
--- j.toml
[[step]]
name = "load"
run = "cat in.csv | csvsrc | fsink -t jsonl | cat | jsonsrc | fmap 'm = 6 // n' | sqlitesink o.db t"
chunk = 2
$ printf 'n\n1\n2\n0\n' > in.csv; frun -q j.toml 2> /dev/null; sqlite3 o.db 'select count(*) from t'
2
$ sed -i s/0/3/ in.csv; frun -q j.toml; sqlite3 o.db 'select group_concat(m) from t'
6,3,2

=== every source may follow a tool's bytes
--- j.toml
[[step]]
name = "convert"
run = "csvsrc in.csv | fsink -t xml | xmlsrc | fgzip -t csv | fgzip -d | csvsrc | fsink -t lines | linesrc | zstd | fsink out.txt -t lines"
chunk = 1
$ printf 'n\n1\n2\n' > in.csv; frun -q j.toml; cat out.txt
1
2

=== a foreign sink gets everything again, and its file appears at the end
--- j.toml
[[step]]
name = "pack"
run = "csvsrc in.csv | fmap 'm = n * 2' | fsink | gzip > out.csv.gz"
chunk = 1
$ printf 'n\n1\nx\n' > in.csv; frun -q j.toml 2> /dev/null; ls; sed -i s/x/2/ in.csv; frun -q j.toml; gzip -dc out.csv.gz
in.csv
j.toml
n,m
1,2
2,4

=== a stage's own allowance is refused, and so are rejects on top of the input
--- own.toml
[[step]]
name = "load"
run = "csvsrc --skip-limit 1 in.csv | fsink out.csv"
--- over.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fsink out.csv"
skip = { rejects = "./in.csv" }
$ printf 'n\n1\n' > in.csv; frun -q own.toml || frun -q over.toml || cat in.csv
! give it skip = { limit = N
! the rejects would overwrite ./in.csv
n
1

=== a table is updated in place, each row once
--- j.toml
[[step]]
name = "raise"
run = '''
sqlitesrc --key id o.db t | fvalidate 'id != $bad' | fmap 'v = v + 1' |
sqlitesink o.db --sql 'UPDATE t SET v = :v WHERE id = :id'
'''
chunk = 1000
$ sqlite3 o.db 'create table t (id integer primary key, v); insert into t select value, 0 from generate_series(1, 60000)'
$ bad=45500 frun -q j.toml 2> /dev/null; sqlite3 o.db 'select sum(v) from t'; bad=0 frun -q j.toml; sqlite3 o.db 'select sum(v), max(v) from t'
45000
60000|1

=== filters save their state for a branch, also in a process whose last tools are done
--- j.toml
[[step]]
name = "load"
run = '''
csvsrc in.csv | fmap 'row = row_number()' | ftee "fvalidate 'n != $bad' | sqlitesink o.db t" |
fcut n | fhead -n 1 | fsink top.csv
'''
active = [1, 5]
chunk = 1
$ { echo n; seq 6; } > in.csv; for bad in 3 5; do bad=$bad frun -q j.toml 2> /dev/null; done; bad=0 frun -q j.toml
$ sqlite3 o.db 'select group_concat(row) from t'; cat top.csv
1,2,3,4,5,6
n
1

=== a step that holds its records commits once, whether or not its source makes marks for another sink
--- run
for step in "$1" "ftee 'fsink copy.csv' | $1"; do
  printf '[[step]]\nname = "a"\nchunk = 2\nrun = "csvsrc in.csv | %s | fsink out.csv"\n' "$step" > j.toml
  frun -q --again j.toml && fjob steps | fcut read written commits | fsink -t csv --no-header
done
$ { echo n; seq 5; } > in.csv; for tool in fgroup 'fsort n' fstats funiq; do sh run "$tool" | xargs; done
5,1,1 5,1,1
5,5,1 5,5,1
5,1,1 5,1,1
5,5,1 5,5,1

=== a source that makes no marks still counts what it read
--- j.toml
[[step]]
name = "a"
run = "sqlitesrc in.db t | fgroup | fsink out.csv"
$ sqlite3 in.db 'create table t (n)'; frun -q j.toml; fjob steps | fcut read written | fsink -t csv
read,written
0,1
