// The picture: the video, or keyframes where it cannot play, with face boxes on top.
"use strict";

const BROWSER_FILES = /\.(mp4|m4v|mov|webm|mkv)$/i;
const BROWSER_CODECS = {
  h264: 'video/mp4; codecs="avc1.42E01E"',
  hevc: 'video/mp4; codecs="hvc1.1.6.L93.B0"',
  av1: 'video/mp4; codecs="av01.0.04M.08"',
  vp8: 'video/webm; codecs="vp8"',
  vp9: 'video/webm; codecs="vp9"',
};

/** Where a face is at `time`: between its two nearest sightings. */
function boxAt(sightings, time) {
  const next = sightings.findIndex(([when]) => when > time);
  if (next <= 0) return sightings.at(next)[1];
  const [[before, from], [after, to]] = [sightings[next - 1], sightings[next]];
  return from.map((value, n) => value + ((to[n] - value) * (time - before)) / (after - before));
}

/** The address that opens a video's page on its own site at `time`. */
function originalAt(link, time) {
  const url = new URL(link);
  const seconds = Math.floor(time);
  if (/(^|\.)(youtube\.com|youtu\.be)$/.test(url.hostname)) {
    url.searchParams.set("t", `${seconds}s`);
  } else if (/(^|\.)archive\.org$/.test(url.hostname) && url.pathname.startsWith("/details/")) {
    url.searchParams.set("start", seconds);
  } else {
    url.hash = `t=${seconds}`;
  }
  return url.href;
}

/** Fires `time` whenever the position changes. */
class Player extends EventTarget {
  time = 0;
  #video = $("video");
  #still = $(".still");
  #trouble = $(".trouble");

  constructor(shots) {
    super();
    this.shots = shots;
    const [frames, seconds = 1] = $(".player").dataset.rate.split("/");
    // A seek to a frame's own time, once rounded, can land on the frame before it.
    this.nudge = Math.min(0.02, seconds / frames / 2);

    const video = this.#video;
    video.controls = false;
    video.addEventListener("click", () => this.togglePlay());
    video.addEventListener("play", () => this.#follow());
    for (const name of ["pause", "seeked"]) video.addEventListener(name, () => this.#sync());
    for (const name of ["error", "loadedmetadata"]) video.addEventListener(name, () => this.#check());
    $("input", this.#trouble).addEventListener("change", ({ target: { files: [file] } }) => {
      if (!file) return;
      this.chosenName = file.name;
      video.src = URL.createObjectURL(file);
    });
    if (video.error || video.readyState || !video.src) this.#check();
  }

  get shot() {
    return this.shots.findLast((shot) => shot.start <= this.time) ?? this.shots[0];
  }

  get playing() {
    return !this.#video.paused;
  }

  seek(time, { play = false } = {}) {
    this.time = time;
    if (this.#still.hidden) {
      this.#video.currentTime = time + this.nudge;
      if (play) this.#play();
    }
    this.#draw();
  }

  togglePlay() {
    if (this.playing) this.#video.pause();
    else if (this.#still.hidden) this.#play();
  }

  #play() {
    this.#video.play().catch(() => {}); // A pause got there first, or #check says what is wrong.
  }

  #follow() {
    cancelAnimationFrame(this.request);
    this.#sync();
    if (this.playing) this.request = requestAnimationFrame(() => this.#follow());
  }

  #sync() {
    if (this.#still.hidden) this.time = this.#video.currentTime;
    this.#draw();
  }

  /** Choose between video and keyframes. A browser may play the sound and drop the picture. */
  #check() {
    const video = this.#video;
    const works = video.videoWidth > 0 && !video.error;
    this.#still.hidden = this.#trouble.hidden = works;
    video.hidden = !works;
    for (const button of $$("#play, #mute")) button.disabled = !works;
    if (!works) {
      video.pause();
      $("span", this.#trouble).textContent = `${this.#cause()}, so these are keyframes.`;
    }
    this.seek(this.time);
  }

  /** Browsers give one error for a missing file and for a foreign format, so judge by the format. */
  #cause() {
    const video = this.#video;
    const { codec } = $(".player").dataset;
    const name = this.chosenName ?? video.src;
    if (!name) return "The video file is gone";
    if (video.readyState && video.videoWidth) return "This browser cannot decode part of the video";
    const familiar = BROWSER_FILES.test(name) && video.canPlayType(BROWSER_CODECS[codec] ?? "");
    if (familiar && !video.readyState) return "The video file has moved or cannot be opened";
    const ending = name.match(/\.\w+$/)?.[0] ?? "such";
    return `This browser cannot play ${codec} video in ${ending} files`;
  }

  #draw() {
    const { shot } = this;
    const time = this.#still.hidden ? this.time : shot.keyframeTime;
    if (!this.#still.hidden && this.#still.src !== shot.keyframe) this.#still.src = shot.keyframe;
    const present = shot.tracks.filter((t) => t.start <= time && time < t.end && t.boxes.length);
    $(".boxes").replaceChildren(...present.map((track) => this.#box(track, time)));
    this.dispatchEvent(new Event("time"));
  }

  #box({ person, boxes }, time) {
    const [x, y, w, h] = boxAt(boxes, time);
    const box = element("span", { className: person ? "box" : "box unknown" });
    const lane = $(`[data-lane="${CSS.escape(person ?? "unknown")}"]`);
    box.style.cssText = `${lane.style.cssText}--x:${x};--y:${y};--w:${w};--h:${h}`;
    if (person) box.append($("b", lane).cloneNode(true));
    return box;
  }
}
