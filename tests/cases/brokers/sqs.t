=== a FIFO queue serves several workers at once, and takes a chunk again
--- hook
echo "$2" >> who
until [ "$(sort -u who | wc -l)" = 3 ]; do sleep 0.05; done
[ "$1" != 50001 ] || ! mkdir failed 2> /dev/null
$ queue+=.fifo; workers 3 "$primes"; seq 100000 > in; linesrc in | fremote "$queue" | fsink | check_primes; ls -d failed
9592
failed

=== --create makes a FIFO queue by its name
$ queue+=.fifo; seq 3 | linesrc | fremote --create --timeout 1 "$queue" 2> /dev/null | cat > /dev/null; sqs GetQueueAttributes '"AttributeNames": ["All"]' | jq -r .Attributes.FifoQueue
true

=== the queue's own limit on a message holds
$ create '"Attributes": {"MaximumMessageSize": "4096"}'; fworker "$queue" 'fcut line' > log 2>&1 & head -c 9000 /dev/urandom | base64 > in; linesrc in | fremote "$queue" | fsink -t lines | cmp - in

=== the reply queue goes at the end, and at SIGTERM
$ workers 1 "$primes"; seq 3 | linesrc | fremote "$queue" > /dev/null; sqs ListQueues | jq '.QueueUrls | length'
1
$ queue+=-idle; create; seq 3 | linesrc | fremote "$queue" > /dev/null & await take > /dev/null; sqs ListQueues | jq '.QueueUrls | length'; kill $!; wait $!; echo $?; sqs ListQueues | jq '.QueueUrls | length'
3
143
2

=== TLS and signatures, with keys and with a session token from the credentials file
$ unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; export AWS_ENDPOINT_URL=$TEST_STRICT_SQS AWS_SHARED_CREDENTIALS_FILE=$TEST_AWS_CREDENTIALS; AWS_PROFILE=role fworker -j 1 --create --cacert "$TEST_BROKER_CERTIFICATE" "$queue" "$primes" > log 2>&1 & seq 10 | linesrc | AWS_CA_BUNDLE=$TEST_BROKER_CERTIFICATE fremote --create "$queue" | fsink | xargs; kill $!; wait $!; cat log
2 3 5 7

=== wrong credentials are refused, and are not printed
$ export AWS_ENDPOINT_URL=$TEST_STRICT_SQS AWS_CA_BUNDLE=$TEST_BROKER_CERTIFICATE AWS_SECRET_ACCESS_KEY=hunter; fworker "$queue" 'fcut line' 2> errors; echo $?; seq 3 | linesrc | AWS_ACCESS_KEY_ID=$(awk '/key_id/ { print $3; exit }' "$TEST_AWS_CREDENTIALS") fremote "$queue" > /dev/null 2>> errors; echo $?; grep -c 'refused the credentials' errors; grep -c hunter errors
1
1
2
0
? 1

=== a certificate that is not trusted
$ AWS_ENDPOINT_URL=$TEST_STRICT_SQS fworker "$queue" 'fcut line'
! give --cacert FILE
? 1

=== settings that are missing, or are in the config file
--- config
[default]
output = json
[profile other]
region = us-east-1
s3 =
  region = not a region
aws_access_key_id = any
aws_secret_access_key = any
$ AWS_ACCESS_KEY_ID= fworker "$queue" 'fcut line'
! there are no AWS credentials
? 1
$ AWS_REGION= fworker "$queue" 'fcut line'
! set AWS_REGION
? 2
$ AWS_ACCESS_KEY_ID= AWS_REGION= AWS_PROFILE=other AWS_CONFIG_FILE=config fworker "$queue" 'fcut line'
! there is no queue
? 1
$ fworker 'sqs://a"b' 'fcut line'
! letters, digits
? 2

=== throttling, a broken connection and the server's own faults are waited out
$ workers 1 "$primes"; coproc flaky; read -r url <&"${COPROC[0]}"; seq 10 | linesrc | AWS_ENDPOINT_URL=$url fremote --chunk 2 "$queue" | fsink | xargs; kill $!
2 3 5 7
