The job repository in PostgreSQL. Each case has a database of its own. The unit tests cover the rules for instances
there too.

=== a job fails, restarts and is purged, with nothing stored beside it
--- j.toml
[params]
input = { type = "file" }
[[step]]
name = "load"
run = "csvsrc $input | fmap 'm = n * 2' | pgsink $SLUICE_REPOSITORY doubled"
chunk = 2
--- env
url=${TEST_POSTGRES%/*}/jobs_restart
export SLUICE_REPOSITORY=${url/@/:hush@}
$ psql -Xq $TEST_POSTGRES -c 'create database jobs_restart'; . ./env; fjob list 2> log | fsink; echo $?; grep -c 'no job repository' log
1
1
$ . ./env; printf 'n\n1\n2\nx\n' > in.csv; frun j.toml input=in.csv 2>> log; echo $?; { pg_dump $url; psql -X $url -c "select encode(place, 'escape') from sluice_receipts"; fjob report; cat log; } | grep -c hush
1
0
? 1
$ . ./env; sed -i s/x/3/ in.csv; fjob restart 2> log; psql -XAt $url -c 'select sum(m) from doubled' -c 'select count(*) from sluice_receipts'; fjob steps | fcut status read | fsink --no-header
12
0
COMPLETED,1
$ . ./env; fjob purge --before 2999-01-01; ls -A | paste -sd' '
purged 1 instance with 2 executions
env in.csv j.toml log

=== the lock refuses a second run, and dies with the first
--- j.toml
[[step]]
name = "wait"
sh = "touch started; [ -e go ] || sleep 50"
--- env
export SLUICE_REPOSITORY=${TEST_POSTGRES%/*}/jobs_lock
start() { rm -f started; frun -q j.toml 2> /dev/null & until [ -e started ]; do sleep 0.02; done; }
$ psql -Xq $TEST_POSTGRES -c 'create database jobs_lock'; . ./env; start; frun j.toml; echo $?; fjob stop; wait $!; echo $?
4
3
! is running
$ . ./env; { start; kill -9 $!; wait $!; } 2> /dev/null; touch go; frun -q j.toml; fjob list | fcut instance status | fsink --no-header
1,STOPPED
1,FAILED
1,COMPLETED

=== a run that loses its connection takes its lock again, unless another came between
--- j.toml
[[step]]
name = "wait"
sh = "touch started; until [ -e go ]; do sleep 0.02; done"
[[step]]
name = "last"
sh = "echo last >> log"
--- env
export SLUICE_REPOSITORY=${TEST_POSTGRES%/*}/jobs_cut
start() { rm -f started go; frun -q --again j.toml 2> notes & until [ -e started ]; do sleep 0.02; done; }
sql() { psql -Xq $SLUICE_REPOSITORY -c "$1" > /dev/null; }
cut_off="select pg_terminate_backend(pid) from pg_stat_activity where datname = 'jobs_cut' and application_name = 'sluice'"
$ psql -Xq $TEST_POSTGRES -c 'create database jobs_cut'; . ./env; start; sql "$cut_off"; until grep -q 'is back' notes; do sleep 0.02; done; frun j.toml; echo $?; touch go; wait $!; echo $?
4
0
! is running
$ . ./env; start; sql "update sluice_executions set status = 'FAILED' where id = 2; $cut_off"; wait $!; echo $?; grep -c 'execution 2 lost its lock' notes; cat log
1
1
last
