"""What goes wrong with a download, in words that say what to do about it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime

from vidannot.errors import InputError

SIGN_IN = "If your account has access, set downloads.cookies to your browser's cookies.txt"
BAD_REDIRECT = "the server redirects in a loop, or away from the web. Check the link"
BAD_COOKIES = "downloads.cookies is not a cookies.txt file in Netscape format"
UNTRUSTED = "the server's certificate is not trusted"
_REFUSALS = {
    401: "sign-in only (HTTP 401). Put user:password@ in the link, or set downloads.cookies",
    403: f"restricted: the server refuses the download (HTTP 403). {SIGN_IN}",
    404: "missing: the server has nothing there (HTTP 404). Check the link",
    410: "withdrawn: it was taken down (HTTP 410). Remove it from the inputs",
    451: "restricted for legal reasons (HTTP 451). Look for another copy",
}


class Temporary(InputError):
    """A fault that may pass. `wait` is the pause that the server asked for, in seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Refused(InputError):
    """The server said no, with the HTTP status in `args`."""

    def __str__(self) -> str:
        [status] = self.args
        return _REFUSALS.get(status, f"the server refuses (HTTP {status}). Check the link")


class Damaged(InputError):
    """The bytes that arrived are not the ones that the server announced."""

    def __str__(self) -> str:
        return f"the download is damaged: {self.args[0]}. Try again later"


class Unwritable(InputError):
    """The download cannot be saved, for the reason in `args`."""

    def __str__(self) -> str:
        remedy = "Make room or set downloads.folder, then run again"
        return f"the download cannot be saved: {self.args[0]}. {remedy}"


def fault_of(status: int, retry_after: str | None) -> InputError:
    """The error for a reply that is no success."""
    if status in (408, 429) or status >= 500:
        state = "rate-limited" if status == 429 else "the server is failing"
        return Temporary(f"{state} (HTTP {status})", _seconds(retry_after or ""))
    if status == 416:
        return Damaged("the server has fewer bytes than expected")
    return InputError(BAD_REDIRECT) if status < 400 else Refused(status)


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except TimeoutError:  # A busy lock is an OSError too.
        raise
    except OSError as error:
        raise Unwritable(error.strerror) from error


def _seconds(retry_after: str) -> float:
    """A Retry-After header holds either seconds or a date."""
    with suppress(ValueError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    return float(retry_after) if retry_after.strip().isdecimal() else 0
