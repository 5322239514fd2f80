"""One contract for every site. Each has a way to put a video on the loopback server."""

import pickle

import pytest

from tests.sources.listing import remembered, video
from tests.sources.test_youtube import A, publish, watch  # noqa: F401
from vidannot.sources.links import SITES, fetch
from vidannot.web.session import Session

DATA = b"film" * 1000


def on_youtube(server, publish):  # noqa: F811
    stream = {"url": server.add_file("a.mp4", DATA), "format_id": "1", "vcodec": "avc1"}
    publish(A, id=A, title="Film", formats=[stream])
    return watch(A)


HOSTS = {
    "archive": lambda server, _: server.add_item("film", {"film.mp4": DATA}),
    "youtube": on_youtube,
    "direct": lambda server, _: server.add_file("film.mp4", DATA),
}


@pytest.mark.parametrize("site", SITES, ids=lambda site: site.NAME)
def test_the_contract_of_a_site(site, server, settings, publish):  # noqa: F811
    link = HOSTS[site.NAME](server, publish)
    remote = video(link, settings)
    assert (remote.site, site.owns(link, settings)) == (site.NAME, True)
    assert remote.key.startswith(f"{site.NAME}:")
    assert not settings.folder.exists()
    with Session(settings) as session:
        assert site.relist(remote, session).key == remote.key
    download = fetch(pickle.loads(pickle.dumps(remote)), settings)
    assert (download.path.parent, download.path.read_bytes()) == (settings.folder, DATA)
    asked = len(server.requests) + (site.NAME != "youtube")  # One check, where files change.
    assert fetch(video(link, settings, known=remembered([remote])), settings) == download
    assert len(server.requests) == asked
