=== a wrong password is refused, and is not printed
$ create; wrong=${queue/:secret/:hunter}; seq 3 | linesrc | fremote "$wrong" > /dev/null 2> errors; echo $?; fworker "$wrong" 'fcut line' 2>> errors; echo $?; grep -c 'refused the login of "sluice"' errors; grep -c hunter errors
1
1
2
0
? 1

=== the password may be in the environment
$ workers 1 "$primes"; password=${queue##*sluice:}; password=${password%@*}; seq 5 | linesrc | SLUICE_AMQP_PASSWORD=$password fremote "${queue/:$password/}" | fsink | xargs
2 3 5

=== a virtual host
$ workers 1 "$primes"; seq 5 | linesrc | fremote "$TEST_AMQP/%2F/$name" | fsink | xargs
2 3 5
$ seq 5 | linesrc | fremote "$TEST_AMQP/none/$name" > /dev/null
! vhost none not found
? 1

=== TLS, with a certificate that is trusted
$ create; fworker --cacert "$TEST_BROKER_CERTIFICATE" "$TEST_AMQPS/$name" "$primes" > log 2>&1 & seq 100000 | linesrc | SSL_CERT_FILE=$TEST_BROKER_CERTIFICATE fremote "$TEST_AMQPS/$name" | fsink | check_primes; kill $!; wait $!
9592

=== TLS, with a certificate that is not trusted or is for another name
$ fworker "$TEST_AMQPS/$name" 'fcut line'
! is not trusted
! --cacert
? 1
$ fworker --cacert "$TEST_BROKER_CERTIFICATE" "${TEST_AMQPS/127.0.0.1/localhost}/$name" 'fcut line'
! is for another name
? 1
$ fworker --cacert /dev/null "$TEST_AMQPS/$name" 'fcut line'
! cannot read any certificate from /dev/null
? 1

=== a worker ends if its queue is deleted
$ create; fworker -j 1 "$queue" "$primes" & seq 3 | linesrc | fremote "$queue" > /dev/null; amqp-delete-queue --url "$TEST_AMQP" --queue "$name" > /dev/null; wait $!
! fworker: there is no queue
? 1

=== a chunk that kills every worker ends the run
--- hook
kill -KILL "$2"
$ workers 10 "$primes"; seq 3 | linesrc | fremote "$queue" > /dev/null
! the chunk from stdin:1: worker after worker has taken this chunk and died
? 1

=== no message about a malformed address shows its password
$ port=${TEST_AMQP##*:}; for url in "amqp://u:hunter@127.0.0.1:$port" "amqp://127.0.0.1:$port/hunter@127.0.0.1/q" "amqp://u:hunter@127.0.0.1:$port/a/b/c" "amqpx://u:hunter@127.0.0.1:$port/q"; do fworker "$url" 'fcut a'; echo $?; done 2> errors | xargs; fworker 'fcut a' "$queue" 2>> errors; fremote "$queue" "$queue" > /dev/null 2>> errors; grep -c '' errors; grep -c -e hunter -e secret errors
2 2 2 2
6
0
? 1
