"""How a collection looks in a notebook. Its pictures are embedded, so only a few are shown."""

import io
from base64 import b64encode
from html import escape
from pathlib import Path

from PIL import Image

from vidannot.results import Collection

INPUTS, PICTURES, SIZE = 6, 12, (192, 108)


def summary(collection: Collection) -> str:
    rows = [("People", [(p.thumbnail, p.label_or_guess) for p in collection.people])]
    labels = {person.id: person.label_or_guess for person in collection.people}
    for video in collection.videos[:INPUTS]:
        casts = (", ".join(labels[id] for id in shot.people) for shot in video.shots)
        rows.append((video.title, list(zip((s.keyframe for s in video.shots), casts, strict=True))))
    for album in collection.albums[:INPUTS]:
        rows.append((album.title, [(photo.preview, photo.path) for photo in album.photos]))
    return f"<p><code>{escape(repr(collection))}</code></p>" + "".join(
        f"<p><b>{escape(title)}</b> {min(len(pictures), PICTURES)} of {len(pictures):,}</p>"
        '<div style="display:flex;flex-wrap:wrap;gap:6px">'
        + "".join(_figure(collection.folder / path, text) for path, text in pictures[:PICTURES])
        + "</div>"
        for title, pictures in rows
    )


def _figure(path: Path, caption: str) -> str:
    with Image.open(path) as image:
        image.thumbnail(SIZE)
        image.save(jpeg := io.BytesIO(), "JPEG")
    return (
        f'<figure style="margin:0;width:{image.width}px">'
        f'<img alt="" src="data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )
