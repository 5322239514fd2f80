"""Keeping other sites' pages, and other users of the machine, away from the server."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import (
    PlainTextResponse,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"


class OwnBrowserOnly:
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
        allowed = host.partition(":")[0] in (LOOPBACK, "localhost") and (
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
