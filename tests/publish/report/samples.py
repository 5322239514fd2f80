"""Collections built by hand, with real pictures and a real video but no face detection."""

from collections import defaultdict

import av
import numpy as np
from PIL import Image

from vidannot import results
from vidannot.publish.manifest import Manifest
from vidannot.publish.report.pages import report_files

AWKWARD = "<b>O'Brien & 李</b> \"</script>"
SHOT_SECONDS = 2
BOX = (0.25, 0.25, 0.25, 0.5)


def video(id, cast, **fields):
    """A video with one shot for each list of person ids in `cast`. None is an unknown face."""
    shots, tracks = [], []
    for index, people in enumerate(cast):
        start, end = index * SHOT_SECONDS, (index + 1) * SHOT_SECONDS
        span = {"start": start, "end": end}
        shots.append(
            results.Shot(
                **span,
                shot_id=f"{id}@{start * 10}",
                start_frame=start * 10,
                end_frame=end * 10,
                transition=None,
                keyframe=f"inputs/{id}/{index}.jpg",
                keyframe_time=start + 1,
                people=[person for person in people if person],
            )
        )
        moving = [
            results.Sighting(time=start, box=BOX),
            results.Sighting(time=start + 1, box=(0.5, *BOX[1:])),
        ]
        tracks += [
            results.Track(
                **_face(id, index, n, person),
                **span,
                shot=index,
                shot_id=shots[-1].shot_id,
                boxes=moving,
            )
            for n, person in enumerate(people)
        ]
    info = results.VideoInfo(
        width=160,
        height=90,
        duration=len(cast) * SHOT_SECONDS,
        frame_rate="10",
        variable_rate=False,
        picture_start=0,
        timecode=None,
        codec="vp8",
        has_audio=False,
    )
    own = {"origin": None, "video": info, "unknown_seconds": 0, "shots": shots, "tracks": tracks}
    return results.VideoAnnotations(**_annotations(id, _people(cast, [])) | own | fields)


def album(id, cast, **fields):
    """An album with one photo for each list of person ids in `cast`."""
    photos = [
        results.Photo(
            path=f"day #1/{index} & 李.jpg",
            width=160,
            height=90,
            orientation=1,
            preview=f"inputs/{id}/{index}.jpg",
            faces=[
                results.PhotoFace(**_face(id, index, n, person), box=BOX)
                for n, person in enumerate(people)
            ],
        )
        for index, people in enumerate(cast)
    ]
    return results.AlbumAnnotations(**_annotations(id, _people([], cast)) | fields, photos=photos)


def collection(folder, videos=(), albums=(), names=None, **fields):
    def named(people):
        return [p.model_copy(update={"name": (names or {}).get(p.id)}) for p in people]

    shots = [shot.people for item in videos for shot in item.shots]
    photos = [[f.person for f in photo.faces] for item in albums for photo in item.photos]
    return results.Collection(
        folder=folder,
        people=named(_people(shots, photos)),
        videos=[item.model_copy(update={"people": named(item.people)}) for item in videos],
        albums=[item.model_copy(update={"people": named(item.people)}) for item in albums],
        **{"failures": [], "hidden": [], "notes": [], "locations": {}} | fields,
    )


def write_files(collection):
    """Write the pictures and JSON files that the pages link to."""
    inputs = [*collection.videos, *collection.albums]
    faces = [track for item in collection.videos for track in item.tracks]
    photos = [photo for item in collection.albums for photo in item.photos]
    faces += [face for photo in photos for face in photo.faces]
    frames = [shot.keyframe for item in collection.videos for shot in item.shots]
    frames += [photo.preview for photo in photos]
    thumbnails = [item.thumbnail for item in (*faces, *collection.people)]
    random = np.random.default_rng(0)
    for paths, size in ((frames, (480, 270)), (thumbnails, (128, 128))):
        for path in paths:
            (collection.folder / path).parent.mkdir(parents=True, exist_ok=True)
            blotches = Image.fromarray(random.integers(0, 256, (9, 16, 3), dtype=np.uint8))
            blotches.resize(size).save(collection.folder / path)
    for path in ("people.json", *(f"{item.directory}/annotations.json" for item in inputs)):
        (collection.folder / path).write_text("{}")


def write_clip(path, seconds, codec="libvpx"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=10, width=160, height=90, pix_fmt="yuv420p")
        for index in range(seconds * 10):
            pixels = np.full((90, 160, 3), index % 256, np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(stream.encode())
    return path


def _face(input, index, number, person):
    id = f"{input}-{index}-{number}"
    return {"id": id, "person": person, "thumbnail": f"inputs/{input}/{index}-{number}.jpg"}


def _annotations(id, people):
    return {
        "id": id,
        "source": id,
        "title": id,
        "method": "classic",
        "settings": {"scan": {"fps": 1.5}},
        "complete": True,
        "notes": [],
        "people": people,
    }


def _people(shots, photos):
    counts = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for kind, groups in enumerate((shots, photos)):
        for group in groups:
            for one in filter(None, group):
                for other in filter(None, group):
                    counts[one][other][kind] += 1

    def figures(shots, photos):
        return {"seconds": shots * SHOT_SECONDS, "shots": shots, "photos": photos}

    people = [
        results.Person(
            id=id,
            name=None,
            thumbnail=f"people/{id}.jpg",
            **figures(*shared[id]),
            first_appearance=results.FirstAppearance(input=""),
            appears_with=[
                results.Company(person=other, **figures(*both))
                for other, both in shared.items()
                if other != id
            ],
        )
        for id, shared in counts.items()
    ]
    return sorted(people, key=lambda person: (-person.seconds, -person.photos))


def write_report(collection, exports=()):
    Manifest(collection.folder).update(report_files(collection, list(exports), {}))
