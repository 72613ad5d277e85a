mailsink. The cases run at once, so each has recipients of its own. `inbox` prints what one has received.

=== a mail for each record
--- in.csv
name,email,sum
"Byron, Ada",each@a.test,1.10
Zoë,each@a.test,
$ csvsrc in.csv | mailsink --smtp $TEST_SMTP --from 'Shop <shop@a.test>' --to '{name} <{Email}>, copy@a.test' --subject 'For {name}' --body $'{{{sum}}}\n.\n..{name}'; inbox each@a.test; inbox copy@a.test | grep -c Subject
Return-Path: <shop@a.test>
X-Login: False
From: Shop <shop@a.test>
To: "Byron, Ada" <each@a.test>, copy@a.test
Subject: For Byron, Ada
| {1.10}
| .
| ..Byron, Ada
Return-Path: <shop@a.test>
X-Login: False
From: Shop <shop@a.test>
To: Zoë <each@a.test>, copy@a.test
Subject: For Zoë
| {}
| .
| ..Zoë
2

=== a value never becomes a header, a command or another recipient
--- in.jsonl
{"to":"text@a.test","s":"a\r\nBcc: extra@a.test\n\nb =?utf-8?B?eA==?=","b":"x\r.\r\nRSET\n.\ny"}
{"to":"text@a.test\r\nRCPT TO:<extra@a.test","s":"","b":""}
{"to":"text@a.test, extra@a.test","s":"","b":""}
{"to":null,"s":"","b":""}
$ jsonsrc in.jsonl | mailsink --smtp $TEST_SMTP --from s@a.test --to '{to}' --subject '{s}' --body '{b}' --rejects bad; inbox text@a.test | tail -n +4; inbox extra@a.test; jq -r .class bad
To: text@a.test
Subject: a Bcc: extra@a.test b =?utf-8?B?eA==?=
| x
| .
| RSET
| .
| y
constraint
constraint
constraint
! skipped 3

=== long lines are folded
$ long=$(printf 'é€%.0s' {1..700}); printf 'v\n%s\n' $long | csvsrc | mailsink --smtp $TEST_SMTP --from s@a.test --to long@a.test --subject {v} --body {v}; inbox long@a.test | grep -c " $long\$"
2

=== a refusal stops the mail at once, or is skipped
--- in.csv
to,subject
refusal@a.test,1
nobody@a.test,2
refusal@a.test,3
busy@a.test,4
refusal@a.test,spam
refusal@a.test,6
--- send
csvsrc in.csv | mailsink --smtp $TEST_SMTP --from s@a.test --to {to} --subject {subject} --body x "$@"
echo $? $(inbox refusal@a.test | sed -n 's/^Subject: //p')
$ bash send
1 1
! in.csv:3: 127.0.0.1:
! refused the mail to nobody@a.test: 550 5.1.1 No such user
! 1 mail was sent before the failure
$ bash send --skip-limit 1
1 1 1 3
! in.csv:5:
$ bash send --rejects bad; jq -r '"\(.line) \(.class)"' bad
0 1 1 3 1 3 6
3 constraint
5 transient
6 constraint
! skipped 3

=== a session that the server ends is begun anew, and a mail that is too large is skipped alone
$ { echo n,body; seq 3 | sed 's/$/,x/'; printf '4,%03000000d\n' 0; echo 5,x; } > in.csv
$ csvsrc in.csv | mailsink --smtp $TEST_SMTP --from rationed@a.test --to anew@a.test --subject {n} --body {body} --skip-limit 1; inbox anew@a.test | sed -n 's/^Subject: //p' | xargs
1 2 3 5
! in.csv:5: 127.0.0.1:
! refused the mail to anew@a.test: 552

=== nothing is sent if the input fails, or a field is unknown
$ printf 'a,b\n1,2\n3\n' | csvsrc -d , | mailsink --smtp $TEST_SMTP --from s@a.test --to none@a.test --subject {a} --body x; echo $?
1
! csvsrc
$ echo '{"name":1}' > in.jsonl; jsonsrc in.jsonl | mailsink --smtp $TEST_SMTP --from s@a.test --to none@a.test --subject {nmae} --body x; echo $?; inbox none@a.test
2
! nmae

=== a live input is mailed as it comes
$ { printf 'a\n1\n'; until [ -d $TEST_MAIL/live@a.test ]; do sleep 0.05; done; echo 2; } | csvsrc | mailsink --smtp $TEST_SMTP --from s@a.test --to live@a.test --subject {a} --body x; inbox live@a.test | grep Subject
Subject: 1
Subject: 2

=== bytes are attached as they are, and records by the name
--- send
mailsink --smtp $TEST_SMTP --from s@a.test --to files@a.test --subject Files "$@"
$ seq 100000 | gzip > sent; bash send --attach 'bé "1".bin' --body Here < sent
$ printf 'a,b\n1,x\n' | csvsrc | bash send --attach r.csv; printf 'a,b\n1,x\n' | csvsrc | bash send --attach r.jsonl.gz
$ printf 'a,b\n1,2\n3\n' | csvsrc -d , | bash send --attach failed.csv
! csvsrc
? 1
$ inbox files@a.test | grep '^[[|]'; cmp sent 'bé "1".bin'; cat r.csv; zcat r.jsonl.gz
| Here
[bé "1".bin, application/octet-stream]
[r.csv, text/csv]
[r.jsonl.gz, application/gzip]
a,b
1,x
{"a":1,"b":"x"}
$ bash send --attach empty.csv
! standard input is empty
? 1
$ yes | bash send --attach endless.txt
! over 25 MiB
? 1

=== TLS, with the password from the environment or .netrc
--- .netrc
machine 127.0.0.1 login ada password s3cret/@
--- send
echo x | mailsink --from s@a.test --to tls@a.test --subject s --attach x.txt --cacert $TEST_CERTIFICATE "$@"
$ export SLUICE_SMTP_PASSWORD=s3cret/@; bash send --smtp $TEST_STARTTLS --user ada; bash send --smtp ${TEST_SMTPS/127/ada@127}
$ HOME=$PWD bash send --smtp $TEST_STARTTLS; HOME=$PWD bash send --smtp $TEST_SMTPS --user ada; inbox tls@a.test | grep -c 'X-Login: True'
4
$ SLUICE_SMTP_PASSWORD=hush bash send --smtp $TEST_STARTTLS --user ada 2>&1 | sed 's/:[0-9]*:/:/'
mailsink: cannot send through 127.0.0.1: 535 5.7.8 Authentication credentials invalid; give --user, and its password in SLUICE_SMTP_PASSWORD or ~/.netrc
$ bash send --smtp $TEST_STARTTLS
! 530
? 1

=== a password goes neither in the clear nor to a server that is not trusted
--- .netrc
machine 127.0.0.1 login ada password s3cret/@
--- send
echo x | HOME=$PWD mailsink --from s@a.test --to clear@a.test --subject s --attach x.txt "$@"
$ bash send --smtp $TEST_STARTTLS
! --cacert FILE
? 1
$ bash send --smtp $TEST_SMTP --user ada
! STARTTLS not supported
? 1
$ bash send --smtp $TEST_SMTP; bash send --smtp $TEST_SMTP --no-tls; inbox clear@a.test | grep X-Login
X-Login: False
X-Login: False
$ bash send --smtp $TEST_SMTP --no-tls --user ada
! --no-tls goes with neither
? 2
$ bash send --smtp ${TEST_SMTP/127/ada:hush@127} 2>&1
mailsink: --smtp takes smtp://HOST[:PORT] or smtps://HOST[:PORT]; a password goes in SLUICE_SMTP_PASSWORD or ~/.netrc
? 2

=== wrong usage
$ mailsink --smtp $TEST_SMTP --from s@a.test --to t@a.test --subject s
! give --body
? 2
$ mailsink --smtp $TEST_SMTP --from shop --to t@a.test --subject s --body b
! "shop" is not a mail address
? 2
$ mailsink --smtp $TEST_SMTP --from s@a.test --to t@a.test --subject '{s' --body b
! stray brace
? 2
$ mailsink --smtp $TEST_SMTP --from s@a.test --to t@a.test --subject '{s}' --attach a.csv
! no record to give {s}
? 2

=== a job goes on after the last chunk that it has sent
--- j.toml
[[step]]
name = "send"
run = "csvsrc in.csv | fvalidate 'n > 0' | mailsink --smtp $TEST_SMTP --from a@a.test --to resumed@a.test --subject {n} --body x"
chunk = 2
$ printf 'n\n1\n2\n3\n0\n' > in.csv; frun -q j.toml
! 2 mails were sent
? 1
$ sed -i s/0/4/ in.csv; frun -q j.toml; inbox resumed@a.test | grep Subject | sort
Subject: 1
Subject: 2
Subject: 3
Subject: 4

=== a job sends one mail with an attachment
--- j.toml
[[step]]
name = "send"
run = "csvsrc in.csv | mailsink --smtp $TEST_SMTP --from a@a.test --to job@a.test --subject s --attach sent.csv"
chunk = 2
$ { echo n; seq 5; } > in.csv; timeout 10 frun -q j.toml; inbox job@a.test | grep -c Subject; tr -d '\r' < sent.csv | cmp - in.csv
1
