Repositories are users' data. v1.sql is one of version 1, and must never change: a new schema is a new version, which
still opens this one.

=== a repository of version 1 is read and carried on, and a newer one is refused
--- v1.sql
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sluice_repository (version BIGINT NOT NULL);
INSERT INTO sluice_repository VALUES(1);
CREATE TABLE sluice_instances (
  id INTEGER PRIMARY KEY AUTOINCREMENT, job TEXT NOT NULL, parameters BLOB NOT NULL, digest BIGINT NOT NULL);
INSERT INTO sluice_instances VALUES(1,'old',X'7b22646179223a22323032362d31322d3031227d',-4430647327418137241);
INSERT INTO sluice_instances VALUES(2,'old',X'7b22646179223a22323032362d31322d3032227d',-8119512368655645076);
CREATE TABLE sluice_executions (
  id INTEGER PRIMARY KEY AUTOINCREMENT, instance BIGINT NOT NULL, status TEXT NOT NULL, message TEXT NOT NULL,
  started BIGINT NOT NULL, updated BIGINT NOT NULL, file BLOB NOT NULL, parameters BLOB NOT NULL,
  withheld TEXT NOT NULL, outline BLOB NOT NULL);
INSERT INTO sluice_executions VALUES(1,1,'COMPLETED','',1796169600000000,1796169602500000,X'2f7372762f6f6c642e746f6d6c',X'7b22646179223a22323032362d31322d3031227d','',X'0200000004000000636f70790000010000000000000000070000007075626c69736800000000070000007075626c69736801000100000000000000000000000000000000');
INSERT INTO sluice_executions VALUES(2,2,'FAILED','publish: the command exited with status 1',1796256000000000,1796256002500000,X'2f7372762f6f6c642e746f6d6c',X'7b22646179223a22323032362d31322d3032227d','',X'0200000004000000636f70790000010000000000000000070000007075626c69736800000000070000007075626c69736801000100000000000000000000000000000000');
CREATE TABLE sluice_steps (
  execution BIGINT NOT NULL, number BIGINT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
  exit_status TEXT NOT NULL, message TEXT NOT NULL, started BIGINT NOT NULL, updated BIGINT NOT NULL,
  read BIGINT NOT NULL, written BIGINT NOT NULL, skipped BIGINT NOT NULL, commits BIGINT NOT NULL,
  PRIMARY KEY (execution, number));
INSERT INTO sluice_steps VALUES(1,1,'copy','COMPLETED','COMPLETED','',1796169600000000,1796169600750000,2,2,0,1);
INSERT INTO sluice_steps VALUES(1,2,'publish','COMPLETED','COMPLETED','',1796169601000000,1796169601750000,0,0,0,0);
INSERT INTO sluice_steps VALUES(2,1,'copy','COMPLETED','COMPLETED','',1796256000000000,1796256000750000,2,2,0,1);
INSERT INTO sluice_steps VALUES(2,2,'publish','FAILED','FAILED','the command exited with status 1',1796256001000000,1796256001750000,0,0,0,0);
CREATE TABLE sluice_state (
  instance BIGINT NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (instance, name));
CREATE TABLE sluice_receipts (
  instance BIGINT NOT NULL, visit TEXT NOT NULL, kind TEXT NOT NULL, place BLOB NOT NULL,
  mark BLOB NOT NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('sluice_instances',2);
INSERT INTO sqlite_sequence VALUES('sluice_executions',2);
CREATE INDEX sluice_instances_by_digest ON sluice_instances (digest);
CREATE INDEX sluice_executions_by_instance ON sluice_executions (instance);
CREATE INDEX sluice_receipts_by_visit ON sluice_receipts (instance, visit);
COMMIT;
--- old.toml
[params]
day = { type = "date" }
[[step]]
name = "copy"
run = "csvsrc in.csv | fsink out.csv"
[[step]]
name = "publish"
sh = "test -e ok"
$ mkdir .sluice; sqlite3 .sluice/jobs.db < v1.sql; fjob list | fsink -t jsonl
{"execution":1,"job":"old","instance":1,"status":"COMPLETED","started":"2026-12-02T00:00:00Z","ended":"2026-12-02T00:00:02Z","params":{"day":"2026-12-01"}}
{"execution":2,"job":"old","instance":2,"status":"FAILED","started":"2026-12-03T00:00:00Z","ended":"2026-12-03T00:00:02Z","params":{"day":"2026-12-02"}}
$ fjob steps | fsink --no-header; fjob report | grep -c 'class="step '
copy,COMPLETED,COMPLETED,2,0,2,0,1,0.750
publish,FAILED,FAILED,0,0,0,0,0,0.750
2
$ frun old.toml day=2026-12-01
! execution 1
? 4
$ printf 'n\n1\n' > in.csv; touch ok; frun -q old.toml day=2026-12-02; fjob list | ftail -n 1 | fcut execution instance status | fsink --no-header
3,2,COMPLETED
$ frun -q --repository new.db old.toml day=2026-12-01; diff <(sqlite3 new.db .schema | sort) <(sqlite3 .sluice/jobs.db .schema | sort)
$ sqlite3 new.db 'update sluice_repository set version = 2'; cp new.db before.db; frun --again --repository new.db old.toml day=2026-12-01
! has version 2, and this Sluice knows version 1; use a newer Sluice
? 1
$ fjob purge --repository new.db --before 2999-01-01; cmp new.db before.db
! use a newer Sluice
