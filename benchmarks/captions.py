"""Lay name captions and distracting text over labelled clips, to measure suggested names.

    python -m benchmarks.captions DATA/clips OUT --seed 1
    vidannot annotate OUT -o RESULT --text && python DATA/bench/score.py RESULT OUT

The names are those of people in history, and have nothing to do with the faces. Odd and even seeds
share no name and no distracting line. The fonts are Matplotlib's.
"""

import argparse
import json
import random
from fractions import Fraction
from pathlib import Path

import av
import matplotlib
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageDraw, ImageFont

from vidannot.media.pixels import fit
from vidannot.media.video import Video

NAMES = """Ada Lovelace, Grace Hopper, Alan Turing, Marie Curie, Niels Bohr, Emmy Noether,
Chinua Achebe, Wangari Maathai, Srinivasa Ramanujan, Homi Bhabha, Chien-Shiung Wu, Hideki Yukawa,
Frida Kahlo, Gabriela Mistral, Dr. Jonas Salk, Prof. Dorothy Hodgkin, Lise Meitner, Max Planck,
Antonín Dvořák, Béla Bartók, Naguib Mahfouz, Abdus Salam, Rosa Parks, Mary Anning, Tycho Brahe,
Sofia Kovalevskaya, Ludwig van Beethoven, Simone de Beauvoir, Kwame Nkrumah, Miriam Makeba,
Georgia O'Keeffe, Barbara McClintock, Rachel Carson, James Baldwin, Akira Kurosawa, Satyajit Ray,
José Martí, Édith Piaf, Selma Lagerlöf, Jean Sibelius, Henry Moore, Virginia Woolf, Fela Kuti,
Amelia Earhart, John Snow, Edward Said, Ella Fitzgerald, Primo Levi, Zora Neale Hurston,
Ida B. Wells"""
ROLES = """Software Engineer; Mayor of Leeds; Local resident; University of Ghana; Head Coach;
Health Correspondent; Former Prime Minister; Greenpeace; Director, City Museum; Eyewitness;
Professor of Economics; Victim's sister; Labour MP; Founder & CEO; Singer and songwriter; Age 34"""
OTHER = """BREAKING NEWS; Storm Warning; MARKETS FALL AGAIN; New York; San Francisco; Summer Sale;
Live From Westminster; Election Night; Golden Gate Bridge; Victoria Station; Three Days Later;
Morning Report|Top stories this hour; Hurricane Katrina; Santa Monica|California; Chapter Two;
Flood Defences|Minister promises more money; Weather Watch; Bank Holiday|Travel advice;
Royal Albert Hall;
{} RESIGNS; POLICE QUESTION {}; Reporting: {}; Report by {}; Photo: {}; Vote {}|Thursday 4 May;
Directed by|{}; Coming up|{}; {}: I will not step down; {} wins the prize; Music by {};
~I spoke to {} today.; ~{}.; ~Have you met|{}?; ~That is what they said|about {}"""
TICKER = "Rail strike called off  •  {} to visit next week  •  Shares rise 2%  •  " * 30
FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "STIXGeneral", "STIXGeneralBol"]
BARS = [None, (10, 30, 90, 255), (0, 0, 0, 150), (170, 20, 20, 255), (245, 245, 245, 255)]


def half(text, separator, seed):
    return [" ".join(item.split()) for item in text.split(separator)][seed % 2 :: 2]


class Style:
    def __init__(self, chance, size):
        self.size, self.bar = size, chance.choice(BARS)
        self.file = f"{matplotlib.get_data_path()}/fonts/ttf/{chance.choice(FONTS)}.ttf"
        self.height = max(11, size[1] * chance.uniform(0.042, 0.065))
        self.x, self.anchor = chance.choice([(0.07, "l")] * 3 + [(0.5, "m"), (0.93, "r")])
        self.y, self.upper = chance.uniform(0.68, 0.76), chance.random() < 0.4

    def card(self, lines, subtitle=False):
        layer = Image.new("RGBA", self.size)
        draw, y = ImageDraw.Draw(layer), self.y * self.size[1]
        x, anchor, bar = (0.5, "m", None) if subtitle else (self.x, self.anchor, self.bar)
        for number, line in enumerate(lines):
            font = ImageFont.truetype(self.file, self.height * (1 if subtitle else 0.75**number))
            text = line.upper() if self.upper and not (number or subtitle) else line
            where = {
                "xy": (x * self.size[0], y),
                "text": text,
                "font": font,
                "anchor": anchor + "a",
            }
            if bar:
                left, _, right, _ = draw.textbbox(**where)
                draw.rectangle((left - 8, y - 2, right + 8, y + font.size * 1.3), bar)
            ink = "black" if bar == BARS[-1] else "white"
            draw.text(**where, fill=ink, stroke_width=0 if bar else 1, stroke_fill="black")
            y += font.size * 1.3
        return layer

    def furniture(self, image, time, ticker):
        draw, (width, height) = ImageDraw.Draw(image), self.size
        font = ImageFont.truetype(self.file, self.height * 0.8)
        draw.rectangle((0, 0.92 * height, width, height), "black")
        draw.text((width * (0.3 - 0.13 * time), 0.96 * height), ticker, "yellow", font, "lm")
        draw.text(
            (0.96 * width, 0.05 * height),
            "NEWS 24",
            "white",
            font,
            "ra",
            stroke_width=1,
            stroke_fill="black",
        )
        draw.rectangle((0.03 * width, 0.04 * height, 0.22 * width, 0.12 * height), "navy")
        draw.text(
            (0.04 * width, 0.08 * height),
            f"18:{time // 60:02.0f}:{time % 60 // 1:02.0f}",
            "white",
            font,
            "lm",
        )


def plan(labels, chance, seed, style):
    """Cards with their times, and the captions among them."""
    names, cards, captions = half(NAMES, ",", seed), [], []
    chance.shuffle(names)
    for shot in (shot for shot in labels["shots"] if shot["end"] - shot["start"] >= 1.4):
        start = shot["start"] + chance.uniform(0, 0.3)
        end = min(shot["end"], start + chance.uniform(2, 5))
        is_alone = len(shot["people"]) == 1 and not (shot["maybe"] or shot["crowd"])
        if is_alone and shot["people"][0] not in [each["person"] for each in captions]:
            name, role = names.pop(), chance.choice(half(ROLES, ";", seed))
            lines = chance.choice([[name, role]] * 4 + [[name], [f"{name}, {role}"]])
            captions.append({"start": start, "end": end, "name": name, "person": shot["people"][0]})
            cards.append((start, end, style.card(lines)))
        elif chance.random() < (0.7 if shot["people"] else 0.2):
            text = chance.choice(half(OTHER, ";", seed)).format(chance.choice(names[:10]))
            cards.append((start, end, style.card(text.lstrip("~").split("|"), text[0] == "~")))
    return cards, captions


def caption(source, labels, target, seed):
    chance, converter = random.Random(f"{seed}{source.name}"), VideoReformatter()
    ticker = TICKER.replace("{}", chance.choice(half(NAMES, ",", seed))) * (chance.random() < 0.4)
    with Video(source) as video, av.open(str(target), "w") as container:
        stream = container.add_stream("libx264", 25, {"preset": "veryfast", "crf": "25"})
        stream.codec_context.time_base, style = Fraction(1, 1000), None
        for frame in video.frames(end=70):
            pixels = fit(frame.picture(converter), 854)
            image = Image.fromarray(
                pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2, ::-1]
            )
            if not style:
                style, (stream.width, stream.height) = Style(chance, image.size), image.size
                labels["shots"] = [shot for shot in labels["shots"] if shot["end"] <= 70]
                labels["boundaries"] = [each for each in labels["boundaries"] if each[1] < 70]
                cards, captions = plan(labels, chance, seed, style)
            for start, end, card in cards:
                if (opacity := min(1, (frame.time - start) / 0.2, (end - frame.time) / 0.2)) > 0:
                    image.paste(card, mask=card.getchannel("A").point(np.arange(256) * opacity))
            if ticker:
                style.furniture(image, frame.time, ticker)
            coded = av.VideoFrame.from_image(image)
            coded.pts, coded.time_base = round(frame.time * 1000), Fraction(1, 1000)
            container.mux(stream.encode(coded))
        container.mux(stream.encode())
    target.with_suffix(".labels.json").write_text(json.dumps(labels | {"captions": captions}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for seed in arguments.seed:
        for path in sorted(arguments.clips.glob("*.labels.json")):
            stem, labels = path.name.removesuffix(".labels.json"), json.loads(path.read_text())
            [source] = (each for each in path.parent.glob(f"{stem}.*") if each != path)
            if not labels.get("captions") and any(shot["people"] for shot in labels["shots"]):
                caption(source, labels, arguments.output / f"{stem}-{seed}.mp4", seed)
