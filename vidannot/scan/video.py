"""Scanning a video: one thread decodes and finds shots while another follows the faces."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from av.video.reformatter import VideoReformatter

from vidannot.faces.description import PackedFace
from vidannot.faces.finder import FaceFinder
from vidannot.faces.tracking import Tracker, Trail
from vidannot.media.video import Video
from vidannot.scan.records import Scan, ScanResult, ShotRecord, TrackRecord
from vidannot.scan.sampling import Sampler, ShotStart, Window
from vidannot.settings import ScanSettings
from vidannot.shots.keyframes import Keyframe

MAX_WAITING_WINDOWS = 6


def scan_video(
    path: Path,
    settings: ScanSettings,
    finder: Callable[[], FaceFinder],
    span: tuple[float, float] = (0, math.inf),
    cores: int = 1,
    progress: Callable[[float], None] = lambda fraction: None,
) -> ScanResult:
    with Video(path, cores) as video:
        follower = _Follower(settings, finder)
        sampler = Sampler(float(video.frame_rate), settings.sample_rate)
        windows = sampler.windows(video.frames(*span, progress))
        if cores == 1:
            follower.load()
            for window in windows:
                follower.take(window)
        else:
            _follow_in_a_thread(follower, windows)
        info = video.info
        follower.end_shot(info.duration, video.end_frame)
        scan = Scan(video=info, shots=follower.shots, tracks=follower.tracks, damage=video.damage)
        return ScanResult(scan, follower.faces, follower.thumbnails, follower.keyframes)


def _follow_in_a_thread(follower: "_Follower", windows: Iterable[Window]) -> None:
    with ThreadPoolExecutor(1, initializer=_give_way) as thread:
        waiting: deque[Future[None]] = deque([thread.submit(follower.load)])
        for window in windows:
            waiting.append(thread.submit(follower.take, window))
            if len(waiting) > MAX_WAITING_WINDOWS:
                waiting.popleft().result()
        for step in waiting:
            step.result()


def _give_way() -> None:
    """Decoding is the longer path, so this thread takes the time that it leaves."""
    if sys.platform == "linux":  # Elsewhere, priority belongs to the whole process.
        with suppress(OSError):
            os.nice(10)


class _Follower:
    """Turns windows, in order, into shots and tracks."""

    def __init__(self, settings: ScanSettings, finder: Callable[[], FaceFinder]) -> None:
        self.shots: list[ShotRecord] = []
        self.tracks: list[TrackRecord] = []
        self.faces: list[list[PackedFace]] = []
        self.thumbnails: list[bytes] = []
        self.keyframes: list[bytes] = []
        self._settings, self._make_finder = settings, finder
        self._tracker = Tracker(settings.faces_per_track)
        self._converter = VideoReformatter()
        self._shot: ShotStart | None = None
        self._keyframe = Keyframe()

    def load(self) -> None:
        self._finder = self._make_finder()

    def take(self, window: Window) -> None:
        if self._shot and window.shot is not self._shot:
            self.end_shot(window.shot.time, window.shot.frame)
        self._shot = window.shot
        if window.frames:
            self._sample(window)
        else:
            stand_in = window.stand_in
            self._keyframe.offer_last_resort(stand_in.time, stand_in.picture(self._converter))
        # A trail outlives one sample that misses it.
        self._keep(self._tracker.retire(before=window.start), math.inf)

    def end_shot(self, time: float, frame: int) -> None:
        assert self._shot
        self._keep(self._tracker.retire(), time)
        self.keyframes.append(self._keyframe.jpeg())
        self.shots.append(
            ShotRecord(
                start=round(self._shot.time, 6),
                end=round(time, 6),
                start_frame=self._shot.frame,
                end_frame=frame,
                transition=self._shot.transition,
                keyframe_time=round(self._keyframe.time, 6),
            )
        )
        self._keyframe = Keyframe()

    def _sample(self, window: Window) -> None:
        frame, *spare = window.frames
        pixels = frame.picture(self._converter)
        faces = self._finder.observe(pixels, self._finder.in_frame(pixels))
        self._keyframe.offer(frame.time, pixels, sum(face.promise for face in faces))
        trails = self._tracker.add(frame.time, faces, (window.start, window.end))
        for frame in spare:
            trails = [trail for trail in trails if trail.wants_another_look]
            if not trails:
                break
            pixels = frame.picture(self._converter)
            for trail in trails:
                trail.extra_looks += 1
                found = self._finder.again(pixels, trail.latest.face)
                for face in self._finder.observe(pixels, [found] if found else []):
                    self._tracker.offer(trail, frame.time, face)

    def _keep(self, trails: list[Trail], shot_end: float) -> None:
        for trail in trails:
            if not trail.is_a_face:
                continue
            views = sorted(trail.best, key=lambda view: -view.quality)
            boxes = sorted(trail.sightings, key=lambda sighting: sighting.time)
            faces = [face.describe(self._settings.features).pack() for face in views]
            self.faces.append(faces)
            self.thumbnails.append(views[0].thumbnail())
            self.tracks.append(
                TrackRecord(
                    shot=len(self.shots),
                    start=round(trail.start, 6),
                    end=round(min(trail.end, shot_end), 6),
                    boxes=boxes,
                    best=[sighting.box for sighting in boxes].index(views[0].box),
                    quality=round(faces[0].quality, 3),
                )
            )
