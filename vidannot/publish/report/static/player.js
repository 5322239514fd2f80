// The picture: the video, or keyframes where it cannot play, with face boxes on top.
"use strict";

const ROUNDING = 0.0011; // Addresses keep times to a millisecond.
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

/** Fires `time` whenever the position changes, and `checked` once it knows what plays. */
class Player extends EventTarget {
  time = 0;
  #video = $("video");
  #still = $(".still");
  #trouble = $(".trouble");
  #isCopy = false;
  needsCopy = false;

  constructor(shots) {
    super();
    this.shots = shots;
    const [frames, seconds = 1] = $(".player").dataset.rate.split("/");
    // A seek to a frame's own time, once rounded, can land on the frame before it.
    this.period = seconds / frames;
    this.nudge = Math.min(0.02, this.period / 2);

    const video = this.#video;
    video.controls = false;
    video.addEventListener("click", () => this.togglePlay());
    video.addEventListener("play", () => this.#follow());
    for (const name of ["pause", "seeked"]) video.addEventListener(name, () => this.#sync());
    for (const name of ["error", "loadedmetadata"]) video.addEventListener(name, () => this.#check());
    $("input", this.#trouble).addEventListener("change", ({ target: { files: [file] } }) => {
      if (!file) return;
      this.chosenName = file.name;
      this.open(URL.createObjectURL(file));
    });
    if (video.error || video.readyState || !video.src) this.#check();
  }

  get shot() {
    return this.shots.findLast((shot) => shot.start <= this.time + ROUNDING) ?? this.shots[0];
  }

  /** The number of the frame on screen. At a variable rate, it is an estimate. */
  get frame() {
    const { start, end, frames: [first, last] } = this.shot;
    return first + Math.floor(((this.time + ROUNDING - start) / (end - start)) * (last - first));
  }

  /** The time of what the user sees, which may be a keyframe. */
  get shownTime() {
    return this.#still.hidden ? this.time : this.shot.keyframeTime;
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

  stepFrames(count) {
    const frame = Math.max(this.shots[0].frames[0], Math.min(this.shots.at(-1).frames[1] - 1, this.frame + count));
    const { start, end, frames: [first, last] } = this.shots.findLast(({ frames }) => frames[0] <= frame);
    this.pause();
    this.seek(start + ((frame - first) / (last - first)) * (end - start));
  }

  /** Play another file in the video's place. */
  open(address) {
    this.#isCopy = true;
    this.#video.src = address;
  }

  tell(text) {
    this.#trouble.hidden = !text;
    $("span", this.#trouble).textContent = text;
  }

  pause() {
    this.#video.pause();
  }

  togglePlay() {
    if (this.playing) this.#video.pause();
    else if (this.#still.hidden) this.#play();
  }

  #play() {
    // A browser may allow only a mute start. Otherwise a pause came first, or #check says why.
    this.#video.play().catch(({ name }) => {
      if (name !== "NotAllowedError" || this.#video.muted) return;
      $("#mute")?.click();
      if (this.#video.muted) this.#play();
    });
  }

  #follow() {
    cancelAnimationFrame(this.request);
    this.#sync();
    if (this.playing) this.request = requestAnimationFrame(() => this.#follow());
  }

  #sync() {
    const now = this.#video.currentTime;
    const isWhereSought = !this.playing && Math.abs(now - this.nudge - this.time) < ROUNDING;
    if (this.#still.hidden && this.#video.readyState && !isWhereSought) this.time = now;
    this.#draw();
  }

  /** Choose between video and keyframes. A browser may play the sound and drop the picture. */
  #check() {
    const video = this.#video;
    const works = video.videoWidth > 0 && !video.error;
    const { unheard } = $(".player").dataset;
    const isMute = Boolean(unheard) && !this.#isCopy;
    const isOther = works && Boolean(this.chosenName) && !this.#fits();
    this.needsCopy = Boolean(video.src) && !this.#isCopy && (!works || isMute);
    this.#still.hidden = works;
    $(".boxes").hidden = isOther;
    video.hidden = !works;
    for (const button of $$("#play, #mute")) button.disabled = !works;
    if (!works) {
      video.pause();
      this.tell(`${this.#cause()}, so these are keyframes.`);
    } else if (isOther) this.tell(`${this.chosenName} differs in length or shape, so it seems to be another video. No faces are marked.`);
    else this.tell(isMute ? `Browsers cannot play its ${unheard} sound. vidannot review can, and so can a report made with proxies: true.` : "");
    this.seek(this.time);
    this.dispatchEvent(new Event("checked"));
  }

  #fits() {
    const { duration, videoWidth, videoHeight } = this.#video;
    const excess = duration - this.shots.at(-1).end;
    const shape = videoWidth / videoHeight / $(".workspace").style.getPropertyValue("--aspect");
    return excess > -1 && (excess < 1.5 || "endsEarly" in $(".player").dataset) && Math.abs(shape - 1) < 0.1;
  }

  /** Browsers give one error for a missing file and for a foreign format, so judge by the format. */
  #cause() {
    const video = this.#video;
    const { codec } = $(".player").dataset;
    const name = this.chosenName ?? video.src;
    if (!name) return "The video is not at hand";
    if (video.readyState && video.videoWidth) return "This browser cannot decode part of the video";
    const familiar = BROWSER_FILES.test(name) && video.canPlayType(BROWSER_CODECS[codec] ?? "");
    if (familiar && !video.readyState) return "The video file has moved or cannot be opened";
    const ending = name.match(/\.\w+$/)?.[0] ?? "such";
    return `This browser cannot play ${codec} video in ${ending} files`;
  }

  #draw() {
    const { shot } = this;
    const time = this.shownTime + ROUNDING;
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
