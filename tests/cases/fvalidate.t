=== records that keep every rule pass unchanged
$ printf 'id,qty\n007,1.10\n' | csvsrc | fvalidate 'qty > 0' 'len(id) == 3' | fsink
id,qty
007,1.10

=== the first that does not stops the run, and nothing is committed
$ printf 'id,qty\n1,5\n2,-1\n' | csvsrc | fvalidate 'id > 0' 'qty > 0' | fsink out.csv; echo $?; ls
1
! fvalidate: stdin:3: the record breaks the rule `qty > 0`: qty is "-1"

=== null breaks a rule
$ printf 'id,qty\n1,\n' | csvsrc | fvalidate 'qty > 0' > /dev/null
! qty is null
? 1

=== bad records are set aside once each, in order
--- in.csv
id,qty
1,-1
-2,-1
3,5
4,x
$ csvsrc in.csv | fvalidate --rejects bad.jsonl 'id > 0' 'qty > 0' | fsink
id,qty
3,5
! skipped 3
$ jsonsrc bad.jsonl | fcut line class | fsink -t csv
line,class
2,invalid
3,invalid
5,eval
$ csvsrc in.csv | fvalidate --skip-limit 2 'id > 0' 'qty > 0' > /dev/null
! in.csv:5:
? 1

=== usage
$ echo qty | csvsrc | fvalidate 'qyt > 0' > /dev/null
! no field is named "qyt"
? 2
$ echo qty | csvsrc | fvalidate > /dev/null
! give a rule
? 2
