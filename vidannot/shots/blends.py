"""Dissolves and wipes: frames made of two unrelated pictures, one before and one after."""

from collections.abc import Iterator

import numpy as np

from vidannot.results import TransitionKind
from vidannot.shots.likeness import Array
from vidannot.shots.reel import Boundary, Reel

SAMPLES_PER_SECOND = 12
REACHES = (1, 2, 3, 4, 6, 8, 11, 15, 20)
"""Half the length of the spans that are tried, in samples."""
UNRELATED = 0.35
DISSOLVE = 0.6
WIPE = 2.0
STRAY = 0.2
OFF = 0.25
RES = 0.45
APART = 0.5
DRIFT = 0.75
LIN = 0.55
SM = 1.3
WAPART = 0.7
WUN = 0.5
WMIN = 4


def find_blends(reel: Reel, taken: Array, starts: range) -> Iterator[Boundary]:
    """Search the stretches between the frames that `taken` marks."""
    search = _Search(reel, taken)
    for a, b in search.spans(starts):
        if search.free[a : b + 1].all() and (kind := search.kind(a, b)):
            start, end = search.extent(a, b)
            search.free[min(start + 1, a + 1) : max(end, b)] = False
            yield Boundary.over(kind, start * search.stride + 1, end * search.stride)


class _Search:
    """Works on every `stride`th frame, and its indices count those samples."""

    def __init__(self, reel: Reel, taken: Array) -> None:
        self.reel = reel
        self.stride = reel.frames(1 / SAMPLES_PER_SECOND)
        pictures = reel.pictures[:: self.stride]
        self.count = len(pictures)
        self.pixels = pictures.reshape(self.count, -1)
        self.stretch = np.cumsum(taken)[:: self.stride]
        """Equal for samples that have no taken frame between them."""
        self.free = np.ones(self.count, bool)
        edges = np.hstack([np.diff(pictures, axis=i).reshape(self.count, -1) for i in (1, 2)])
        products = edges @ edges.T
        energy = products.diagonal() + 1
        self.apart = energy[:, None] + energy - 2 * products
        """The squared distance between each two samples' edges."""
        self.unlike = 1 - products / np.sqrt(energy[:, None] * energy)

    def spans(self, starts: range) -> list[list[int]]:
        """Spans whose ends differ and whose middle lies near halfway between them, best first."""
        reach, m = np.meshgrid(REACHES, np.arange(self.count))
        tried = (m >= reach) & (m + reach < self.count) & (m % np.maximum(reach // 3, 1) == 0)
        tried &= np.isin((m - reach) * self.stride, starts)
        a, m, b = (m - reach)[tried], m[tried], (m + reach)[tried]
        progress = 0.5 + (self.apart[a, m] - self.apart[b, m]) / (2 * self.apart[a, b])
        detour = self.apart[a, m] / self.apart[a, b] - progress**2
        likely = (self.stretch[a] == self.stretch[b]) & (self.unlike[a, b] > APART)
        likely &= (abs(progress - 0.5) < OFF) & (detour < RES)
        order = np.argsort((detour - self.unlike[a, b])[likely], kind="stable")
        spans: list[list[int]] = np.c_[a, b][likely][order].tolist()
        return spans

    def kind(self, a: int, b: int) -> TransitionKind | None:
        span = self.pixels[a : b + 1]
        change = np.abs(span[-1] - span[0]).sum()
        shares = np.linspace(0, 1, len(span), dtype=np.float32)[:, None]
        bend = np.abs(span - span[0] - shares * (span[-1] - span[0])).sum(axis=1).max() / change
        side = max(2, (b - a) // 4)
        unrest = (
            max(
                np.abs(self.pixels[i] - self.pixels[j]).sum() / max(1, abs(i - j))
                for i, j in ((a, max(a - side, 0)), (b, min(b + side, self.count - 1)))
            )
            * (b - a)
            / change
        )
        may_wipe = (
            self.unlike[a, b] > WAPART
            and b - a >= WMIN
            and unrest < SM
            and _stray(span) / change < STRAY
        )
        may_dissolve = bend < LIN * self.unlike[a, b]
        if not may_dissolve and not may_wipe:
            return None
        mismatch = self.reel.mismatch(a * self.stride, b * self.stride)
        may_dissolve &= mismatch > UNRELATED and bend * DRIFT**0.5 < DISSOLVE * mismatch
        may_wipe &= mismatch > WUN
        if not (may_dissolve or may_wipe):
            return None
        back = self._returns(a, b)
        may_dissolve &= back > UNRELATED
        may_wipe &= back > WUN
        if not (may_dissolve or may_wipe):
            return None
        evidence = mismatch / np.sqrt(max(self._drift(a, b), DRIFT))
        if (may_dissolve and bend < DISSOLVE * evidence) or (may_wipe and unrest < WIPE * evidence):
            return "wipe" if _is_patchwork(span) else "dissolve"
        return None

    def _drift(self, a: int, b: int) -> float:
        """How far the middle picture's pixels are from their place in the nearer end."""
        middle = (a + b) // 2 * self.stride
        flows = [self.reel.match(middle, end * self.stride).flow for end in (a, b)]
        return float(np.abs(flows).sum(axis=3).min(axis=0).mean())

    def _returns(self, a: int, b: int) -> bool:
        """Whether a picture of the second before comes back in the second after."""
        first = max(a - SAMPLES_PER_SECOND, 0)
        pairs = self.unlike[first : a + 1, b : b + SAMPLES_PER_SECOND + 1]
        i, j = divmod(int(pairs.argmin()), pairs.shape[1])
        return self.reel.mismatch((first + i) * self.stride, (b + j) * self.stride)

    def extent(self, a: int, b: int) -> tuple[int, int]:
        """The corners of the flat, rising, flat line that best fits the progress from a to b."""
        middle = (a + b) // 2
        near = abs(np.arange(self.count) - middle) <= b - a + 1
        times = np.flatnonzero(near & self.free & (self.stretch == self.stretch[middle]))
        corners = np.meshgrid(times[times < middle], times[times > middle])
        starts, ends = (corner.reshape(-1, 1) for corner in corners)
        ramps = ((times - starts) / (ends - starts)).clip(0, 1)
        ramps -= ramps.mean(axis=1, keepdims=True)
        progress = self.apart[a, times] - self.apart[b, times]
        best = np.argmax(ramps @ progress / np.linalg.norm(ramps, axis=1))
        return starts[best].item(), ends[best].item()


def _stray(span: Array) -> float:
    """How far, at worst, a picture's pixels lie outside the range of their first and last values."""
    low, high = np.minimum(span[0], span[-1]), np.maximum(span[0], span[-1])
    return float(np.abs(span - span.clip(low, high)).sum(axis=1).max())


def _is_patchwork(span: Array) -> bool:
    """Whether the middle picture's pixels are nearer to being old or new than to being a mix."""
    old, middle, new = span[0], span[len(span) // 2], span[-1]
    nearer = np.minimum(abs(middle - old), abs(middle - new))
    return bool(nearer.sum() < abs(middle - (old + new) / 2).sum())
