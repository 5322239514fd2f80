"""From a picture to its faces, at the scales that close-ups and crowds need."""

from collections.abc import Sequence
from pathlib import Path

from vidannot.faces import DetectorName
from vidannot.faces.cascades import Cascades
from vidannot.faces.detection import Detection, Detector, YuNet, detect, distinct
from vidannot.faces.model_files import MODELS
from vidannot.faces.models import find_models
from vidannot.faces.networks import Networks
from vidannot.faces.observation import Embedder, Observation
from vidannot.faces.runtimes import Runtime, fastest, opencv, scanner
from vidannot.media.pixels import Pixels
from vidannot.threads import per_thread

SEARCH_SIDE = 512
"""At this size both detectors see anything from a close-up to a full-length figure."""
SMALL_PIXELS = 24
"""Where faces are this small to the detector, it is likely to be missing others."""
CROWD = 3
CROP_SIDE = 128
MAX_STRAY = 1.25
"""How far from where it was a closer look may find a face, in face widths."""
VAGUE_PIXELS = 32
"""Where a face is this small to the detector, its landmarks gain from a closer look."""
SURE = 0.8
CLOSE_UP_SIDE, CLOSE_UP_MARGIN = 96, 16


class FaceFinder:
    """Not to be shared between threads."""

    def __init__(self, detector: DetectorName, models: Path | None, runtime: Runtime) -> None:
        self._detector: Detector
        self._embed: Embedder | None = None
        self.scanner = scanner(runtime, MODELS if detector == "yunet" else [])
        if detector == "yunet":
            networks = Networks(find_models(models), runtime)
            self._detector, self._embed = YuNet(networks), networks.embed
        else:
            self._detector = Cascades(as_published=detector == "frontal-cascade")

    def in_frame(self, pixels: Pixels) -> list[Detection]:
        faces = self.search(pixels)
        scale = max(pixels.shape) / SEARCH_SIDE
        if scale >= 1.5 and sum(face.size < SMALL_PIXELS * scale for face in faces) >= CROWD:
            return self._with_smaller(faces, pixels, 2 * SEARCH_SIDE)
        return self.placed_better(pixels, faces, VAGUE_PIXELS * scale) if scale > 1.2 else faces

    def in_photo(self, pixels: Pixels) -> list[Detection]:
        """A photo gets one look, so it is searched at its full size too."""
        faces, long_side = self.search(pixels), max(pixels.shape)
        if long_side > 1.2 * SEARCH_SIDE:
            return self._with_smaller(faces, pixels, long_side)
        return faces

    def placed_better(self, pixels: Pixels, faces: list[Detection], size: float) -> list[Detection]:
        """Faces found in a smaller copy, after a closer look at those below a size."""
        return distinct(
            [(face.size < size and self.again(pixels, face, faces)) or face for face in faces]
        )

    def again(
        self, pixels: Pixels, face: Detection, neighbours: Sequence[Detection]
    ) -> Detection | None:
        """Look closely where a face was seen. What lies nearer to a neighbour is not that face."""
        left, top = (face.centre - 1.5 * face.size).clip(0).astype(int).tolist()
        side = round(3 * face.size)
        around = detect(self._detector, pixels[top : top + side, left : left + side], CROP_SIDE)
        moved = (other.moved(1, left, top) for other in around)
        own = [m for m in moved if min((face, *neighbours), key=m.distance) is face]
        nearest = min(own, key=face.distance, default=None)
        return nearest if nearest and face.distance(nearest) < MAX_STRAY else None

    def observe(self, pixels: Pixels, faces: list[Detection]) -> list[Observation]:
        seen = (Observation(pixels, face, self._embed) for face in faces)
        return [face for face in seen if min(face.box[2:]) > 0]

    def search(self, pixels: Pixels) -> list[Detection]:
        faces = detect(self._detector, pixels, SEARCH_SIDE)
        if any(face.confidence > SURE for face in faces):
            return faces
        # A face that fills the picture is only seen from further back.
        return distinct(faces + detect(self._detector, pixels, CLOSE_UP_SIDE, CLOSE_UP_MARGIN))

    def _with_smaller(self, faces: list[Detection], pixels: Pixels, side: int) -> list[Detection]:
        """Small faces are placed better at the larger size, and large ones at the smaller."""
        small = 2 * SMALL_PIXELS * max(pixels.shape) / SEARCH_SIDE
        closer = [face for face in detect(self._detector, pixels, side) if face.size < small]
        return distinct(closer + faces)


@per_thread
def thread_finder(detector: DetectorName, models: Path | None) -> FaceFinder:
    """The fastest finder, kept for the thread's next file. Only for a worker: see `fastest`."""
    return FaceFinder(detector, models, fastest() if detector == "yunet" else opencv)
