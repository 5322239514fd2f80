"""A small news bulletin, with a caption, a headline, a credit, a logo, a clock and a ticker."""

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from examples.make_demo import encode, view

RATE = 10
FONT = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans-Bold.ttf"
SHOTS = [
    ("collins", ["Eileen Collins", "Shuttle commander"]),
    ("hopper", ["NEIL ARMSTRONG HONOURED IN ZÜRICH"]),
    ("rocket", []),
    ("hopper", ["Report by Ada Lovelace"]),
]
"""Each lasts 3 s, and has its lines from 0.5 s to 2.5 s."""


def written(pixels, *texts):
    image = Image.fromarray(pixels)
    draw = ImageDraw.Draw(image)
    for x, y, size, text in texts:
        font = ImageFont.truetype(FONT, size)
        left, _, right, _ = draw.textbbox((x, y), text, font)
        draw.rectangle((left - 6, y - 2, right + 6, y + 1.3 * size), (90, 20, 10))
        draw.text((x, y), text, "white", font)
    return np.asarray(image)


def with_lines(pixels, lines):
    return written(pixels, *[(40, 262 + 32 * n, 24 - 7 * n, line) for n, line in enumerate(lines)])


def news_clip(path):
    frames = []
    for name, lines in SHOTS:
        plain = view(name)
        frames += [plain] * 5 + [with_lines(plain, lines)] * 20 + [plain] * 5
    ticker = "Markets close higher - Rain due on Sunday - Cup final sold out - " * 3
    fixtures = [
        [(520, 14, 20, "CHANNEL"), (20, 14, 20, f"18:30:{n // RATE:02}"), (-9 * n, 334, 18, ticker)]
        for n in range(len(frames))
    ]
    shown = [written(frame, *texts) for frame, texts in zip(frames, fixtures, strict=True)]
    return encode(path, shown, RATE, options={"preset": "ultrafast"})
