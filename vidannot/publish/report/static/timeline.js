// The timeline: a ruler, the shots as a film strip, and a lane for each person.
"use strict";

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const TICK_PIXELS = 64; // The least room for a label on the ruler.
const CELL_PIXELS = 12; // Shots narrower than this share a cell of the film strip.
const SNAP_PIXELS = 6; // A click this near to an appearance means that appearance.
const FINEST_SECONDS = 8; // What the timeline spans when zoomed right in.

const longest = (shots) => shots.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));

class Timeline {
  #panel = $(".timeline");
  #film = $(".film");
  #slider = $(".scale input");
  #duration = Number(this.#panel.dataset.duration);
  #start = Number(this.#panel.dataset.start);
  #zoom = 1;

  constructor(player) {
    this.player = player;
    this.#slider.addEventListener("input", () => player.seek(this.#slider.valueAsNumber));
    this.#panel.addEventListener("click", (event) => this.#click(event));
    this.#panel.addEventListener("scroll", () => this.paint());
    new ResizeObserver(() => this.paint()).observe(this.#panel);
    player.addEventListener("time", () => this.#showTime());
    this.zoom(1);
  }

  /** Zoom by `factor`, around the playhead. */
  zoom(factor) {
    const most = 2 ** Math.max(0, Math.ceil(Math.log2(this.#duration / FINEST_SECONDS)));
    this.#zoom = Math.min(most, Math.max(1, this.#zoom * factor));
    this.#panel.style.setProperty("--zoom", this.#zoom);
    $("#zoom-out").disabled = this.#zoom === 1;
    $("#zoom-in").disabled = this.#zoom === most;
    if (factor === 1) return;
    this.#bring(this.player.time, 0.5);
    this.paint();
  }

  /** Draw the part of the ruler and of the film strip that is in view. */
  paint() {
    const { from, to, perSecond } = this.#view();
    const step = TICK_SECONDS.find((s) => s * perSecond >= TICK_PIXELS) ?? this.#duration;
    const ticks = [];
    const last = Math.min(to, this.#start + this.#duration - TICK_PIXELS / 2 / perSecond);
    for (let time = from - (from % step); time < last; time += step) {
      ticks.push(this.#place(element("span", {}, clock(Math.round(time))), time));
    }
    $(".ruler").replaceChildren(...ticks);
    const cells = this.#cells(perSecond).filter((c) => c[0].start < to && c.at(-1).end > from);
    this.#film.replaceChildren(...cells.map((shots) => this.#cell(shots)));
    $(".colours").replaceChildren(...cells.map((shots) => this.#colours(shots)));
  }

  #view() {
    const width = this.#film.offsetWidth;
    const perSecond = width / this.#duration;
    const from = this.#start + this.#panel.scrollLeft / perSecond;
    return { from, to: from + this.#duration / this.#zoom, perSecond };
  }

  #cells(perSecond) {
    const crowded = this.player.shots.length * CELL_PIXELS > this.#duration * perSecond;
    const least = (crowded ? CELL_PIXELS * 3 : CELL_PIXELS / 3) / perSecond;
    const cells = [];
    for (const shot of this.player.shots) {
      const cell = cells.at(-1);
      if (cell && shot.start - cell[0].start < least) cell.push(shot);
      else cells.push([shot]);
    }
    return cells;
  }

  #cell(shots) {
    const shown = shots.filter((shot) => !shot.row.hidden);
    const shot = longest(shown.length ? shown : shots);
    const cell = element("span", { className: shown.length ? "" : "excluded" });
    cell.style.backgroundImage = `url("${shot.keyframe}")`;
    cell.dataset.content = shot.row.dataset.content ?? "";
    return this.#place(cell, shots[0].start, shots.at(-1).end);
  }

  #colours(shots) {
    let top = 0;
    const bands = longest(shots).colours.map(([hex, share]) => `${hex} ${top}% ${(top += 100 * share)}%`);
    const cell = element("span");
    cell.style.backgroundImage = `linear-gradient(${bands})`;
    return this.#place(cell, shots[0].start, shots.at(-1).end);
  }

  #place(part, start, end) {
    part.style.left = `${(100 * (start - this.#start)) / this.#duration}%`;
    if (end) part.style.width = `${(100 * (end - start)) / this.#duration}%`;
    return part;
  }

  /** Scroll until `time` is at `fraction` of the visible width. */
  #bring(time, fraction) {
    const { from, to, perSecond } = this.#view();
    this.#panel.scrollLeft = (time - this.#start - (to - from) * fraction) * perSecond;
  }

  #showTime() {
    const { time, shot } = this.player;
    if (this.#zoom > 1) {
      const { from, to } = this.#view();
      const outside = (moment) => moment < from || moment > to;
      // Follow the playhead, unless the user has scrolled away from it.
      const jumped = Math.abs(time - this.shownTime) > 0.5;
      if (outside(time) && (jumped || !outside(this.shownTime))) this.#bring(time, 0.1);
    }
    this.shownTime = time;
    this.#slider.value = time;
    this.#slider.setAttribute("aria-valuetext", clock(time));
    this.#place($(".current-shot"), shot.start, shot.end);
    const at = Math.min(1, Math.max(0, time - this.#start) / this.#duration);
    for (const head of $$(".playhead", this.#panel)) head.style.setProperty("--at", at);
  }

  #click({ target, clientX }) {
    if (!target.closest(".film, svg")) return;
    const { perSecond } = this.#view();
    const time = this.#start + (clientX - this.#film.getBoundingClientRect().left) / perSecond;
    const { shots } = this.player;
    const lane = target.closest(".lane")?.dataset.lane;
    if (!lane) {
      const shot = shots.findLast(({ start }) => start <= time) ?? shots[0];
      return this.player.seek(shot.start, { play: true });
    }
    const tracks = shots.flatMap((s) => s.tracks).filter((t) => (t.person ?? "unknown") === lane);
    if (!tracks.length) return;
    const gap = ({ start, end }) => Math.max(start - time, time - end, 0) * perSecond;
    const nearest = tracks.reduce((a, b) => (gap(b) < gap(a) ? b : a));
    const snap = gap(nearest) > 0 && gap(nearest) < SNAP_PIXELS;
    this.player.seek(snap ? nearest.start : time, { play: true });
  }
}
