"""From a frame's stored colours to BGR, including those that FFmpeg's converter refuses."""

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from vidannot.media.pixels import Pixels
from vidannot.media.pyav import ONE_THREAD

BT709, UNSPECIFIED, RESERVED, YCGCO, BT2020 = 1, 2, 3, 8, 9
"""FFmpeg's numbers for colour matrices."""
YCGCO_TO_BGR = np.array([[1, -1, -1, 256], [1, 1, 0, -128], [1, -1, 1, 0]], float)


def to_bgr(frame: av.VideoFrame, size: tuple[int, int], converter: VideoReformatter) -> Pixels:
    matrix = frame.colorspace
    if matrix not in (RESERVED, YCGCO) and matrix <= BT2020:
        return _convert(frame, size, converter)
    # The later matrices, such as constant luminance, are near enough to BT.2020's.
    frame.colorspace = BT709 if matrix == RESERVED else BT2020
    try:
        return (_convert_ycgco if matrix == YCGCO else _convert)(frame, size, converter)
    finally:
        frame.colorspace = matrix


def _convert(frame: av.VideoFrame, size: tuple[int, int], converter: VideoReformatter) -> Pixels:
    # Players take untagged HD for BT.709.
    untagged_hd = frame.colorspace == UNSPECIFIED and frame.height > 576
    source = Colorspace.ITU709 if untagged_hd else None
    bgr = converter.reformat(frame, *size, "bgr24", src_colorspace=source, **ONE_THREAD)
    return np.asarray(bgr.to_ndarray(), np.uint8)


def _convert_ycgco(
    frame: av.VideoFrame, size: tuple[int, int], converter: VideoReformatter
) -> Pixels:
    layout = "yuvj444p" if frame.format.name.startswith("yuvj") else "yuv444p"
    planes = converter.reformat(frame, *size, layout, **ONE_THREAD).to_ndarray()
    matrix = YCGCO_TO_BGR
    if frame.color_range != ColorRange.JPEG:
        matrix = (matrix - [0, 0, 0, 16]) * 255 / 219
    return np.asarray(cv2.transform(cv2.merge(list(planes)), matrix), np.uint8)
