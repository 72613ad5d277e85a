Partitions and launchers in the jobs of frun.

=== files come in order, by any name, and move without overwriting
--- j.toml
[params]
inbox = { default = "in [1]" }
[[step]]
name = "each"
sh = 'echo "$partition $file"'
partition = { files = "$inbox/*.csv*", done = "old/$inbox" }
jobs = 1
$ mkdir -p 'in [1]/folder.csv'; (cd 'in [1]'; touch b.csv.gz '$(a) *.csv' c.txt); frun -q j.toml
1 in [1]/$(a) *.csv
2 in [1]/b.csv.gz
$ frun -q --again j.toml; echo second > 'in [1]/b.csv.gz'; frun -q --again j.toml; LC_ALL=C ls old/*; cat old/*/b.2.csv.gz
1 in [1]/b.csv.gz
$(a) *.csv
b.2.csv.gz
b.csv.gz
second
$ frun -q j.toml inbox=unmounted
! there is no folder
? 1

=== a file that changes while it is loaded stays
--- j.toml
[[step]]
name = "load"
run = "sh -c 'cat $0; echo late >> $0' $file"
partition = { files = "*.txt", done = "done" }
$ echo early > -a.txt; frun -q j.toml; ls done; cat ./-a.txt
early
early
late
! ./-a.txt is not the file that was loaded

=== a move that fails is all that a restart repeats
--- j.toml
[[step]]
name = "load"
sh = "echo loaded; rmdir done; touch done"
partition = { files = "*.txt", done = "done" }
$ touch a.txt; frun -q j.toml
loaded
! load:1: cannot make
? 1
$ rm done; frun -q j.toml; ls done
a.txt

=== parts share a table, and each resumes from its own commit
--- j.toml
[[step]]
name = "load"
run = "csvsrc --part $part in.csv | fmap 'm = n + 0' | sqlitesink --append o.db t"
partition = { parts = 4 }
chunk = 100
after = "echo $SLUICE_STATUS"
$ { echo n; seq 1000 4999 | sed s/^3333/oops/; } > in.csv; frun -q j.toml
FAILED
! oops
? 1
$ sed -i s/oops/3333/ in.csv; frun j.toml 2> log; grep -o 'load:.: .*started' log; sqlitesrc o.db 'select count(*) a, count(distinct n) b from t' | fsink
COMPLETED
load:3: restarted
a,b
4000,4000

=== jobs caps how many run at once
--- j.toml
[[step]]
name = "each"
sh = "touch at/$partition; until [ -e two ] || [ $(ls at | wc -l) = 2 ]; do sleep 0.02; done; touch two; ls at | wc -l; rm at/$partition"
partition = { parts = 6 }
jobs = 2
$ mkdir at; frun -q j.toml | sort -n | tail -n 1
2

=== partitions never share a file
--- j.toml
[[step]]
name = "load"
partition = { parts = 2 }
$ (cat j.toml; echo 'run = "csvsrc --part $part a | fsink -t csv out.csv"') > k.toml; frun k.toml
! k.toml:4: fsink: every partition would write out.csv
? 2
$ (cat j.toml; echo 'run = "echo $part > out"') > k.toml; frun k.toml
! every partition would write out;
? 2
$ (cat j.toml; echo 'run = "csvsrc a"'; echo 'skip = { rejects = "bad" }') > k.toml; frun k.toml
! every partition would write bad;
? 2
$ (cat j.toml; echo 'run = "csvsrc --part $part a | sqlitesink --replace o.db t"') > k.toml; frun k.toml
! use --append
? 2

=== nor when only their values show it, even over a restart
--- j.toml
[[step]]
name = "load"
run = "echo $partition | linesrc | fsink $name.txt -t lines"
partition = { plan = [{ name = "same" }, { name = "same" }] }
jobs = 1
$ frun -q j.toml; frun -q j.toml; cat same.txt
1
! load:2: load:1 writes

=== a launcher may change folder, drop the environment, pass only lines, and talk
--- bin/remote
#!/bin/bash
echo "welcome to $1"
shift
cd /
env -i "$@" | sed -u 's/$/\r/'
--- j.toml
[[step]]
name = "each"
sh = "echo $host > on-$partition; echo printed; echo last=$host >> $SLUICE_OUTPUT"
partition = { plan = [{ host = "north" }, { host = "south" }] }
launcher = "bin/remote $host"
[[step]]
name = "then"
sh = "echo $last"
$ chmod +x bin/remote; frun -q j.toml; cat on-1 on-2
south
north
south
! welcome to north
! printed

=== a launcher that fails, or runs its command twice
--- j.toml
[params]
how = {}
[[step]]
name = "a"
sh = "sleep 60"
launcher = "sh -c $how sh"
$ frun -q j.toml 'how=exit 9'
! a: the launcher exited with status 9 before the step had begun
? 1
$ frun -q j.toml 'how="$@" < /dev/null; "$@" < /dev/null'
! started its command twice
? 1
$ sed -i 's/"sh -c/"no-such-launcher -c/' j.toml; frun j.toml how=
! j.toml:5: no program is named "no-such-launcher"
? 2

=== a launched step ends with a killed run, even beyond the reach of signals
--- j.toml
[[step]]
name = "a"
sh = "touch started; sleep 100"
launcher = "setsid -f -w"
$ (frun -q j.toml & until [ -e started ]; do sleep 0.02; done; disown; kill -9 $!) 2>&1 | cat

=== a stop reaches a launched step, and a launcher that is still waiting
--- j.toml
[[step]]
name = "a"
sh = "touch started; sleep 100"
partition = { plan = [{ wait = "true" }, { wait = "sleep 100" }] }
launcher = """sh -c '$wait; "$@"' sh"""
$ frun -q j.toml & until [ -e started ]; do sleep 0.02; done; kill $!; wait $!
! stopping
? 3
