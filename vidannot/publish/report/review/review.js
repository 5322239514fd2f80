// Editing, at its core: every edit goes to the server at once, and can be taken back.
"use strict";

const MESSAGE_SECONDS = 8;

let queue = Promise.resolve();
let waiting = 0;
let revision = $(".tools").dataset.revision; // Of the folder, as this page shows it.
const shownNames = JSON.parse($(".tools").dataset.names); // By id, for those who have one.

/** Ask the server, one request after another, so that edits arrive in the order they were made. */
function request(path, body) {
  const answer = queue.then(async () => {
    const sent = typeof body === "function" ? body() : body;
    const headers = { "Content-Type": "application/json" };
    const options = sent && { method: "POST", headers, body: JSON.stringify(sent), keepalive: true };
    const response = await fetch(`/api/${path}`, options).catch(() => {
      throw new Error("Not saved: vidannot review is not running. Start it again.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  });
  waiting++;
  queue = answer.catch(() => {}).finally(() => waiting--);
  return answer;
}

/** Save an edit. The server refuses it if its people are no longer as this page shows them. */
async function save(edit) {
  const people = [edit.person, edit.to, ...(edit.people ?? []), ...(edit.hidden === false ? [] : (edit.items ?? []))];
  const shown = () => people.filter((id) => /^p\d+$/.test(id)).map((id) => [id, shownNames[id] ?? null]);
  try {
    const saved = await request("edit", () => ({ ...edit, shown: Object.fromEntries(shown()) }));
    const wasCurrent = saved.was === revision;
    if (wasCurrent && edit.action === "rename") revision = saved.revision;
    adoptNames(saved.names);
    return saved;
  } catch (error) {
    await request("people").then(({ names }) => adoptNames(names), () => {});
    throw error;
  }
}

/** Show the names as they are now. What is being typed stays. */
function adoptNames(names) {
  for (const id of Object.keys({ ...shownNames, ...names })) {
    if (shownNames[id] === names[id]) continue;
    shownNames[id] = names[id];
    document.dispatchEvent(new CustomEvent("named", { detail: { id, name: names[id] ?? "" } }));
  }
}

/** Take in what another tab or command did, or an edit that came after this page was left. */
async function catchUp() {
  const now = await request("people").catch(() => null);
  if (!now || now.revision === revision) return;
  adoptNames(now.names);
  const isBusy = waiting || $("dialog[open]:not(.viewer), .tick:checked") || $$(".rename").some(isUnsaved);
  if (!isBusy) reload();
}

const isUnsaved = (field) => field.value.trim() !== field.defaultValue;
let fading;

/** `reply` is the edit that the message's button makes, such as an undo of this very step. */
function say(text, { failed = false, button = "", reply } = {}) {
  const message = $("#message");
  $("span", message).textContent = text;
  Object.assign($("button", message), { textContent: button, hidden: !button, onclick: () => apply(reply) });
  message.classList.toggle("failed", failed);
  message.hidden = false;
  clearTimeout(fading);
  if (!failed) fading = setTimeout(() => (message.hidden = true), MESSAGE_SECONDS * 1000);
}

/** The message for an edit that was saved. */
function outcomeOf({ action }, { step }) {
  if (!step) return ["Nothing changed."];
  const [text, button] = { undo: ["Undone", "Redo"], redo: ["Redone", "Undo"] }[action] ?? ["Saved", "Undo"];
  return [`${text}: ${step.summary}.`, { button, reply: { action: button.toLowerCase(), step: step.id } }];
}

/** Load the page anew, where it was. If its person is no more, go to `heir` or to the overview. */
async function reload(message, heir) {
  const { ok } = await fetch(location.pathname, { method: "HEAD" });
  while (waiting) await queue;
  if (message) sessionStorage.message = JSON.stringify(message);
  if (ok) location.reload();
  else location.replace(heir ? `/report/people/${encodeURIComponent(heir)}.html` : "/");
}

async function apply(edit, heir) {
  try {
    await reload(outcomeOf(edit, await save(edit)), heir);
  } catch (error) {
    say(error.message, { failed: true });
  }
}

const picture = (path) =>
  element("img", { src: `/${path.split("/").map(encodeURIComponent).join("/")}`, alt: "" });

// A dialog makes the rest of the page inert, so the messages and the selection's bar go with it.
const dock = $(".dock");
const placeDock = () => ($(".viewer[open]") ?? document.body).append(dock);
for (const viewer of $$(".viewer")) new MutationObserver(placeDock).observe(viewer, { attributeFilter: ["open"] });
placeDock();

$(".masthead").append($(".tools"));
$(".masthead").after(...$$(".problem"));
for (const action of ["undo", "redo"]) $(`#${action}`).addEventListener("click", () => apply({ action }));
// With a modifier, so that no letter which misses its field can take an edit back.
document.addEventListener("keydown", (event) => {
  const isUndo = event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !event.repeat;
  if (!isUndo || event.target.matches("textarea, input:not([type=checkbox])") || $(".sheet[open]")) return;
  event.preventDefault();
  apply({ action: event.shiftKey ? "redo" : "undo" });
});
addEventListener("unhandledrejection", ({ reason }) => say(reason.message, { failed: true }));
addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
addEventListener("focus", catchUp);

if (sessionStorage.message) say(...JSON.parse(sessionStorage.message));
sessionStorage.removeItem("message");
