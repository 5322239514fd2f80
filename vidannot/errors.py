"""Errors whose message is meant for the user: one line that names the file and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

NO_PICTURE = "it has sound but no picture"


class VidannotError(Exception):
    """The root of every error that vidannot raises on purpose."""


class UsageError(VidannotError, ValueError):
    """A bad config, argument or correction. Nothing was changed."""


class InputError(VidannotError):
    """One input cannot be fetched or read. The rest of a batch goes on."""


class ModelError(VidannotError):
    """The face models cannot be had."""


class InstallError(VidannotError):
    """A library that vidannot needs is broken. The message says how to mend it."""


class StoreError(VidannotError):
    """The output folder is busy, unwritable or from a newer release."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Readers give only the cause, since a batch lists it beside the input. This adds the name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import of an optional package into the line that installs it."""
    try:
        yield
    except ImportError as error:
        raise UsageError(
            f'{feature} needs an extra. In vidannot\'s source folder, run: pip install ".[{extra}]"'
        ) from error
