"""`vidannot review`: the report with editing, for the browser that it opened and no other."""

import os
import secrets
import socket
import webbrowser
from contextlib import suppress
from mimetypes import MimeTypes
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vidannot.errors import UsageError, VidannotError
from vidannot.people.edits import Edit
from vidannot.publish.report.pages import render
from vidannot.review.session import Review

_LOOPBACK = "127.0.0.1"
_EDIT: TypeAdapter[Edit] = TypeAdapter(Edit)
_OBJECT = TypeAdapter(dict[str, object])
_TYPES = MimeTypes()
"""Python's own table. Windows' registry often calls scripts and styles plain text."""
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


def serve(folder: Path, port: int = 0, open_browser: bool = True) -> None:
    """Serve an output folder until Ctrl-C. Port 0 is any free one."""
    token = secrets.token_urlsafe(24)
    server = make_server(folder, token)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "no such port"
        raise UsageError(f"Cannot listen on port {port}: {cause}") from error
    address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    with listener, suppress(KeyboardInterrupt), TemporaryDirectory(prefix="vidannot-") as private:
        print(f"Reviewing {folder} at {address} (Ctrl-C to stop)", flush=True)
        if open_browser:
            # Through a private file, because every user can read a browser's command line.
            page = Path(private, "review.html")
            page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "ascii")
            # In a thread, because some browsers return only when they are closed.
            Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        server.run([listener])


def make_server(folder: Path, token: str) -> uvicorn.Server:
    """The server for an output folder, ready to run on a listening socket."""
    app = Starlette(
        routes=[
            Route("/api/edit", _post, methods=["POST"]),
            Route("/api/proxy", _post, methods=["POST"]),
            Route("/api/doubts/{limit:int}", _doubts),
            Route("/api/frame/{video}/{time:float}", _frame),
            Route("/api/people", _people),
            Route("/api/suggestions", _suggestions),
            Route("/api/pairs/{limit:int}", _pairs),
            Route("/{address:path}", _file),
        ],
        middleware=[Middleware(_OwnBrowserOnly, token)],
        exception_handlers={VidannotError: _refuse, OSError: _refuse},
    )
    app.state.review = Review(folder)
    config = uvicorn.Config(
        app,
        headers=list(_HEADERS.items()),
        lifespan="off",
        log_config=None,
        proxy_headers=False,
        ws="none",
    )
    return _Server(config)


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A paused player holds its download open, and uvicorn would wait for it.
        # An edit that is under way still runs to its end.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


class _OwnBrowserOnly:
    """Admits a link with the token, and from then on our own pages in that browser."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        headers, cookie = request.headers, f"vidannot-{scope['server'][1]}"  # Ports share cookies.
        host = headers.get("host", "")
        own = f"http://{host}"
        is_own_page = (
            headers.get("sec-fetch-site", "none") in ("none", "same-origin")
            and headers.get("origin", own) == own
            and headers.get("referer", f"{own}/").startswith(f"{own}/")
        )
        has_link = request.method == "GET" and self._is_token(request.query_params.get("token"))
        # Another host name may have been pointed at this machine.
        allowed = host.partition(":")[0] in (_LOOPBACK, "localhost") and (
            has_link or (is_own_page and self._is_token(request.cookies.get(cookie)))
        )

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and has_link and allowed:
                value = f"{cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("Set-Cookie", value)
            await send(message)

        refusal = PlainTextResponse("Open the address that vidannot review printed.", 403)
        await (self.app if allowed else refusal)(scope, receive, with_cookie)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest(ascii(given), ascii(self._token))


class _Sent(BaseModel):
    """What a page sends beside an edit, or instead of one."""

    shown: dict[str, str | None] = {}
    input: str = ""


async def _post(request: Request) -> Response:
    # No form can send this type, and another site's script must ask first.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        return PlainTextResponse("An edit is sent as application/json.", 415)
    review: Review = request.app.state.review
    try:
        body = _OBJECT.validate_json(await request.body())
        sent = _Sent.model_validate(body)
        if request.url.path == "/api/proxy":
            return JSONResponse(review.proxy(sent.input))
        edit = _EDIT.validate_python({key: body[key] for key in body.keys() - {"shown"}})
    except ValidationError as error:
        return PlainTextResponse(f"Not an edit: {error.errors()[0]['msg']}", 400)
    return JSONResponse(await run_in_threadpool(review.edit, edit, sent.shown))


def _doubts(request: Request) -> Response:
    return JSONResponse(request.app.state.review.doubts(request.path_params["limit"]))


def _frame(request: Request) -> Response:
    return Response(request.app.state.review.frame(**request.path_params), media_type="image/jpeg")


def _people(request: Request) -> Response:
    return JSONResponse(request.app.state.review.people())


def _suggestions(request: Request) -> Response:
    return JSONResponse(request.app.state.review.suggestions())


def _pairs(request: Request) -> Response:
    return JSONResponse(request.app.state.review.pairs(request.path_params["limit"]))


def _file(request: Request) -> Response:
    review: Review = request.app.state.review
    address = request.path_params["address"] or "index.html"
    is_page = address.endswith(".html")
    problem = review.catch_up() if is_page else None
    file = review.file(address)
    if file is None:
        return HTMLResponse(render("missing.html", root="/"), 404)
    if not is_page:
        return FileResponse(file, media_type=_TYPES.guess_type(file.name)[0])
    editing = render(
        "review.html",
        problem=problem,
        suggested=len(review.suggested),
        revision=review.revision,
        names=review.names,
    )
    page = file.read_text("utf-8").replace("</body>", f"{editing}</body>")
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})  # Or Back shows it stale.


def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 409)
