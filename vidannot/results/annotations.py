"""The contents of `annotations.json`: one video or album."""

from typing import Literal

from pydantic import JsonValue

from vidannot import __version__
from vidannot.values import Value

FORMAT_VERSION = 1
"""Of the published JSON. A new field does not raise it; a changed or dropped one does."""

Box = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the upright picture."""

Method = Literal["hybrid", "classic", "paper"]
TransitionKind = Literal["cut", "jump", "dissolve", "fade", "wipe"]
Content = Literal["picture", "black", "blank", "bars", "snow", "still"]
Camera = Literal[
    "static", "pan-left", "pan-right", "tilt-up", "tilt-down", "zoom-in", "zoom-out", "moving"
]
Scale = Literal["close-up", "medium", "wide"]
Link = Literal["clustering", "reference", "correction"]


class Scanner(Value):
    """What found and described an input's faces."""

    vidannot_version: str
    models: dict[str, str]
    """The SHA-256 of each model file, by its name."""
    runtime: str
    """The library that ran them, and its version."""
    precision: str
    """Of its arithmetic, such as `f32` or `bf16`."""


class Origin(Value):
    """Where a downloaded video came from, as its site describes it."""

    link: str
    """The page that shows it, or the file's own address."""
    title: str | None = None
    creator: str | None = None
    date: str | None = None
    licence: str | None = None


class VideoInfo(Value):
    """Facts about a video's picture."""

    width: int
    """Of the upright picture, in square pixels."""
    height: int
    duration: float
    """Where the last scanned frame ends."""
    frame_rate: str
    """The nominal rate as an exact fraction, such as `30000/1001` or `25`."""
    variable_rate: bool
    """Whether frames are unevenly spaced, so that frame numbers do not follow from times."""
    picture_start: float
    """The time of the file's frame 0. Above zero when the sound starts first."""
    timecode: str | None
    """The source timecode of frame 0. A `;` before the frames marks drop-frame."""
    codec: str
    has_audio: bool
    audio_codec: str | None = None
    recorded: str | None = None
    """The day, as `YYYY-MM-DD`, on which the file says that it was made."""


class Transition(Value):
    """How a shot begins. A cut has no length."""

    kind: TransitionKind
    start: float
    end: float
    confirmed: bool = False
    """Whether the user made it, moved it or vouched for it."""


class ShotSpan(Value):
    start: float
    end: float
    start_frame: int
    end_frame: int
    transition: Transition | None
    """Null for the first shot."""


class TextLine(Value):
    """A line of text, for as long as it stays on screen. In a photo, both times are 0."""

    text: str
    start: float
    end: float
    box: Box
    confidence: float

    def order(self) -> tuple[float, float, float]:
        """By appearance, then from the top down."""
        return self.start, self.box[1], self.box[0]


class Colour(Value):
    hex: str
    """Such as `#1a2b3c`."""
    share: float


class Look(Value):
    """What a shot is like. A field is null where that is unsure."""

    content: Content | None = None
    camera: Camera | None = None
    """Named for the camera's move, not the picture's."""
    scale: Scale | None = None
    """From the largest face."""
    colours: list[Colour] = []
    """Up to five, largest share first."""
    brightness: float | None = None
    """The mean luma, from 0 to 1."""
    monochrome: bool | None = None
    setup: int | None = None
    """The same for the shots of one video from one camera position. From 1."""


class Log(Look):
    """With what the user wrote about the shot."""

    note: str | None = None
    tags: list[str] = []

    def flat(self) -> dict[str, str | float | None]:
        """Each field as one value, for tables and tiers."""
        palette = "; ".join(f"{colour.hex} {colour.share:g}" for colour in self.colours)
        lists = {"colours": palette or None, "tags": "; ".join(self.tags) or None}
        return {key: getattr(self, key) for key in Log.model_fields} | lists


def shot_id_of(input: str, shot: ShotSpan) -> str:
    return f"{input}@{shot.start_frame}"


class Shot(Log, ShotSpan):
    """The frames between two boundaries. A gradual transition is split at its middle."""

    shot_id: str
    """The input's id and the first frame. The same in the JSON and the tables: join on it."""
    keyframe: str
    keyframe_time: float
    people: list[str]
    """Ids of the people identified in it, or whom the user put there."""
    text: list[TextLine] = []
    """A line that lasts through a boundary is in both shots, with its whole span."""


class Sighting(Value):
    """A face in one sampled frame."""

    time: float
    box: Box


class Face(Value):
    """A face in a photo, or followed through a shot."""

    id: str
    """Names this face in `vidannot people move` and `hide`, until its file is scanned anew."""
    person: str | None
    """Null when the face is too poor to identify."""
    thumbnail: str
    confidence: float | None = None
    """From 0 to 1: how sure it is that `person` is right. 1 if the user said so; null if none."""
    linked_by: Link | None = None
    """What gave it its person: likeness to their other faces or a reference photo, or the user."""


class Track(Face):
    """One face followed through one shot, on screen from `start` to `end`."""

    shot: int
    """An index into `shots`."""
    shot_id: str
    start: float
    end: float
    boxes: list[Sighting]


class PhotoFace(Face):
    """A face in a photo."""

    box: Box


class PhotoInfo(Value):
    width: int
    """Of the upright picture."""
    height: int
    orientation: int
    """The EXIF orientation, 1 to 8, that turns the stored pixels upright."""
    recorded: str | None = None
    """The day, as `YYYY-MM-DD`, on which its EXIF says that it was taken."""


class Photo(PhotoInfo):
    """One picture of an album."""

    path: str
    """Relative to the album's folder."""
    preview: str
    faces: list[PhotoFace]
    text: list[TextLine] = []
    missing: bool = False
    """Whether its file was gone or replaced when its folder was last annotated."""


class Company(Value):
    """How much one person appears with another."""

    person: str
    seconds: float
    """Time for which both are on screen."""
    shots: int
    photos: int


class FirstAppearance(Value):
    """The first input that shows a person, and where."""

    input: str
    """The input's id."""
    time: float | None = None
    photo: str | None = None


class Evidence(Value):
    """A caption that names a person's face."""

    input: str
    """The input's id."""
    time: float | None = None
    photo: str | None = None
    text: str
    picture: str
    """A crop of the caption."""


def label_of(person: str, name: str | None) -> str:
    return name or f"Person {person.removeprefix('p')}"


class Person(Value):
    """A person and their screen time, in one input or in the whole output folder."""

    id: str
    """The same throughout one output folder, and from run to run."""
    name: str | None
    thumbnail: str
    seconds: float
    shots: int
    photos: int
    first_appearance: FirstAppearance
    appears_with: list[Company]
    """Most shared first."""
    suggested_name: str | None = None
    """From captions on screen, for someone who has no `name`. It may be wrong."""
    suggested_role: str | None = None
    evidence: list[Evidence] = []
    """For the suggestion, from any input. Best first."""

    @property
    def label(self) -> str:
        return label_of(self.id, self.name)

    @property
    def label_or_guess(self) -> str:
        """As the report shows them. Exports use `label`."""
        return f"{self.suggested_name}?" if self.suggested_name else self.label


class Editing(Value):
    """How a video is cut. Lengths are seconds."""

    shots: int
    mean_length: float
    median_length: float


class Annotations(Value):
    """What videos and albums have in common."""

    format_version: int = FORMAT_VERSION
    vidannot_version: str = __version__
    id: str
    """Safe as a file name. The input's files are in `inputs/ID/`."""
    source: str
    """The path below the folder that was given, or the link. Never an absolute path."""
    title: str
    method: Method
    settings: dict[str, JsonValue]
    """The scan and identify settings that were used."""
    scanned_with: list[Scanner] = []
    """An album may have several. Empty for a scan from before version 0.3."""
    complete: bool
    """False when part of the input could not be read; `notes` says why."""
    notes: list[str]
    people: list[Person]
    """Most seen first, with figures for this input alone."""
    text_read: bool = False
    """Whether it was searched for text."""

    @property
    def directory(self) -> str:
        return f"inputs/{self.id}"


class VideoAnnotations(Annotations):
    """The shots and people of one video."""

    kind: Literal["video"] = "video"
    missing: bool = False
    """Whether its file was gone or replaced when its folder was last annotated."""
    origin: Origin | None
    video: VideoInfo
    unknown_seconds: float
    """Time for which at least one unidentified face is on screen."""
    shots: list[Shot]
    """In order, without gaps."""
    range: tuple[float, float | None] | None = None
    """The start and end that were asked for, if not the whole video."""
    editing: Editing | None = None
    tracks: list[Track]
    fixed_text: list[TextLine] = []
    """Logos and clocks, each once, from when it is first seen to when it is last."""

    @property
    def seconds(self) -> float:
        """How much of it was annotated."""
        return round(self.shots[-1].end - self.shots[0].start, 6)

    @property
    def date(self) -> str | None:
        """Of publication for a link, whose file was made by the site; else of recording."""
        return self.origin.date if self.origin else self.video.recorded

    @property
    def text(self) -> list[TextLine]:
        """Each line of its shots, once."""
        return sorted({line for shot in self.shots for line in shot.text}, key=TextLine.order)


class AlbumAnnotations(Annotations):
    """The faces in one folder of photos."""

    kind: Literal["album"] = "album"
    photos: list[Photo]
