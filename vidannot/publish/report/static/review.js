// Editing: names, selections and undo. Every edit goes to the server at once.
"use strict";

const MESSAGE_SECONDS = 8;
const PICKER_ROWS = 50;

let queue = Promise.resolve();
let waiting = 0;

/** Ask the server, one request after another, so that edits arrive in the order they were made. */
function request(path, edit) {
  const headers = { "Content-Type": "application/json" };
  const options = edit && { method: "POST", headers, body: JSON.stringify(edit), keepalive: true };
  const answer = queue.then(async () => {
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

let fading;

function say(text, { failed = false, button = "", action = undo } = {}) {
  const message = $("#message");
  $("span", message).textContent = text;
  Object.assign($("button", message), { textContent: button, hidden: !button, onclick: action });
  message.classList.toggle("failed", failed);
  message.hidden = false;
  clearTimeout(fading);
  if (!failed) fading = setTimeout(() => (message.hidden = true), MESSAGE_SECONDS * 1000);
}

/** Load the page anew, where it was. If its person is no more, go to `heir` or to the overview. */
async function reload(message, heir) {
  const { ok } = await fetch(location.pathname, { method: "HEAD" });
  while (waiting) await queue;
  if (message) sessionStorage.message = JSON.stringify(message);
  if (ok) location.reload();
  else location.replace(heir ? `/report/people/${encodeURIComponent(heir)}.html` : "/");
}

async function apply(edit, done, heir) {
  try {
    await request("edit", edit);
    await reload([done, { button: edit.action === "undo" ? "" : "Undo" }], heir);
  } catch (error) {
    say(error.message, { failed: true });
  }
}

const undo = () => apply({ action: "undo" }, "Undone.");
const join = (people) => apply({ action: "merge", people }, `Merged ${people.length} people.`, people[0]);
const several = (count, one, many) => `${count} ${count === 1 ? one : many}`;
const picture = (path) =>
  element("img", { src: `/${path.split("/").map(encodeURIComponent).join("/")}`, alt: "" });

// Names. These are saved without a reload, so that the user can tab on and keep typing.

const unnamed = (id) => `Person ${id.replace(/^p/, "")}`;

function addNameField(holder) {
  const id = holder.dataset.person;
  const shown = $("[data-name]", holder);
  const placeholder = "suggested" in shown.dataset ? shown.textContent : unnamed(id);
  const defaultValue = shown.textContent === placeholder ? "" : shown.textContent;
  const properties = { className: "rename", autocomplete: "off", spellcheck: false };
  const field = element("input", { ...properties, placeholder, defaultValue });
  field.setAttribute("aria-label", `Name of ${unnamed(id)}`);
  (shown.closest("a") ?? shown).after(field);
}

async function rename(field) {
  const person = field.closest("[data-person]").dataset.person;
  const name = field.value.trim();
  try {
    await request("edit", { action: "rename", person, name });
  } catch (error) {
    field.value = field.defaultValue;
    say(error.message, { failed: true });
    return offerMerge(person, name);
  }
  field.defaultValue = name;
  const label = name || field.placeholder;
  for (const shown of everywhere(`[data-name="${person}"]`)) {
    shown.textContent = label;
    if (shown.parentNode.title) shown.parentNode.title = label;
  }
  say(`Saved: ${label}`, { button: "Undo" });
}

/** Typing a name that is taken usually means that this is the same person. */
async function offerMerge(person, name) {
  const { people } = await request("people");
  const owner = people.find(({ id, label }) => id !== person && plain(label) === plain(name));
  if (!owner) return;
  const action = () => join([owner.id, person]);
  say(`Not saved: someone else is called ${owner.label}.`, { failed: true, button: "Merge them", action });
}

function leaveNameField({ target, key, isComposing }) {
  if (!target.matches(".rename") || isComposing || !["Enter", "Escape"].includes(key)) return;
  if (key === "Escape") target.value = target.defaultValue;
  const fields = $$(".rename");
  target.blur();
  if (key !== "Enter") return;
  const next = fields[fields.indexOf(target) + 1];
  if (next && !next.offsetParent) $(".unfold").click();
  next?.focus();
  next?.select();
}

// Selections hold people or faces, never both.

let selected = [];
const kindOf = (tick) => (tick.parentNode.dataset.face ? "face" : "person");
const selectedIds = () => selected.map((tick) => tick.parentNode.dataset[kindOf(tick)]);
const selectedFaces = () => selected.length > 0 && kindOf(selected[0]) === "face";
const selectionText = () =>
  several(selected.length, ...(selectedFaces() ? ["face", "faces"] : ["person", "people"]));

function select(ticks) {
  for (const tick of selected) tick.checked = false;
  selected = [...new Set(ticks)];
  for (const tick of selected) tick.checked = true;
  $("#selection").hidden = selected.length === 0;
  $("#selection output").textContent = selectionText();
  $("#move").hidden = !selectedFaces();
  $("#merge").hidden = selectedFaces();
  $("#merge").textContent = selected.length > 1 ? "Merge" : "Merge with…";
}

/** Shift extends the selection from its latest item. */
function ticked({ target, shiftKey }) {
  const others = selected.filter((tick) => tick !== target && kindOf(tick) === kindOf(target));
  if (!target.checked) return select(others);
  if (!shiftKey || !others.length) return select([...others, target]);
  const all = $$(`[data-${kindOf(target)}] > .tick`);
  const [from, to] = [others.at(-1), target].map((t) => all.indexOf(t)).sort((a, b) => a - b);
  select([...others, ...all.slice(Math.max(0, from), to + 1)]);
}

function option(item, onclick, ...more) {
  const face = item.thumbnail ? picture(item.thumbnail) : element("i", {}, "+");
  return element("button", { onclick }, face, element("b", {}, item.label), ...more);
}

/** Let the user find a person, then call `chosen` with them. */
async function pickPerson(extra, chosen) {
  const picker = $("#picker");
  const search = $("input", picker);
  const people = (await request("people")).people.filter(({ id }) => !selectedIds().includes(id));
  search.value = "";
  search.oninput = () => {
    const found = people.filter(({ label }) => plain(label).includes(plain(search.value.trim())));
    const listed = found.slice(0, PICKER_ROWS);
    const rows = (search.value ? [...listed, ...extra] : [...extra, ...listed]).map((person) =>
      option(person, () => {
        picker.close();
        chosen(person);
      }),
    );
    $(".options", picker).replaceChildren(...rows);
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || !search.value || event.isComposing) return;
    event.preventDefault();
    $(".options button:has(img)", picker)?.click();
  };
  search.oninput();
  picker.showModal();
}

function merge() {
  const ids = selectedIds();
  if (ids.length > 1) return join(ids);
  return pickPerson([], (person) => join([person.id, ...ids]));
}

function move() {
  return pickPerson([{ id: null, label: "A new person" }], ({ id, label }) => {
    const done = `Moved ${selectionText()} to ${id ? label : "a new person"}.`;
    apply({ action: "move", faces: selectedIds(), to: id }, done, id);
  });
}

async function showHidden() {
  const restore = ({ id }) => apply({ action: "hide", items: [id], hidden: false }, "Restored.");
  const rows = (await request("people")).hidden.map((item) =>
    option(item, () => restore(item).then(() => $("#hidden-items").close()), element("small", {}, "Restore")),
  );
  if (!rows.length) rows.push(element("p", { className: "empty" }, "Nothing is hidden."));
  $("#hidden-items .options").replaceChildren(...rows);
  $("#hidden-items").showModal();
}

function makeEditable(part) {
  for (const item of $$(":is([data-person], [data-face]):not(:has(> .tick))", part)) {
    const tick = element("input", { type: "checkbox", className: "tick", autocomplete: "off" });
    const caption = $("[data-name], small, a > span", item.closest("li, header"));
    tick.setAttribute("aria-label", `Select ${caption.textContent}`);
    if (item.dataset.person) addNameField(item);
    item.append(tick);
  }
}

$(".masthead").append($(".tools"));
$(".masthead").after(...$$(".problem"));
$("#people .quiet")?.append(". Type to name, and tick to merge or hide.");
const hint = element("small", { className: "hint" }, "Click a face to move or hide it");
$(".filter")?.before(hint);
makeEditable(document);
document.addEventListener("filled", ({ target }) => makeEditable(target));
document.addEventListener("click", (event) => event.target.matches(".tick") && ticked(event));
document.addEventListener("change", ({ target }) => target.matches(".rename") && rename(target));
document.addEventListener("keydown", leaveNameField);
addEventListener("unhandledrejection", ({ reason }) => say(reason.message, { failed: true }));
addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
for (const [selector, action] of Object.entries({
  "#merge": merge,
  "#move": move,
  "#hide": () => apply({ action: "hide", items: selectedIds() }, `Hid ${selectionText()}.`),
  "#deselect": () => select([]),
  "#show-hidden": showHidden,
  "#undo": undo,
})) {
  $(selector).addEventListener("click", action);
}
shortcuts({ u: ({ repeat }) => repeat || undo(), Escape: () => select([]) });

if (sessionStorage.message) say(...JSON.parse(sessionStorage.message));
sessionStorage.removeItem("message");
