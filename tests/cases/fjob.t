fjob, on a repository in SQLite. The rules for instances are in the unit tests, and frun's side in frun's cases.

=== list and steps are records
--- count.toml
[params]
limit = { type = "int" }
note = { type = "text", default = "a \"b\"", identifying = false }
[[step]]
name = "pick"
run = "csvsrc in.csv | ffilter 'n <= $limit' | fsink out.csv"
chunk = 2
skip = { limit = 1 }
[[step]]
name = "judge"
decide = "echo FINE"
$ printf 'n\n1\n2\nx\n4\n5\n' > in.csv; frun -q count.toml limit=2 2> /dev/null; frun -q count.toml limit=4 2> /dev/null
$ fjob list | fcut -x started ended | fsink -t jsonl
{"execution":1,"job":"count","instance":1,"status":"COMPLETED","params":{"limit":"2","note":"a \"b\""}}
{"execution":2,"job":"count","instance":2,"status":"COMPLETED","params":{"limit":"4","note":"a \"b\""}}
$ fjob list | ffilter 'params.limit == "4" and started <= ended and ended <= now()' | fcut execution | fsink
execution
2
$ fjob steps | fcut -x seconds commits | fsink
step,status,exit_status,read,filtered,written,skipped
pick,COMPLETED,COMPLETED,5,1,3,1
judge,COMPLETED,FINE,0,0,0,0
$ for how in 'fjob steps 1' 'env SLUICE_EXECUTION=1 fjob steps'; do $how | fhead -n 1 | fcut written | fsink --no-header; done
2
2
$ fjob list > list.csv; fjob steps > steps.csv; head -q -n 1 list.csv steps.csv
execution,job,instance,status,started,ended,params
step,status,exit_status,read,filtered,written,skipped,commits,seconds
$ fjob steps 3 | fsink
! there is no execution 3
? 1

=== a long history comes a page at a time
--- j.toml
[[step]]
name = "a"
sh = "true"
$ frun -q j.toml
$ sqlite3 .sluice/jobs.db "with recursive n(i) as (select 2 union all select i + 1 from n where i < 4500) insert into sluice_steps select 1, i, 'a', iif(i = 4000, 'FAILED', status), '', '', started, updated, i, 0, 0, 0 from n, sluice_steps"
$ fjob steps | fgroup 'steps = count()' 'read = sum(read)' | fsink --no-header
4500,10127249
$ fjob report > r.html; grep -c '^<tr><td>a<' r.html; grep -o -e '2,499 later steps' -e '<td>4,000<' r.html
2001
<td>4,000<
2,499 later steps

=== the repository is found by option, by variable, or in the folder
--- sub/j.toml
[[step]]
name = "a"
sh = "fjob steps | fcut step status | fsink --no-header"
$ fjob list | fsink
! there is no job repository at
! --repository
? 1
$ frun -q --repository far/away.db sub/j.toml; ls -A . sub | paste -sd' '
a,STARTED
.: far sub  sub: j.toml
$ SLUICE_REPOSITORY=nowhere fjob list --repository far/away.db | fcut job | fsink --no-header
j
$ SLUICE_REPOSITORY=far/away.db fjob list | fcut job | fsink --no-header
j
$ fjob list --repository sub/j.toml | fsink
! not a database
? 1
$ fjob list --repository mysql://me:hush@db/x 2>&1 > out
fjob: the repository must be a file's path or a postgres:// URL
? 2

=== stop, and restart from another folder
--- jobs/j.toml
[params]
input = { type = "file" }
word = { type = "text", default = "one", identifying = false }
[[step]]
name = "wait"
sh = 'touch started; [ -e go ] || sleep 50; echo "$word" $(cat "$input")'
$ echo hello > 'a b'; frun -q jobs/j.toml 'input=a b' 2> /dev/null & until [ -e jobs/started ]; do sleep 0.02; done; cd jobs; fjob list | fcut status ended | fsink --no-header; fjob abandon; echo $?; fjob restart; echo $?; fjob stop --wait; fjob list | fcut status | fsink --no-header; wait $!; echo $?
STARTED,
4
4
STOPPED
3
! is running
$ cd jobs; fjob stop
! execution 1 is not running; it is STOPPED
? 4
$ cd jobs; fjob restart input=other
! another instance
? 4
$ touch jobs/go; mkdir far; cd far; fjob restart --repository ../jobs/.sluice/jobs.db 1 word=two 2> /dev/null
two hello
$ cd jobs; fjob restart 1
! the last of its instance is 2, which is COMPLETED
? 4
$ cd jobs; fjob abandon
! --again
? 4

=== a run that was killed has failed
--- j.toml
[[step]]
name = "wait"
sh = "touch started; sleep 50"
$ { frun -q j.toml & until [ -e started ]; do sleep 0.02; done; kill -9 $!; wait $!; } 2> /dev/null; fjob list | fcut status | fsink --no-header; fjob steps | fcut status exit_status | fsink --no-header
FAILED
FAILED,FAILED
$ fjob report | grep -c 'the run died'
1

=== abandon deletes marks and partial files, and the next run starts anew
--- j.toml
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n * 2' | ftee 'fsink out/o.csv' | sqlitesink --append o.db t"
chunk = 2
$ mkdir out; printf 'n\n1\n2\nx\n' > in.csv; frun -q j.toml; [ -n "$(ls -A out)" ] && sqlite3 o.db 'select count(*) from sluice_marks'
1
! in.csv:4
$ fjob abandon; ls -A out; sqlite3 o.db .dump | grep -c 'INSERT INTO sluice_marks'; sqlite3 .sluice/jobs.db 'select count(*) from sluice_receipts'
0
0
$ fjob restart
! ABANDONED
? 4
$ printf 'n\n7\n' > in.csv; frun -q j.toml; sqlite3 o.db 'select group_concat(n) from t'; fjob list | fcut instance status | fsink --no-header
1,2,7
1,ABANDONED
2,COMPLETED

=== a password is not stored, so a restart may need it again
--- j.toml
[params]
typed = { type = "text" }
preset = { type = "text", default = "x://u:hush2@h" }
[[step]]
name = "a"
sh = "echo $typed $preset >> seen; false"
$ { frun j.toml typed=x://u:hush1@h; fjob restart; fjob restart typed=x://u:hush3@h; fjob list | fsink; fjob report; } > log 2>&1; cat seen; grep -c 'password in typed was not stored' log; grep -r -l hush log .sluice
x://u:hush1@h x://u:hush2@h
x://u@h x://u:hush2@h
x://u:hush3@h x://u:hush2@h
1
? 1

=== purge
--- j.toml
[params]
code = { type = "int" }
[[step]]
name = "a"
sh = "exit $code"
$ frun -q j.toml code=0; fjob purge --before 2001-01-01
purged 0 instances with 0 executions
$ fjob purge --before 2999-01-01; fjob list | fsink
purged 1 instance with 1 execution
execution,job,instance,status,started,ended,params
$ frun -q j.toml code=1 2> /dev/null; frun -q j.toml code=0; fjob purge --before 2999-01-01T10:00:00+02:00; fjob list | fcut execution | fsink --no-header
purged 1 instance with 1 execution; kept 1 unfinished instance, to restart or abandon
2
$ fjob purge --before 03/04/2027
! --before with a date
? 2

=== check runs nothing
--- good.toml
[params]
day = { type = "date" }
[[step]]
name = "a"
sh = "touch ran"
--- bad.toml
[[step]]
name = "a"
run = "csvsrk in.csv"
$ fjob check good.toml && fjob check good.toml day=2027-02-28 && ls -A
bad.toml
good.toml
$ fjob check good.toml day=2027-02-30
! YYYY-MM-DD
? 2
$ fjob check bad.toml
! bad.toml:3
? 2

=== graph has every way through the job
--- j.toml
name = 'a "b" &c\'
[[step]]
name = "both"
parallel = true
on = { FAILED = "fail" }
  [[step.step]]
  name = "left"
  sh = "true"
  [[step.step]]
  name = "inner"
  job = "inner.toml"
[[step]]
name = "more"
decide = "true"
on = { 'A"*' = "both", NO = "stop:both" }
--- inner.toml
[[step]]
name = "left"
sh = "true"
next = "end"
$ fjob graph j.toml | grep -e '->' -e labelloc
  label="a \"b\" &amp;c\\"; labelloc=t; fontname=Helvetica
  ".start" -> "both"
  "both" -> "left"
  "left" -> "both.out"
  "both" -> "inner"
  "inner" -> "inner/left"
  "inner/left" -> "inner/.end"
  "inner/.end" -> "inner.out"
  "inner.out" -> "both.out"
  "both.out" -> ".fail" [label=" FAILED", color=firebrick]
  "both.out" -> "more"
  "more" -> ".stop:both" [label=" NO"]
  "more" -> "both" [label=" A\"*"]
  "more" -> ".end"

=== the report shows the flow as it was, and users' text stays text
--- j.toml
name = "<u>job"
[params]
p = { type = "text" }
[[step]]
name = "ask"
decide = "echo '<u>status'"
on = { "<u>*" = "load" }
[[step]]
name = "load"
run = "csvsrc in.csv | fmap 'm = n * 2' | fsink o.csv"
[[step]]
name = "never"
sh = "true"
$ printf 'n\n<u>cell\n' > in.csv; frun j.toml 'p="><u>value' 2> /dev/null; rm j.toml; fjob report > r.html; grep -c -e '<u>' -e 'href=' -e 'src=' -e '<script' r.html
0
? 1
$ grep -o '&lt;u&gt;[a-z*]*' r.html | LC_ALL=C sort -u | paste -sd' '
&lt;u&gt;* &lt;u&gt;cell &lt;u&gt;job &lt;u&gt;status &lt;u&gt;value
$ grep -o 'class="step [^/]*' r.html | sed 's/class="step \([A-Z]*\).*<b>\(.*\)</\2=\1/'
ask=COMPLETED
load=FAILED
never=

=== a crontab line hands the parameters over unchanged
--- j.toml
[params]
p = { type = "text" }
[[step]]
name = "a"
sh = 'printf "%s\n" "$p"'
--- value
it's 100% $(id) `id` \\ \% "; é
$ fjob schedule j.toml '*/5 2,14 * jan-mar 1-5' "p=$(cat value)" > line; cut -d' ' -f1-5 line; grep -c -e '[^\]%' -e '\\\\' line
*/5 2,14 * jan-mar 1-5
0
? 1
$ command=$(cut -d' ' -f6- line | sed 's/\\%/%/g'); for run in 1 2; do (cd /; env -i /bin/sh -c "$command" 2> /dev/null) | cmp - value; done
$ fjob schedule j.toml @daily $'p=a\nb'
! line break
? 2
$ fjob schedule j.toml @daily p=$(printf %01000d 1)
! limit
? 2

=== systemd's units
--- my job.toml
[params]
p = { type = "text", default = "" }
[[step]]
name = "a"
sh = "true"
$ fjob schedule 'my job.toml' 'Mon..Fri 02:30 UTC' $'p=5% $HOME "\\\n\xff' | sed "s|=.*/frun |=frun |; s|$(pwd -P)||"
# sluice-my_job.service
[Unit]
Description=Sluice job sluice-my_job

[Service]
Type=oneshot
ExecStart=frun --again "/my job.toml" "p=5%% $$HOME \"\\\x0a\xff"
KillMode=mixed
SuccessExitStatus=3

# sluice-my_job.timer
[Unit]
Description=Timer of the Sluice job sluice-my_job

[Timer]
OnCalendar=Mon..Fri 02:30 UTC
Persistent=true

[Install]
WantedBy=timers.target
$ fjob schedule 'my job.toml' daily --into units --name night --repository r.db > /dev/null; ls units; grep -c -e "--repository $(pwd -P)/r.db" units/night.service
night.service
night.timer
1
$ fjob schedule 'my job.toml' hourly --into units --name night
! night.service exists
? 1
$ fjob schedule 'my job.toml' daily --name ../up
! --name
? 2
$ fjob schedule 'my job.toml' daily p=x://u:hush@h 2>&1
fjob: a schedule would show the password of "p=x://u@h"; leave it out, and put it in ~/.pgpass or the like
? 2
$ for when in 02:30 '*:0/15' 'Sat,Sunday *-*-1..7 18:00:00' '2027-12~01' @reboot; do fjob schedule 'my job.toml' "$when" > /dev/null; done
$ for when in '' nightly 24:00 '60 * * * *' '* * * *' '* * * * * id' '02:30 Mars/Base' $'daily\nUnit=x'; do fjob schedule 'my job.toml' "$when"; echo $?; done | uniq
2
! is no schedule

=== wrong usage
$ fjob
! a command
? 2
$ fjob lst
! did you mean "list"
? 2
$ fjob steps latest > out
! ID must be the number
? 2
$ fjob list --before 2027-01-01
! write: fjob list
? 2
$ fjob schedule j.toml
! JOB WHEN
? 2
