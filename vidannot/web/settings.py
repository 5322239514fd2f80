"""The `downloads` part of the config."""

from pathlib import Path

from pydantic import Field

from vidannot.values import Value


class DownloadSettings(Value):
    """How links are downloaded."""

    folder: Path | None = None
    """The cache of downloaded media. By default it is inside the output folder."""
    keep: bool = True
    """Whether media stays in the cache once it has been scanned."""
    ahead: int = Field(default=2, ge=0)
    """How many videos may be downloaded ahead of the scan."""
    retries: int = Field(default=5, ge=0)
    """Further tries after a broken connection or a busy server."""
    retry_wait: float = Field(default=1, ge=0)
    """Seconds before the first retry. The wait doubles each time, up to a minute."""
    timeout: float = Field(default=30, gt=0)
    """Seconds of silence after which a connection counts as broken."""
    cookies: Path | None = None
    """A cookies.txt file from your browser, for videos that need a sign-in. It is only read."""
    archive_url: str = Field(default="https://archive.org", pattern=r"^https?://[^\s@?#]+$")
    """The address of archive.org, or of a mirror of it."""
