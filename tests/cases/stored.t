What version 1 of each format has stored must always open; see ../fixtures/README.md.

=== saved records keep their types, shapes and places
$ fmap 't = [typeof(day), typeof(at), typeof(half), typeof(twice)]' < $TESTS/fixtures/v1/typed.rec | fsink
{"n":1.50,"s":"é\n\"","ok":true,"day":"2024-02-29","at":"2024-01-31T10:00:00.250+01:00","l":[1,{"k":null}],"half":0.75,"twice":3.00,"t":["date","time","number","number"]}
{"ok":false,"n":-3,"s":"","id":123456789012345678901234567890,"day":null,"at":null,"half":-1.5,"twice":-6,"t":["null","null","number","number"]}
$ fvalidate ok < $TESTS/fixtures/v1/typed.rec > out
! typed.jsonl:2:
? 1

=== saved cells keep their spelling, and how they are read
$ fmap 'more = amount + 1' 'month = month(day)' < $TESTS/fixtures/v1/cells.rec | fsink
id,amount,day,note,more,month
007,"1.234,50",31.01.2024,"a;""b""",1235.50,1
008,NA,01.02.2024,,,2

=== records of a newer version are refused
$ sed '1s/records 1/records 12/' $TESTS/fixtures/v1/cells.rec | fsink out.csv
! has version 12, and this program reads version 1; upgrade Sluice
? 1

=== a failed job carries on from its marks and its state
$ $TESTS/fixtures/lay_out_job v1; frun -q job.toml day=2027-01-01 2> log; cat out.csv
shop,qty,note,cost,row,total,before,mean
a,1.10,first,1.650,1,1.10,,1.1
b,2,,3.0,1,2,,2
a,3,first,4.5,2,4.10,1.10,2.05
b,4,second,6.0,2,6,2,3
a,5,first,7.5,3,9.10,3,4
b,6,second,9.0,3,12,4,5
$ fjob steps | ffilter 'step == "load"' | fcut read written skipped | fsink --no-header; cat begun.log each.log; jq .line rejects.jsonl
3,1,0
begun
1
2
4
$ gzip -dc out.json.gz | jq -c 'map(.row)'; cut -d , -f 6 shop-b.csv | paste -sd ' '; sqlite3 out.db 'select group_concat(total) from sales' .tables
[1,1,2,2,3,3]
total 2 6 12
1.1,2.0,4.1,6.0,9.1,12.0
sales
$ ls -d .sluice*
.sluice

=== the hash in a stored mark still tells a changed input
$ $TESTS/fixtures/lay_out_job v1; sed -i s/first/other/ in.csv; frun -q job.toml day=2027-01-01
! the input has changed since the last commit
? 1

=== a mark or a state of a newer version is refused, and nothing is lost by that
--- refused
# Runs the job in a fresh copy after the change $1, and prints the complaint.
mkdir copy; cd copy
"$TESTS/fixtures/lay_out_job" v1
eval "$1"
stored() { cat .sluice-*.{mark,partial}; sqlite3 out.db 'select mark from sluice_marks' '.dump sales'; }
stored > before
frun -q job.toml day=2027-01-01 2> log
echo $? "$(grep -i upgrade log | sed "s|$(pwd -P)/||")"
stored | cmp - before
cd ..; rm -r copy
$ bash refused '$TESTS/fixtures/newer file < .sluice-out.csv.mark > new; mv new .sluice-out.csv.mark'
1 fsink: .sluice-out.csv.mark has version 2, and this program reads version 1; upgrade Sluice
$ bash refused 'sqlite3 out.db "update sluice_marks set version = 2"'
1 sqlitesink: this step's mark in sluice_marks is from a newer Sluice; upgrade
$ bash refused 'sqlite3 out.db "select mark from sluice_marks" | $TESTS/fixtures/newer hex > new; sqlite3 out.db "update sluice_marks set mark = cast(readfile('\''new'\'') as text)"'
1 sqlitesink: a saved mark has version 2, and this program reads version 1; upgrade Sluice
$ bash refused 'sqlite3 .sluice/jobs.db "update sluice_state set value = cast(char(2) || substr(value, 2) as blob)"'
1 frun: the state of this instance has version 2, and this program reads version 1; upgrade Sluice
