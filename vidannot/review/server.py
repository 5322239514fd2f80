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

from vidannot.errors import UsageError, VidannotError
from vidannot.people.edits import Edit
from vidannot.publish.report.pages import render
from vidannot.review import questions
from vidannot.review.access import LOOPBACK, OwnBrowserOnly
from vidannot.review.session import Review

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
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "no such port"
        raise UsageError(f"Cannot listen on port {port}: {cause}") from error
    # asyncio does this only for sockets of its own. Without it, each small reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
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
        middleware=[Middleware(OwnBrowserOnly, token)],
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


class _Sent(BaseModel):
    """What a page sends beside an edit, or instead of one."""

    shown: dict[str, str | None] = {}
    input: str = ""


def _review(request: Request) -> Review:
    review: Review = request.app.state.review
    return review


async def _post(request: Request) -> Response:
    # No form can send this type, and another site's script must ask first.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        return PlainTextResponse("An edit is sent as application/json.", 415)
    review = _review(request)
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
    return JSONResponse(questions.about_doubts(_review(request).current(), **request.path_params))


def _frame(request: Request) -> Response:
    return Response(_review(request).frame(**request.path_params), media_type="image/jpeg")


def _people(request: Request) -> Response:
    review = _review(request)
    choices = questions.choices(review.current())
    return JSONResponse({**choices, "revision": review.revision, "names": review.names})


def _suggestions(request: Request) -> Response:
    return JSONResponse(questions.about_names(_review(request).current()))


def _pairs(request: Request) -> Response:
    return JSONResponse(questions.about_pairs(*_review(request).pairs(**request.path_params)))


def _file(request: Request) -> Response:
    review = _review(request)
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
        suggested=review.suggested,
        revision=review.revision,
        names=review.names,
    )
    page = file.read_text("utf-8").replace("</body>", f"{editing}</body>")
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})  # Or Back shows it stale.


def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 409)
