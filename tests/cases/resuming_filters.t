What the filters remember across a restart of a job.

=== windows, counts and a spawned right side carry on after a mended line
--- j.toml
[[step]]
name = "s"
run = "csvsrc in.csv | fmap -k k 'n = row_number()' 'c = cumsum(x)' | fhead -n 3 -k k | fjoin -k k --from 'csvsrc r.csv' | fsink out.csv"
chunk = 2
$ printf 'k,x\na,1\nb,2\na,3\nb,4\na,five\na,6\n' > in.csv; printf 'k,v\na,A\nb,B\n' > r.csv; frun j.toml 2> log
? 1
$ sed -i s/five/5/ in.csv; sed -i s/B/C/ r.csv; frun j.toml
! the right side or its keys have changed
? 1
$ sed -i s/C/B/ r.csv; frun j.toml 2> log; cat out.csv; fjob steps | fcut read | fsink --no-header
k,x,n,c,v
a,1,1,1,A
b,2,1,2,B
a,3,2,4,A
b,4,2,6,B
a,5,3,9,A
2

=== a name that no record had is still an error after a restart, until it is mended
--- j.toml
[[step]]
name = "s"
run = "jsonsrc in.jsonl | ffilter 'erly == null' | fsink out.jsonl"
chunk = 1
$ printf '{"early":null}\n{"n":2}\n' > in.jsonl; for run in 1 2; do frun j.toml 2>&1 | grep -q 'no field is named' && echo refused; done
refused
refused
$ sed -i s/erly/early/ j.toml; frun j.toml 2> log; cat out.jsonl
{"early":null}
{"n":2}
