Run under tests/slurm.py and tests/servers.py. There is one case, as its partitions fill the cluster.

=== eight partitions load PostgreSQL through srun, and survive a cancellation and the manager's death
--- j.toml
[params]
table = { type = "text" }

[[step]]
name = "load"
run = "csvsrc --part $part in.csv | fpar -j 1 'fsink | sh watch | csvsrc' | pgsink --append $TEST_POSTGRES $table"
partition = { parts = 8 }
launcher = "srun -N1 -n1"
chunk = 1000
--- watch
# Logs each chunk, and holds up the fourth of a partition for as long as it has a file in hold/.
echo "$SLURMD_NODENAME" >> "runs/$partition"
if [ -e "hold/$partition" ] && [ "$(wc -l < "runs/$partition")" = 4 ]; then
    echo "$SLURM_JOB_ID $$" > "hold/$partition"
    exec sleep 600
fi
exec cat
--- helpers
export SLUICE_REPOSITORY=$TEST_POSTGRES
await() { until "$@"; do sleep 0.1; done; }
sql() { psql -XAt "$TEST_POSTGRES" -c "$1" 2> /dev/null; }
has_rows() { [ "$(sql "select count(*) from $1")" = "$2" ]; }
is_idle() { [ -z "$(squeue --noheader)" ]; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
start_afresh() { rm -rf runs hold; mkdir runs hold; }
$ { echo id; seq 100001 180000; } > in.csv; for k in 1 2 3 4 5 6 7 8; do csvsrc --part $k/8 in.csv | fgroup; done | fgroup 'total = sum(count)' 'even = min(count) > 9990' | fsink
total,even
80000,true
$ . helpers; start_afresh; touch hold/3; frun -q j.toml table=a 2> errors & third=$(csvsrc --part 3/8 in.csv | fgroup | fsink --no-header); await has_rows a $((80000 - third + 3000)); await test -s hold/3; scancel "$(cut -d' ' -f1 hold/3)"; wait $!; echo $?; sort -u runs/*; fjob steps | ffilter 'status != "COMPLETED"' | fcut step status written | ffilter 'step != "load"' | fsink
1
n1
n2
step,status,written
load:3,FAILED,3000
$ . helpers; start_afresh; frun -q j.toml table=a; ls runs; third=$(csvsrc --part 3/8 in.csv | fgroup | fsink --no-header); fjob steps | ffilter 'step != "load"' | fmap "rest = read == $third - 3000" | fcut step status rest | fsink; sql 'select id from a order by id' | cmp - <(seq 100001 180000)
3
step,status,rest
load:3,COMPLETED,true
$ . helpers; start_afresh; touch hold/{1..8}; frun -q j.toml table=b 2> errors & await has_rows b 24000; for file in hold/*; do await test -s $file; done; squeue --noheader | wc -l; kill -KILL $!; wait $! 2> /dev/null; await is_idle; for pid in $(cut -d' ' -f2 hold/*); do await has_ended $pid; done; sql 'select count(*) from b'
8
24000
$ . helpers; start_afresh; frun -q j.toml table=b; sql 'select id from b order by id' | cmp - <(seq 100001 180000)
