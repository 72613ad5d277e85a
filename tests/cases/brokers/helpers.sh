# shellcheck shell=bash disable=SC2034,SC2119,SC2120
# Every command of these transcripts starts with this. Workers end with the command that started them.

# Each case has a queue of its own.
name=$(basename "$PWD")
queue=$TEST_QUEUES$name

# Keeps the primes among lines. If the case has a file `hook`, that is run first, with the chunk's first
# number and the worker's process id.
primes="fsink | bash -c 'sieve \$PPID' | linesrc"
sieve() {
    local chunk
    chunk=$(cat)
    if [[ -e hook ]]; then sh hook "${chunk%%$'\n'*}" "$1" || return; fi
    factor <<< "$chunk" | awk 'NF == 2 { print $2 }'
}

# workers COUNT PIPELINE: starts them, with their process ids in `started` and their messages in workers.log.
workers() {
    create
    for _ in $(seq "$1"); do
        fworker -j 1 "$queue" "$2" >> workers.log 2>&1 &
        started+=("$!")
        disown
    done
}

create() {
    case $queue in
    sqs://*.fifo) sqs CreateQueue '"Attributes": {"FifoQueue": "true"}' ;;
    sqs:*) sqs CreateQueue "${1:-}" ;;
    *) amqp-declare-queue --url "$TEST_AMQP" --durable --queue "$name" ;;
    esac > /dev/null
}

# sqs ACTION [MEMBERS]: a call about the case's queue.
sqs() {
    local subject="\"QueueUrl\": \"$AWS_ENDPOINT_URL/123456789012/${queue#sqs://}\""
    if [[ $1 == CreateQueue ]]; then subject="\"QueueName\": \"${queue#sqs://}\""; fi
    if [[ $1 == ListQueues ]]; then subject="\"QueueNamePrefix\": \"$name\""; fi
    curl -fsS --aws-sigv4 "aws:amz:$AWS_REGION:sqs" --user any:any -H "X-Amz-Target: AmazonSQS.$1" \
        -H 'Content-Type: application/x-amz-json-1.0' -d "{$subject${2:+, $2}}" "$AWS_ENDPOINT_URL"
}

# Puts standard input in the queue as one message.
put() {
    case $queue in
    sqs:*) sqs SendMessage "\"MessageBody\": \"$(base64 -w 0)\"" > /dev/null ;;
    *) amqp-publish --url "$TEST_AMQP" --routing-key "$name" ;;
    esac
}

# Takes one message out of the queue for good, and prints it. Fails if there is none.
take() {
    local message
    if [[ $queue != sqs:* ]]; then
        amqp-get --url "$TEST_AMQP" --queue "$name"
        return
    fi
    message=$(sqs ReceiveMessage | jq -e '.Messages[0]') || return
    sqs DeleteMessage "\"ReceiptHandle\": $(jq .ReceiptHandle <<< "$message")" > /dev/null
    jq -r .Body <<< "$message" | base64 -d
}

await() {
    until "$@"; do sleep 0.05; done
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# Prints the count, if standard input is exactly the primes up to 100,000.
check_primes() {
    tee found | cmp - <(seq 100000 | factor | sed -n 's/^\([0-9]*\): \1$/\1/p') && wc -l < found
}

flaky() {
    exec python3 "${BASH_ENV%/*}/flaky_sqs.py"
}
