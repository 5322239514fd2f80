"""What differs between the releases of PyAV that the supported systems get."""

from typing import Any

import av

_MAJOR = int(av.__version__.partition(".")[0])

ANY_METADATA: dict[str, Any] = {"metadata_errors": "surrogateescape"} if _MAJOR < 19 else {}
"""For `av.open`: tags need not be UTF-8."""
ONE_THREAD: dict[str, Any] = {"threads": 1} if _MAJOR >= 17 else {}
"""For `reformat`."""
