"""Shorthand for the tests of links."""

from vidannot.results import Failure
from vidannot.sources.links import list_link
from vidannot.sources.remote import Remote


def video(link, settings, **options):
    [found] = list_link(link, settings, **options)
    assert isinstance(found, Remote), found
    return found


def cause(link, settings):
    [found] = list_link(link, settings)
    assert isinstance(found, Failure), found
    return found.cause


def remembered(remotes):
    """What a later run knows of these videos."""
    known = {}
    for remote in remotes:
        known.setdefault(remote.item, []).append(
            Remote.model_validate_json(remote.model_dump_json())
        )
    return known


def changed(settings, **changes):
    return settings.model_copy(update=changes)


def with_cookies(settings, folder):
    path = folder / "cookies.txt"
    path.write_text("# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\tme\n")
    return changed(settings, cookies=path)
