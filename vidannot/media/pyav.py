"""What differs between the releases of PyAV that the supported systems get."""

from typing import Any

import av

_MAJOR = int(av.__version__.partition(".")[0])

ANY_METADATA: dict[str, Any] = {"metadata_errors": "surrogateescape"} if _MAJOR < 19 else {}
"""For `av.open`: tags need not be UTF-8."""
TAKES_PROBE_OPTIONS = _MAJOR >= 18
"""Given `options`, PyAV 15 crashes on files whose header lists no streams, such as MPEG-PS."""
ONE_THREAD: dict[str, Any] = {"threads": 1} if _MAJOR >= 17 else {}
"""For `reformat`."""
