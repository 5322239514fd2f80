"""Collections built by hand."""

from fractions import Fraction
from itertools import pairwise

from PIL import Image

from vidannot import results
from vidannot.publish.exports import exporter
from vidannot.publish.manifest import Manifest, Output

AWKWARD_NAMES = [
    'Smith, "Jo"',
    "a --> b",
    "two\r\n\r\nlines",
    "<b>R&D</b> &amp;",
    "=1+1",
    "Zoë Ñandú",
    "李小龍",
    "فيروز",
    "लता 🎬",
    "bell\x07\x00",
    "x\n002  AX       V     C        00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:00",
]
# The same, as a format with one line for each name must show them.
ON_ONE_LINE = [
    name.replace("\r\n\r\n", " ").replace("\n", " ").removesuffix("\x07\x00")
    for name in AWKWARD_NAMES
]


def person(number, name=None):
    return results.Person(
        id=f"p{number}",
        name=name,
        thumbnail="face.jpg",
        seconds=1.5,
        shots=1,
        photos=0,
        first_appearance=results.FirstAppearance(input="film"),
        appears_with=[],
    )


ADA, BOB, UNNAMED = person(1, "Ada"), person(2, "Bob"), person(3)
AWKWARD = [person(number, name) for number, name in enumerate(AWKWARD_NAMES, 1)]


def _common(id, source, people):
    return {
        "id": id,
        "source": source,
        "title": id,
        "method": "hybrid",
        "settings": {},
        "complete": True,
        "notes": [],
        "people": list({someone.id: someone for someone in people if someone}.values()),
    }


def track(someone, shot, start, end):
    return results.Track(
        id=f"f{shot}",
        person=someone and someone.id,
        thumbnail="face.jpg",
        shot=shot,
        shot_id="",
        start=start,
        end=end,
        boxes=[],
    )


def video(cuts, casts, *, id="film", rate="25", times=None, **info):
    """Shots between the frames `cuts`, each showing its cast throughout. Times are rounded."""
    start = info.get("picture_start", 0)
    times = times or [round(start + float(cut / Fraction(rate)), 3) for cut in cuts]
    shots = [
        results.Shot(
            shot_id=f"{id}@{frames[0]}",
            start=span[0],
            end=span[1],
            start_frame=frames[0],
            end_frame=frames[1],
            transition=None,
            keyframe="key.jpg",
            keyframe_time=span[0],
            people=[someone.id for someone in cast],
        )
        for frames, span, cast in zip(pairwise(cuts), pairwise(times), casts, strict=True)
    ]
    defaults = {"variable_rate": False, "picture_start": 0, "timecode": None, "has_audio": True}
    return results.VideoAnnotations(
        **_common(id, f"{id}.mp4", [someone for cast in casts for someone in cast]),
        origin=None,
        video=results.VideoInfo(
            width=64,
            height=48,
            duration=times[-1],
            frame_rate=rate,
            codec="h264",
            **defaults | info,
        ),
        unknown_seconds=0,
        shots=shots,
        tracks=[
            track(someone, index, shots[index].start, shots[index].end)
            for index, cast in enumerate(casts)
            for someone in cast
        ],
    )


def awkward_video():
    """A shot of one second for each awkward name."""
    return video([25 * n for n in range(len(AWKWARD) + 1)], [[someone] for someone in AWKWARD])


def album(photos, *, orientation=1, size=(400, 200)):
    """`photos` gives each path's (person, box) pairs."""
    return results.AlbumAnnotations(
        **_common("album", "album", [who for faces in photos.values() for who, _ in faces]),
        photos=[
            results.Photo(
                path=path,
                width=size[0],
                height=size[1],
                orientation=orientation,
                preview="preview.jpg",
                faces=[
                    results.PhotoFace(id="f1", person=who and who.id, thumbnail="f.jpg", box=box)
                    for who, box in faces
                ],
            )
            for path, faces in photos.items()
        ],
    )


def save_photo(path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (400, 200)).save(path, **options)
    return path


def collection(root, *inputs):
    """Inputs that lie in `root`, with the output folder `root/out`."""
    return results.Collection(
        folder=root / "out",
        people=list({who.id: who for item in inputs for who in item.people}.values()),
        videos=[item for item in inputs if item.kind == "video"],
        albums=[item for item in inputs if item.kind == "album"],
        failures=[],
        hidden=[],
        notes=[],
        locations={item.id: root / item.source for item in inputs},
    )


def export(collection, formats, person=None):
    """Make these formats the folder's only files, and return their paths."""
    files = [file for name in formats for file in exporter(name).export(collection, person)]
    Manifest(collection.folder).update(file for file in files if isinstance(file, Output))
    return [collection.folder / file.path if isinstance(file, Output) else file for file in files]
