import socket

import pytest

from tests.sources.fake_archive import FakeArchive
from vidannot.web import session
from vidannot.web.settings import DownloadSettings


@pytest.fixture
def server(monkeypatch):
    """A fake archive.org, and no way to reach any other host."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"the test tried to reach {host}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(session, "_quiet_until", {})  # Ports are reused.
    monkeypatch.setattr(session, "_unreachable_until", {})
    with FakeArchive() as archive:
        yield archive


@pytest.fixture
def settings(server, tmp_path):
    return DownloadSettings(
        folder=tmp_path / "cache", archive_url=server.url, retries=2, retry_wait=0
    )
