"""Serves a live page to this machine alone, and only to whoever has its token. It reads no file for a request."""

import json
import secrets
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from threading import Thread
from typing import TYPE_CHECKING

from textsim.errors import TextsimError
from textsim.report.live import LiveReview
from textsim.review.session import Decided
from textsim.text.display import printable

if TYPE_CHECKING:
    from werkzeug import Request

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 20_000_000
MAX_THREADS = 32
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def serve(review: LiveReview[Decided]) -> Decided:
    """Serve the page until the user finishes or interrupts, and return the run under their answers."""
    from werkzeug import Request, Response  # here, since most results are never served
    from werkzeug.serving import WSGIRequestHandler, make_server

    class QuietHandler(WSGIRequestHandler):
        def log(self, type: str, message: str, *args: object) -> None:
            """A log of requests would fill the terminal, and repeat the token."""

    token, context = secrets.token_urlsafe(24), copy_context()
    # The server's own threads are daemons, and one that is still in compiled code when Python exits aborts the process.
    pool = ThreadPoolExecutor(MAX_THREADS)

    @Request.application
    def application(request: Request) -> Response:
        if _is_trusted(request, f"{HOST}:{request.environ['SERVER_PORT']}", token):
            body, status, kind = pool.submit(context.copy().run, _reply, review, request).result()
        else:
            body, status, kind = "Open the address that textsim printed.", 403, "text/plain"
        response = Response(body.encode(errors="backslashreplace"), status, _HEADERS, kind)
        if (request.path, status) == ("/finish", 200):
            response.call_on_close(review.is_over.set)  # any sooner, and the process may end before the reply is sent
        return response

    server = make_server(HOST, 0, application, threaded=True, request_handler=QuietHandler)
    Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    pool.submit(review.keep_up)
    try:
        with suppress(KeyboardInterrupt):
            print(f"Review at http://{HOST}:{server.port}/?token={token}", file=sys.stderr)
            advice = f"Each answer is saved in {review.page.session.path}. To end, press Finish there, or Ctrl-C here."
            print(printable(advice), file=sys.stderr, flush=True)
            while not review.is_over.wait(0.2):  # on Windows, Ctrl-C cannot end a wait that has no limit
                pass
    finally:
        review.is_over.set()
        server.shutdown()
        pool.shutdown()
    return review.page.session.catch_up()


def _is_trusted(request: "Request", host: str, token: str) -> bool:
    """The Host stops DNS rebinding, the Origin stops other sites' pages, and the token stops other users."""
    has_token = secrets.compare_digest(request.args.get("token", "").encode(), token.encode())
    origin = f"http://{host}"
    return has_token and request.headers.get("Host") == host and request.headers.get("Origin", origin) == origin


def _reply(review: LiveReview[Decided], request: "Request") -> tuple[str, int, str]:
    """The body, the status and the media type."""
    actions: dict[str, Callable[..., object]] = {
        f"/{action.__name__}": action
        for action in (
            review.state,
            review.answer,
            review.views,
            review.candidates,
            review.merged,
            review.survey,
            review.write,
            review.finish,
        )
    }
    if (request.method, request.path) == ("GET", "/"):
        return review.html(), 200, "text/html"
    if request.method != "POST" or request.path not in actions:
        return "There is nothing here.", 404, "text/plain"
    request.max_content_length = MAX_REQUEST_BYTES
    try:
        return json.dumps(actions[request.path](**request.get_json()), separators=(",", ":")), 200, "application/json"
    except (TextsimError, TypeError, ValueError) as error:
        return str(error), 400, "text/plain"
