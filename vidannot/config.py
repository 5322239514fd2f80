"""The YAML config: every setting of a run, checked before any work starts."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    WrapValidator,
    field_validator,
    model_validator,
)

from vidannot.errors import UsageError
from vidannot.paths import is_link, typed_path
from vidannot.results import Method
from vidannot.results.timecode import TIMECODE
from vidannot.settings import IdentifySettings, ScanSettings
from vidannot.validation import validate
from vidannot.values import Value
from vidannot.web.settings import DownloadSettings
from vidannot.wording import seconds_of
from vidannot.yaml_file import read_yaml

Format = Literal["csv", "vtt", "eaf", "otio", "edl", "xmp", "site"]
"""Each names a module of `publish.exports`."""
_ALSO_KNOWN_AS = {
    "'csv'": "xls xlsx excel tsv ods table tables spreadsheet gephi gexf graphml",
    "'vtt'": "srt ass webvtt subtitles",
    "'eaf'": "elan",
    "'otio'": "opentimelineio xml fcpxml aaf resolve davinci premiere kdenlive timeline",
    "'edl'": "cmx cmx3600 avid ale",
    "'xmp'": "digikam immich lightroom sidecar",
    "'site'": "html web website report",
    "`vidannot render`": "mp4 mov video reel clips pdf jpg sheet",
    "`annotations.json` and `people.json`, which are always written": "json",
}


def _seconds(value: Any) -> Any:
    is_clock = isinstance(value, str) and re.fullmatch(r"\d+(:[0-5]?\d){1,2}(\.\d+)?", value)
    return seconds_of(value) if is_clock else value


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _format(value: Any) -> Any:
    name = value.lower().removeprefix(".") if isinstance(value, str) else value
    for meant, names in _ALSO_KNOWN_AS.items():
        if name in names.split():
            raise ValueError(f"unknown value {value!r}; did you mean {meant}?")
    return name


def _unless_timecode(value: Any, as_seconds: Callable[[Any], float]) -> Any:
    return value if isinstance(value, str) and re.fullmatch(TIMECODE, value) else as_seconds(value)


Seconds = Annotated[float, Field(ge=0), BeforeValidator(_seconds)]
if TYPE_CHECKING:
    Moment = float | str
else:  # As a union, its errors would name the union's members.
    Moment = Annotated[
        Seconds,
        WrapValidator(_unless_timecode, json_schema_input_type=float | str),
        PlainSerializer(lambda value: value),
    ]


class InputEntry(Value):
    """An input with its own options. Plain text is short for `source`."""

    source: str = Field(min_length=1)
    """A video, photo, folder, glob or link, or a `.txt` file with one of those a line."""
    title: str | None = None
    start: Moment = 0
    """Where to begin: in seconds, as `H:MM:SS`, or as the source timecode `HH:MM:SS:FF`."""
    end: Moment | None = None
    limit: int | None = Field(default=None, ge=1)
    """The most videos to take from a folder, list, collection or playlist."""
    scan: ScanSettings = ScanSettings()

    @property
    def has_timecode(self) -> bool:
        return isinstance(self.start, str) or isinstance(self.end, str)

    @model_validator(mode="before")
    @classmethod
    def _allow_text(cls, value: Any) -> Any:
        return {"source": str(value)} if isinstance(value, str | Path) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.has_timecode and self.end is not None and float(self.end) <= float(self.start):
            raise ValueError("`end` must come after `start`")
        if shared := self.scan.model_fields_set & {"detector", "features", "ocr"}:
            raise ValueError(
                f"scan.{min(shared)} must be the same for all inputs; set it at the top"
            )
        return self


Source = str | Path | InputEntry


class Certificates(Value):
    """The PEM files with which to join a `tls://` scheduler."""

    ca: Path
    cert: Path
    key: Path | None = None
    """Unless `cert` holds it."""


class Config(Value):
    """The settings of a run, as in a YAML config."""

    inputs: list[InputEntry] = []
    output: Path | None = None
    """The output folder. By default, a folder under `outputs/` named after the first input."""
    method: Annotated[Method, BeforeValidator(_lower)] | None = None
    """By default the output folder's own, or else `hybrid` if its models can be had."""
    jobs: int | None = Field(default=None, ge=1, le=1024)
    """Cores to use. By default, all."""
    models: Path | None = None
    """A folder that holds the two model files. Nothing is then downloaded."""
    text: bool = False
    """Whether to read the text on screen, and suggest names from captions."""
    text_models: Path | None = None
    """A folder with your own OCR models, for other scripts."""
    known_people: Path | None = None
    """A folder with one photo, or one subfolder of photos, for each name."""
    exports: list[Annotated[Format, BeforeValidator(_format)]] = []
    """Formats to write besides JSON, CSV and WebVTT."""
    site_videos: bool = False
    """Whether the `site` export holds the videos."""
    proxies: bool = False
    """Whether to make playable copies of the videos that browsers cannot play, for the report."""
    scheduler: str | None = Field(default=None, pattern=r"^(tcp|tls)://\S+$")
    """The address of a Dask scheduler on which to scan."""
    tls: Certificates | None = None
    """By default, those of Dask's own configuration."""
    stall_seconds: float = Field(default=120, gt=0)
    """An input whose scan makes no progress for this long is given up."""
    scan: ScanSettings = ScanSettings()
    identify: IdentifySettings = IdentifySettings()
    downloads: DownloadSettings = DownloadSettings()
    _is_complete: bool = True

    @property
    def is_complete(self) -> bool:
        """False for a run with no config, which goes on with its output folder's settings."""
        return self._is_complete

    @property
    def cores(self) -> int:
        from loky import cpu_count

        return self.jobs or int(cpu_count())

    @classmethod
    def absent(cls) -> Self:
        config = cls()
        config._is_complete = False
        return config

    @field_validator("inputs", "exports", mode="before")
    @classmethod
    def _allow_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


def load_config(path: str | Path) -> Config:
    """Read a config file. Its relative paths are relative to the file."""
    config, folder = read_yaml(Path(path), Config), Path(path).absolute().parent

    def located(value: Value, *keys: str) -> dict[str, Any]:
        given = {key: getattr(value, key) for key in keys if getattr(value, key)}
        return {key: typed_path(str(text), folder, strict=True) for key, text in given.items()}

    inputs = [
        entry
        if is_link(entry.source)
        else entry.replace(source=str(typed_path(entry.source, folder)))
        for entry in config.inputs
    ]
    downloads = config.downloads.replace(**located(config.downloads, "folder", "cookies"))
    tls = config.tls and config.tls.replace(**located(config.tls, "ca", "cert", "key"))
    paths = located(config, "output", "models", "text_models", "known_people")
    return config.replace(inputs=inputs, downloads=downloads, tls=tls, **paths)


def configure(
    inputs: Source | Iterable[Source] = (),
    output: str | Path | None = None,
    *,
    method: str | None = None,
    config: Config | Mapping[str, Any] | str | Path | None = None,
    jobs: int | None = None,
    text: bool | None = None,
) -> Config:
    """The config with the arguments on top, checked."""
    listed = [inputs] if isinstance(inputs, Source) else list(inputs)
    given = {
        "inputs": listed or None,
        "output": output,
        "method": method,
        "jobs": jobs,
        "text": text,
    }
    flags = validate({key: value for key, value in given.items() if value is not None}, Config, "")
    is_file = isinstance(config, str | Path)
    if isinstance(config, Mapping):
        config = validate(dict(config), Config, "config")
    base = load_config(config) if isinstance(config, str | Path) else config or Config.absent()
    merged = base.replace(**{key: getattr(flags, key) for key in flags.model_fields_set})
    if not merged.inputs:
        raise UsageError(f"{config}: inputs: none are listed" if is_file else "no input is given")
    first = merged.inputs[0].source
    name = "links" if is_link(first) else re.sub(r"[^\w-]+", "-", Path(first).resolve().stem)
    return merged.replace(
        output=(merged.output or Path("outputs", name.strip("-") or "run")).absolute()
    )
