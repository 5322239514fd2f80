"""yt-dlp, set up to be silent and to need no ffmpeg, with its errors in plain words."""

import io
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request
from yt_dlp.networking.exceptions import CertificateVerifyError, HTTPError, TransportError
from yt_dlp.utils import DownloadError, ExtractorError, GeoRestrictedError, unified_timestamp

from vidannot.errors import InputError
from vidannot.sources.cache import Damaged, unwritable
from vidannot.sources.remote import DownloadSettings, one_line
from vidannot.sources.session import Temporary

_HEADERS = {"User-Agent": f"vidannot/{version('vidannot')}"}
_SIGN_IN = "If your account has access, set downloads.cookies to your browser's cookies.txt"
_UPDATE = 'Update yt-dlp and its helpers: pip install -U "yt-dlp[default,deno]"'

# YouTube gives its reasons only as English sentences. The first match counts.
_REASONS = {
    r"not a bot|captcha": f"sign-in only: YouTube suspects a robot. {_SIGN_IN}",
    r"private": f"sign-in only: it is private. {_SIGN_IN}",
    r"confirm your age|age-restricted": f"sign-in only: it is age-restricted. {_SIGN_IN}",
    r"sign in|members|registered users|premium|payment": f"sign-in only. {_SIGN_IN}",
    r"live event|premiere|not currently live": "live: it has not begun. Run again once it is over",
    r"your country": "restricted: it is not offered in your country. Look for another copy",
    r"\bdrm\b": "restricted: it is copy-protected. Look for another copy",
    r"removed|terminated|no longer available|copyright": (
        "withdrawn: it was taken down. Remove it from the inputs"
    ),
    r"unavailable|video is not available|does not exist|not have a \w+ tab|no suitable extractor": (
        "missing: YouTube has nothing there. Check the link"
    ),
}


class Client(YoutubeDL):  # type: ignore[misc]
    """Tries each thing once. `Session` retries, because yt-dlp ignores 429 and `Retry-After`."""

    def __init__(
        self, settings: DownloadSettings, on_progress: Callable[[Mapping[str, Any]], None]
    ) -> None:
        def ignore(message: str) -> None: ...

        self._refusal: HTTPError | None = None
        self._on_youtube = False
        options = {
            "logger": SimpleNamespace(debug=ignore, warning=ignore, error=ignore),
            "color": "never",
            "noprogress": True,
            "progress_hooks": [on_progress],
            "socket_timeout": settings.timeout,
            "cookiefile": _read_cookies(settings.cookies),
            "cachedir": False,
            # Or the HTTP library, and with it the errors, would depend on what else is installed.
            "compat_opts": {"prefer-legacy-http-handler"},
            "check_formats": False,
            "noplaylist": True,
            "js_runtimes": {"deno": {}, "node": {}},
            # One stream, since merging needs ffmpeg. `res` is the shorter side.
            "format": "bv*",
            "format_sort": ["res:720", "vcodec:h264", "proto", "hasaud"],
            "fragment_retries": settings.retries,
            "skip_unavailable_fragments": False,
        }
        super().__init__(options, auto_init=False)

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Any:
        return self.urlopen(Request(url, headers={**_HEADERS, **(headers or {})}))

    def save(self, url: str, path: Path) -> None:
        self.dl(str(path), {"url": url, "protocol": "http", "http_headers": _HEADERS})

    def read_youtube(self, link: str) -> Any:
        """What is at a link, with its lists and redirects not yet followed."""
        if not self._on_youtube:
            self._on_youtube = True
            # No other extractors, so that no reply can lead to another site's code.
            for extractor in youtube_extractors():
                self.add_info_extractor(extractor())
        return self.extract_info(link, download=False, process=False)

    def save_cookies(self) -> None:
        """Never: parallel downloads would corrupt the user's file."""

    def urlopen(self, req: Any) -> Any:
        # A downloader reports a 5xx reply as mere text, which loses its Retry-After.
        self._refusal = None
        try:
            return super().urlopen(req)
        except HTTPError as error:
            self._refusal = error
            raise

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn whatever yt-dlp raises into an InputError, or a Temporary if a retry may help."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Extractors fail in any way when a site changes.
            raise self._explain(error) from error

    def _explain(self, error: BaseException) -> InputError:
        cause = error
        while isinstance(inner := _cause_of(cause), BaseException):
            cause = inner
        words = one_line(re.sub(r"^(ERROR:)?\s*(\[[\w:]+\] ([^\s:]+: )?)?", "", str(cause)))
        if re.search("load cookies|Netscape format", words):
            return InputError("downloads.cookies is not a cookies.txt file in Netscape format")
        if isinstance(cause, HTTPError):
            if cause.status == 403 and self._on_youtube:
                return InputError(f"YouTube refuses the download (HTTP 403). {_UPDATE}")
            return _explain_status(cause)
        if isinstance(cause, CertificateVerifyError):
            return InputError("the server's certificate is not trusted. Check the link")
        if isinstance(cause, TransportError):
            return Temporary(f"the connection failed: {words}")
        if isinstance(cause, OSError):
            return unwritable(cause)
        if isinstance(cause, DownloadError) and re.search("Got error|data blocks|fragment", words):
            if self._refusal:
                return _explain_status(self._refusal)
            return Temporary(f"the download broke off: {words.rpartition('Got error: ')[2]}")
        if isinstance(cause, GeoRestrictedError):
            words = "your country"
        return _explain_reason(words)


def youtube_extractors() -> list[Any]:
    from yt_dlp.extractor import youtube as yt

    return [yt.YoutubeTabIE, yt.YoutubePlaylistIE, yt.YoutubeSearchURLIE, yt.YoutubeIE]


def _cause_of(error: BaseException) -> object:
    if isinstance(error, DownloadError):
        return error.exc_info and error.exc_info[1]
    return error.cause if isinstance(error, ExtractorError) else None


def _explain_status(error: HTTPError) -> InputError:
    status = error.status
    if status in (408, 429) or status >= 500:
        state = "rate-limited" if status == 429 else "the server is failing"
        return Temporary(
            f"{state} (HTTP {status})", _seconds(error.response.headers["Retry-After"])
        )
    if status == 416:
        return Damaged("the server has fewer bytes than expected")
    if status < 400:
        return InputError("the server redirects in a loop, or away from the web. Check the link")
    messages = {
        401: "sign-in only (HTTP 401). Put user:password@ in the link, or set downloads.cookies",
        403: f"restricted: the server refuses the download (HTTP 403). {_SIGN_IN}",
        404: "missing: the server has nothing there (HTTP 404). Check the link",
        410: "withdrawn: it was taken down (HTTP 410). Remove it from the inputs",
        451: "restricted for legal reasons (HTTP 451). Look for another copy",
    }
    return InputError(messages.get(status, f"the server refuses (HTTP {status}). Check the link"))


def _explain_reason(words: str) -> InputError:
    if "rate-limited" in words:
        return Temporary("rate-limited by YouTube", wait=3600)
    if "Incomplete data" in words:
        return Temporary("YouTube sent only part of the list")
    for pattern, message in _REASONS.items():
        if re.search(pattern, words, re.IGNORECASE):
            return InputError(message)
    reason = re.split(r"; please report|\. Use --", words)[0]
    return InputError(f"yt-dlp failed: {reason[:200]}. {_UPDATE}")


def _seconds(retry_after: str | None) -> float:
    """A Retry-After header holds either seconds or a date."""
    if retry_after and retry_after.strip().isdecimal():
        return float(retry_after)
    return max(float(unified_timestamp(retry_after) or 0) - time.time(), 0)


def _read_cookies(cookies: Path | None) -> io.StringIO | None:
    """Read here, because yt-dlp passes over a missing file in silence."""
    try:
        return io.StringIO(cookies.read_text("utf-8", "replace")) if cookies else None
    except OSError as error:
        raise InputError(f"downloads.cookies cannot be read: {error.strerror}") from error
