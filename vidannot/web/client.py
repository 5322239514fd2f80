"""Single HTTP requests. Each is tried once, and fails with an error from `faults`."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.cookiejar import LoadError, MozillaCookieJar
from pathlib import Path
from warnings import catch_warnings

import certifi
import httpx
import truststore

from vidannot import __version__
from vidannot.errors import InputError
from vidannot.web.faults import BAD_COOKIES, BAD_REDIRECT, UNTRUSTED, Temporary, fault_of
from vidannot.web.settings import DownloadSettings
from vidannot.wording import one_line


class Client:
    def __init__(self, settings: DownloadSettings) -> None:
        self.has_connected = False
        """Whether a server or proxy has ever taken a connection, so that we are not offline."""
        # The system's store knows an employer's proxy; certifi serves where there is no store.
        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trust.load_verify_locations(certifi.where())
        self._http = httpx.Client(
            headers={"User-Agent": f"vidannot/{__version__}"},
            cookies=read_cookies(settings.cookies),
            verify=trust,
            timeout=settings.timeout,
            follow_redirects=True,
        )
        self.close = self._http.close

    @contextmanager
    def get(self, link: str, headers: Mapping[str, str] | None = None) -> Iterator[httpx.Response]:
        """A successful reply, whose body is yet to be read."""
        try:
            url = httpx.URL(link)
            # Given apart, or httpx would log the password.
            login = (url.username, url.password) if url.userinfo else None
            request = self._http.build_request(
                "GET",
                url.copy_with(userinfo=b""),
                headers=headers,
                extensions={"trace": self._note},
            )
            with closing(self._http.send(request, auth=login, stream=True)) as reply:
                if not reply.is_success:
                    raise fault_of(reply.status_code, reply.headers.get("Retry-After"))
                yield reply
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol) as error:
            raise InputError(BAD_REDIRECT) from error
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"not a valid link: {one_line(error)}") from error
        except httpx.HTTPError as error:
            if _is_about_a_certificate(error):
                raise InputError(UNTRUSTED) from error
            words = one_line(error) or "no answer"
            raise Temporary(f"the connection failed: {words}") from error

    def _note(self, event: str, _: object) -> None:
        self.has_connected |= event.endswith("connect_tcp.complete")


def read_cookies(path: Path | None) -> MozillaCookieJar:
    jar = MozillaCookieJar()
    try:
        with catch_warnings(action="ignore"):  # It prints a traceback for a malformed line.
            if path:
                jar.load(str(path), ignore_discard=True, ignore_expires=True)
    except (LoadError, UnicodeError) as error:
        raise InputError(BAD_COOKIES) from error
    except OSError as error:
        raise InputError(f"downloads.cookies cannot be read: {error.strerror}") from error
    for cookie in jar:
        cookie.expires = cookie.expires or None  # Browsers write 0 for a session's cookie.
    return jar


def _is_about_a_certificate(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError)
        or _is_about_a_certificate(error.__cause__ or error.__context__)
    )
