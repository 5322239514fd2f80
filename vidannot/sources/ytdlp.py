"""yt-dlp, set up to need no ffmpeg, with its errors in plain words."""

import logging
import re
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, TypeVar

from yt_dlp import YoutubeDL
from yt_dlp.networking.exceptions import CertificateVerifyError, HTTPError, TransportError
from yt_dlp.utils import DownloadError, ExtractorError, GeoRestrictedError

from vidannot.errors import InputError
from vidannot.web.client import read_cookies
from vidannot.web.faults import SIGN_IN, UNTRUSTED, Temporary, Unwritable, fault_of
from vidannot.web.session import Session
from vidannot.wording import one_line

T = TypeVar("T")

log = logging.getLogger(__name__)

HOME = "https://www.youtube.com"
_UPDATE = 'Update yt-dlp and its helpers: pip install -U "yt-dlp[default,deno]"'

# YouTube gives its reasons only as English sentences. The first match counts.
_REASONS = {
    r"not a bot|captcha": f"sign-in only: YouTube suspects a robot. {SIGN_IN}",
    r"private": f"sign-in only: it is private. {SIGN_IN}",
    r"confirm your age|age-restricted": f"sign-in only: it is age-restricted. {SIGN_IN}",
    r"sign in|members|registered users|premium|payment": f"sign-in only. {SIGN_IN}",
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


class YouTube(YoutubeDL):  # type: ignore[misc]
    """Tries each thing once. `Session` retries, because yt-dlp ignores 429 and `Retry-After`."""

    def __init__(self, session: Session) -> None:
        def ignore(message: str) -> None: ...

        self._refusal: HTTPError | None = None
        self._warnings: list[str] = []
        self._session, settings = session, session.settings
        options = {
            "logger": SimpleNamespace(debug=ignore, warning=self._note_warning, error=ignore),
            "color": "never",
            "noprogress": True,
            "progress_hooks": [self._note_progress],
            "socket_timeout": settings.timeout,
            "cachedir": False,
            # Or the HTTP library, and with it the errors, would depend on what else is installed.
            "compat_opts": {"prefer-legacy-http-handler"},
            "check_formats": False,
            "noplaylist": True,
            "js_runtimes": {"deno": {}, "node": {}},
            # `-sr` is upscaled, with invented faces, and `-drc` has its loudness evened out.
            "format": "bv*[format_id!*=-sr]+(ba[format_id!*=-drc]/ba)/bv*[format_id!*=-sr]/bv*",
            # `res` is the shorter side, and `lang` puts the original sound before dubbed ones.
            "format_sort": ["res:720", "fps:30", "vcodec:h264", "proto", "lang", "acodec:aac"],
            "fragment_retries": settings.retries,
            "skip_unavailable_fragments": False,
            # Otherwise a long list ends early with only a warning.
            "extractor_args": {"youtube": {"raise_incomplete_data": ["true"]}},
        }
        super().__init__(options, auto_init=False)
        # No other extractors, so that no reply can lead to another site's code.
        for extractor in youtube_extractors():
            self.add_info_extractor(extractor())
        for cookie in read_cookies(settings.cookies):
            self.cookiejar.set_cookie(cookie)
        session.callback(self.close)

    def read(self, link: str) -> Any:
        """What is at a link, with its lists and redirects not yet followed."""
        return self.extract_info(link, download=False, process=False)

    def urlopen(self, req: Any) -> Any:
        # A downloader reports a 5xx reply as mere text, which loses its Retry-After.
        self._refusal = None
        try:
            return super().urlopen(req)
        except HTTPError as error:
            self._refusal = error
            raise

    def retrying(self, attempt: Callable[[], T]) -> T:
        """Run `attempt` patiently. Whatever yt-dlp raises comes out as an InputError."""

        def explained() -> T:
            try:
                return attempt()
            except InputError:
                raise
            except Exception as error:  # Extractors fail in any way when a site changes.
                fault = self._explain(error)
                if self._warnings and type(fault) is InputError:
                    fault = InputError(f"{fault}. Before that, yt-dlp warned: {self._warnings[-1]}")
                raise fault from error

        return self._session.retrying(HOME, explained)

    def _note_warning(self, message: str) -> None:
        """Stale cookies, or the lack of a JavaScript runtime, show only here."""
        words = _without_prefix(message)[:300]
        if words not in self._warnings:
            self._warnings.append(words)
            log.warning(f"yt-dlp: {words}")

    def _note_progress(self, status: Mapping[str, Any]) -> None:
        total = status.get("total_bytes")
        done = status.get("downloaded_bytes") or total or 0
        self._session.advance(done, total, ends=bool(status.get("fragment_count")))

    def _explain(self, error: BaseException) -> InputError:
        cause = error
        while isinstance(inner := _cause_of(cause), BaseException):
            cause = inner
        words = _without_prefix(str(cause))
        if isinstance(cause, HTTPError):
            if cause.status == 403:
                return InputError(f"YouTube refuses the download (HTTP 403). {_UPDATE}")
            return _explain_status(cause)
        if isinstance(cause, CertificateVerifyError):
            return InputError(UNTRUSTED)
        if isinstance(cause, TransportError):
            return Temporary(f"the connection failed: {words}")
        if isinstance(cause, OSError):
            return Unwritable(cause.strerror)
        if isinstance(cause, DownloadError) and re.search("Got error|data blocks|fragment", words):
            if self._refusal:
                return _explain_status(self._refusal)
            return Temporary(f"the download broke off: {words.rpartition('Got error: ')[2]}")
        if isinstance(cause, GeoRestrictedError):
            words = "your country"
        return _explain_reason(words)


def youtube_extractors() -> list[Any]:
    from yt_dlp.extractor import youtube as yt

    return [
        yt.YoutubeClipIE,
        yt.YoutubeTabIE,
        yt.YoutubePlaylistIE,
        yt.YoutubeSearchURLIE,
        yt.YoutubeIE,
    ]


def _without_prefix(message: str) -> str:
    return one_line(re.sub(r"^(ERROR:)?\s*(\[[\w:]+\] ([^\s:]+: )?)?", "", message))


def _cause_of(error: BaseException) -> object:
    if isinstance(error, DownloadError):
        return error.exc_info and error.exc_info[1]
    return error.cause if isinstance(error, ExtractorError) else None


def _explain_status(error: HTTPError) -> InputError:
    return fault_of(error.status, error.response.headers["Retry-After"])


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
