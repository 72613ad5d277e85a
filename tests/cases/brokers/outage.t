=== RabbitMQ restarts in the middle of a run, and the same workers finish it
--- hook
if [ "$1" = 40001 ] && mkdir stopped 2> /dev/null; then
    broker=$(cat "$TEST_RABBITMQ")
    kill -TERM "$broker"
    while kill -0 "$broker" 2> /dev/null; do sleep 0.05; done
    fworker "$TEST_AMQP/any" 'fcut line' 2> meanwhile
fi
exit 0
$ workers 3 "$primes"; seq 100000 > in; linesrc in | fremote --chunk 5000 --window 4 "$queue" | fsink | check_primes; back() { [ "$(grep -c 'the broker is back' workers.log)" = 3 ]; }; await back; cut -d: -f1,2 meanwhile
9592
fworker: cannot use the broker at 127.0.0.1
