// What every page shares. These are plain scripts, because modules do not load from disk.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A new element with these properties and children. Strings become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Text without case or accents, for searching. */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function clock(seconds) {
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = hours ? `${hours}:${two(seconds / 60)}` : Math.floor(seconds / 60);
  return `${minutes}:${two(seconds)}`;
}

/** What the page is showing, kept after the `#` so that it survives a reload and can be shared. */
const place = {
  get: (key) => new URLSearchParams(location.hash.slice(1)).get(key),
  /** With `isStep`, the browser's Back button returns to the present place. */
  set(key, value, isStep = false) {
    const values = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
    if (value) values.set(key, value);
    else values.delete(key);
    if (isStep) history.pushState({ key }, "", `#${values}`);
    else history.replaceState(history.state, "", `#${values}`);
  },
};

const scripts = new Map();

/** For data that can be large, and that a page needs only once it is asked for. */
function loadScript(src) {
  if (!scripts.has(src)) scripts.set(src, new Promise((onload) => document.head.append(element("script", { src, onload }))));
  return scripts.get(src);
}

/** A picture that leads to a `place` in an input's page. */
function galleryItem(root, input, place, picture, title, note) {
  const href = `${root}report/inputs/${encodeURIComponent(input)}.html#${new URLSearchParams(place)}`;
  const image = element("img", { src: root + picture, alt: "", loading: "lazy" });
  const frame = element("span", { className: "frame" }, image, ...("t" in place ? [element("time", {}, clock(place.t))] : []));
  return element("li", {}, element("a", { href }, frame, element("b", { dir: "auto" }, title)), element("small", {}, note));
}

/** Run actions on single keys, except where the key already means something. */
function shortcuts(actions, within = document) {
  within.addEventListener("keydown", (event) => {
    const { target } = event;
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    // In a drop-down, the keys for up and down are enough.
    const choosing = target.matches("select") && !["ArrowLeft", "ArrowRight"].includes(event.key);
    const typing = choosing || target.matches("textarea, input:not([type=checkbox], [type=range])");
    const pressing = event.key === " " && target.matches("button, summary, [type=checkbox]");
    const elsewhere = (target.closest("dialog[open]") ?? document) !== within;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || typing || pressing || elsewhere || modified) return;
    event.preventDefault();
    action(event);
  });
}

/** Flip a toggle button. Returns whether it is now on. */
function toggle(button) {
  const pressed = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", pressed);
  return pressed;
}

function toggleBoxes() {
  document.body.classList.toggle("without-boxes", !toggle($("#show-boxes")));
}
