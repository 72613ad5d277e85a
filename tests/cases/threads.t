Pipelines that keep several threads and the lane busy. tests/sanitize also runs them under ThreadSanitizer, and
builds only the tools that it lists for that.

=== batches cross the lane in order, with rejects among them
$ { echo n,t; seq 60000 | sed 's/$/,"a,b"/; 0~7000s/^/x/'; } > in.csv
$ export SLUICE_THREADS=4; csvsrc in.csv | fmap --rejects bad 'm = n * 2' 'row = row_number()' | ffilter 'm > 2' | fsink -t jsonl | jsonsrc | fgroup 'c = count()' 'l = last(m)' | fsink -t csv; wc -l < bad
! skipped 8
c,l
59991,120000
8

=== a stage that has enough, or fails, stops the threads before it
$ { echo n; seq 30000; echo x; seq 60000; } > in.csv
$ export SLUICE_THREADS=4; csvsrc in.csv | ffilter true | fhead -n 2 | fsink
n
1
2
$ export SLUICE_THREADS=4; csvsrc in.csv | fmap 'm = -n' | fsink out.csv; ls
! in.csv:30002
in.csv

=== later stages tell earlier ones what they need, at any moment
$ seq 60000 | sed 's/.*/{"n":&,"a":1,"t":"text"}/' > in.jsonl
$ export SLUICE_THREADS=4; jsonsrc in.jsonl | fmap 'r = rank(n, "desc")' | ffilter 'n % 2 == 0' | fgroup -k r 'm = max(n)' | fsort m:desc | fhead -n 2 | fsink -t csv
r,m
1,60000
3,59998

=== a branch, a sort that spills and an archive
$ { echo n; seq 60000; } > in.csv
$ export SLUICE_THREADS=4; csvsrc in.csv | ftee 'fsink copy.csv.gz' | fsort --memory 1M n:desc | fsink | sed -n '2p;$p'; gzip -dc copy.csv.gz | cmp - in.csv
60000
1

=== marks cross the lane and a branch, before and after a restart
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'sum = cumsum(n)' | ftee 'fsink copy.csv' | ffilter 'n > 1' | fsink out.csv"
chunk = 5000
threads = 4
$ { echo n; seq 60000 | sed 's/^42000$/x/'; } > in.csv; frun -q j.toml
! in.csv:42001
? 1
$ sed -i s/x/42000/ in.csv; frun -q j.toml; sed 2d copy.csv | cmp - out.csv; wc -l < out.csv; tail -n 1 out.csv
60000
60000,1800030000
