"""Stands before moto, and drops or refuses every other call of each kind. Prints its own URL."""
import http.client
import itertools
import os
from collections import defaultdict
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = (0, b"")
REFUSALS = [HANG_UP, None, (400, b'{"__type": "RequestTimeoutException"}'), None,
            (403, b'{"__type": "com.amazonaws.sqs#RequestThrottled"}'), None, (503, b"busy"), None]
turns: dict[str, Iterator[tuple[int, bytes] | None]] = defaultdict(
    lambda: itertools.cycle(REFUSALS))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        status, body = next(turns[self.headers["X-Amz-Target"]]) or self.pass_on(request)
        if (status, body) == HANG_UP:
            return
        self.send_response_only(status)
        self.end_headers()
        self.wfile.write(body)

    def pass_on(self, request: bytes) -> tuple[int, bytes]:
        moto = http.client.HTTPConnection(os.environ["AWS_ENDPOINT_URL"].removeprefix("http://"))
        moto.request("POST", "/", request, dict(self.headers))
        answer = moto.getresponse()
        return answer.status, answer.read()


class Server(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """A caller may hang up on a long poll."""


with Server(("127.0.0.1", 0), Handler) as server:
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
