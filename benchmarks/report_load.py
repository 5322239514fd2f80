"""How quickly large reports show their first screen, and how smoothly they scroll.

    python -m benchmarks.report_load

Builds synthetic reports, opens them from disk in headless Chromium at 1440x900, and prints medians.
"""

import random
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.publish.report import samples
from tests.publish.report.chromium import launch
from tests.publish.report.samples import write_report

RUNS = 5

# From the start of navigation until scripts have run and every picture in view has been drawn.
FIRST_SCREEN = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  const inView = new Set();
  for (let x = 10; x < innerWidth; x += 60)
    for (let y = 10; y < innerHeight; y += 60) inView.add(document.elementFromPoint(x, y));
  await Promise.all([...inView].filter((e) => e.matches("img")).map((image) => image.decode()));
  await frame();
  return performance.now();
}"""

# Milliseconds between frames while scrolling 40 pixels a frame, from the middle.
SCROLL = """async (selector) => {
  const list = document.querySelector(selector);
  const frame = () => new Promise(requestAnimationFrame);
  list.scrollTop = list.scrollHeight / 2;
  await new Promise((resume) => setTimeout(resume, 300));
  const gaps = [];
  for (let before = await frame(); gaps.length < 120; ) {
    list.scrollTop += 40;
    const now = await frame();
    gaps.push(now - before);
    before = now;
  }
  return gaps;
}"""

PAGES = [
    ("Video of 3,000 shots", "report/inputs/film.html", ".rows"),
    ("Overview of 2,000 people, all shown", "index.html#everyone=yes", "html"),
    ("Album of 2,000 photos and people", "report/inputs/album.html", "html"),
    ("Person with 1,500 appearances", "report/people/p1.html", "html"),
]


def build(folder: Path, divisor: int) -> None:
    choose = random.Random(0)
    people = [f"p{number}" for number in range(1, 2000 // divisor + 1)]
    cast = [["p1"] * (n % 2) + choose.sample(people[1:100], n % 3) for n in range(3000 // divisor)]
    collection = samples.collection(
        folder,
        [samples.video("film", cast)],
        [samples.album("album", [[person] for person in people])],
    )
    samples.write_files(collection)
    write_report(collection)


def main(divisor: int) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        build(Path(name), divisor)
        browser = launch(playwright)
        print(f"At 1/{divisor} of the size:")
        print("| Page | First screen, ms | Median frame, ms | 95th percentile, ms |")
        print("|---|---|---|---|")
        for title, address, scroller in PAGES:
            loads, gaps = [], []
            for _ in range(RUNS):
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(f"{Path(name).as_uri()}/{address}", wait_until="domcontentloaded")
                loads.append(page.evaluate(FIRST_SCREEN))
                gaps += page.evaluate(SCROLL, scroller)
                page.close()
            slow = statistics.quantiles(gaps, n=20)[-1]
            load, typical = statistics.median(loads), statistics.median(gaps)
            print(f"| {title} | {load:.0f} | {typical:.1f} | {slow:.1f} |", flush=True)


if __name__ == "__main__":
    main(10)
    main(1)
