"""Keeping what is slow to make, and cannot be shared, for each thread."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def per_thread(make: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Like `functools.cache`, with a cache for each thread."""
    local = threading.local()

    @wraps(make)
    def kept(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Made:
        if not hasattr(local, "make"):
            local.make = cache(make)
        made: Made = local.make(*args, **kwargs)
        return made

    return kept
