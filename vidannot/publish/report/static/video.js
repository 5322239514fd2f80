// A video's page: joins the player, the timeline, the list of shots and the keys.
"use strict";

const shotList = listOf(".rows");
const rows = shotList.items;
const shots = JSON.parse($("#shot-data").textContent).map(([start, end, keyframeTime, frames, people, tracks, colours], n) => ({
  start,
  end,
  keyframeTime,
  frames,
  people,
  colours,
  tracks: tracks.map(([person, start, end, boxes]) => ({ person, start, end, boxes })),
  row: rows[n],
  get keyframe() {
    return new URL($("img", rows[n]).getAttribute("src"), location).href;
  },
}));
const player = new Player(shots);
const timeline = new Timeline(player);
let current;

/** Scroll the list, and not the page, until `row` is in view. */
function reveal(row) {
  const list = shotList.node;
  shotList.bringIn(row);
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (row.hidden || (inner.top >= outer.top && inner.bottom <= outer.bottom)) return;
  list.scrollTop += inner.top - outer.top - outer.height / 3;
}

function showPosition() {
  const { time, shot, playing } = player;
  if (playing && (shot.row.hidden || time >= shots.at(-1).end)) return playOn();
  $("#now").textContent = clock(time);
  $("#frame").textContent = playing ? "" : `· frame ${player.frame}`;
  $("#play").setAttribute("aria-label", playing ? "Pause" : "Play");
  $("#play .icon").className = `icon ${playing ? "pause" : "play"}`;
  const original = $("#original");
  if (original) original.href = originalAt(original.href, time);
  if (shot === current) return;
  current?.row.removeAttribute("aria-current");
  shot.row.setAttribute("aria-current", "true");
  current = shot;
  if (!playing || !$(".rows").matches(":hover")) reveal(shot.row);
}

/** Playing leaves out the shots that the filter does, and stops at the end of what was annotated. */
function playOn() {
  const next = shots.find((shot) => shot.start > player.time && !shot.row.hidden);
  if (next) return player.seek(next.start);
  player.pause();
  const last = shots.findLast((shot) => !shot.row.hidden) ?? player.shot;
  player.seek(last.end - player.period);
}

/** Go to the next or previous shot among those that the filter lets through. */
function step(direction) {
  const shown = shots.filter((shot) => !shot.row.hidden || shot === current);
  const shot = shown[shown.indexOf(current) + direction];
  if (shot) player.seek(shot.start);
}

function rememberTime() {
  place.set("t", (player.time > 0.01 || document.body.matches(".filtered")) && player.time.toFixed(3));
}

const actions = {
  play: () => player.togglePlay(),
  previous: () => step(-1),
  next: () => step(1),
  "frame-back": () => player.stepFrames(-1),
  "frame-on": () => player.stepFrames(1),
  "zoom-in": () => timeline.zoom(2),
  "zoom-out": () => timeline.zoom(0.5),
  "show-boxes": toggleBoxes,
  fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : $(".player").requestFullscreen()),
  mute() {
    if (!$("#mute")) return;
    $("video").muted = toggle($("#mute"));
    $("#mute .icon").className = `icon ${$("video").muted ? "muted" : "sound"}`;
  },
};
for (const [id, action] of Object.entries(actions)) $(`#${id}`)?.addEventListener("click", action);
$("#fullscreen").hidden = !document.fullscreenEnabled;
shortcuts({
  " ": actions.play,
  ArrowLeft: ({ shiftKey }) => (shiftKey ? player.seek(Math.max(0, player.time - 1)) : step(-1)),
  ArrowRight: ({ shiftKey }) => (shiftKey ? player.seek(player.time + 1) : step(1)),
  ",": actions["frame-back"],
  ".": actions["frame-on"],
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  b: actions["show-boxes"],
  f: actions.fullscreen,
  m: actions.mute,
});

$(".rows").addEventListener("click", (event) => {
  const row = event.target.closest(".shot");
  if (!row || event.target.closest("button, .faces :is(a, input)") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  player.seek(shots[rows.indexOf(row)].start, { play: true });
  $(".player").scrollIntoView({ block: "nearest" });
});

const casts = shots.map((shot) => [...shot.people, ...shot.tracks.map((track) => track.person ?? "unknown")]);
addFilters(shotList, casts, "shots", () => {
  if (current) reveal(current.row);
  timeline.paint();
});
const tickedLane = $(".lane:has(:checked)");
if (tickedLane) $(".timeline").scrollTop = tickedLane.offsetTop - $(".timeline").clientHeight / 2;

/** Start at the time that the address gives, or else at the first shot that the filter shows. */
function goToPlace() {
  const play = Boolean(place.get("play"));
  const first = shots.find((shot) => !shot.row.hidden) ?? shots[0];
  player.seek(place.get("t") ? Math.max(0, Number(place.get("t")) || 0) : first.start, { play });
  if (play) place.set("play", null);
}

// Twice a second at most: browsers limit how often the address may change.
let remembering;
player.addEventListener("time", showPosition);
goToPlace();
player.addEventListener("time", () => {
  remembering ??= setTimeout(() => {
    remembering = null;
    rememberTime();
  }, 500);
});
addEventListener("hashchange", goToPlace);
