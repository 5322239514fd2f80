// Selecting people or faces, never both, and merging, moving or hiding them.
"use strict";

const PICKER_ROWS = 50;

let selected = [];
const kindOf = (tick) => (tick.parentNode.dataset.face ? "face" : "person");
const selectedIds = () => selected.map((tick) => tick.parentNode.dataset[kindOf(tick)]);
const selectedFaces = () => selected.length > 0 && kindOf(selected[0]) === "face";

function select(ticks) {
  for (const tick of selected) tick.checked = false;
  selected = [...new Set(ticks)];
  for (const tick of selected) tick.checked = true;
  const [one, many] = selectedFaces() ? ["face", "faces"] : ["person", "people"];
  $("#selection").hidden = selected.length === 0;
  $("#selection output").textContent = `${selected.length} ${selected.length === 1 ? one : many}`;
  $("#move").hidden = !selectedFaces();
  $("#merge").hidden = selectedFaces();
  $("#merge").textContent = selected.length > 1 ? "Merge" : "Merge with…";
}

/** Shift extends the selection from its latest item, over any that are not drawn yet too. */
function ticked({ target, shiftKey }) {
  const others = selected.filter((tick) => tick !== target && kindOf(tick) === kindOf(target));
  if (!target.checked) return select(others);
  if (!shiftKey || !others.length) return select([...others, target]);
  const items = lists.flatMap((list) => list.items.filter((item) => !item.hidden));
  items.forEach(makeEditable);
  const all = items.flatMap((item) => $$(".tick", item)).filter((tick) => kindOf(tick) === kindOf(target));
  const [from, to] = [others.at(-1), target].map((tick) => all.indexOf(tick)).sort((a, b) => a - b);
  select([...others, ...(from < 0 ? [target] : all.slice(from, to + 1))]);
}

function option({ thumbnail, label, note }, onclick, ...more) {
  const text = element("b", {}, label, ...(note ? [element("small", {}, note)] : []));
  return element("button", { onclick }, thumbnail ? picture(thumbnail) : element("i", {}, "+"), text, ...more);
}

/**
 * Let the user find a person. Enter takes the first row: an exact match, then one by the starts of
 * words, then a new person if `fresh` words that choice. It gives `{ id }`, or for a new one `{ name }`.
 */
async function pickPerson(fresh) {
  const picker = $("#picker");
  const search = $("input", picker);
  const people = (await request("people")).people.filter(({ id }) => !selectedIds().includes(id));
  return new Promise((chosen) => {
    search.value = "";
    search.oninput = () => {
      const [name, typed] = [search.value.trim(), plain(search.value.trim())];
      const rank = ({ id, label }) => {
        const own = plain(label);
        return [label === name, own === typed || id === typed, ` ${own}`.includes(` ${typed}`), false, own.includes(typed)].indexOf(true);
      };
      const rows = people.map((person) => [rank(person), person]).filter(([place]) => place >= 0);
      const label = fresh?.(name);
      if (label && !rows.some(([place]) => place < 2)) rows.push([name ? 3 : 0, { label, name }]);
      const shown = rows.sort(([a], [b]) => a - b).slice(0, PICKER_ROWS);
      const options = shown.map(([, person]) => option(person, () => (picker.close(), chosen(person))));
      $(".options", picker).replaceChildren(...(options.length ? options : [empty("Nobody matches.")]));
    };
    search.onkeydown = (event) => {
      if (event.key !== "Enter" || !search.value.trim() || event.isComposing) return;
      event.preventDefault();
      $(".options button", picker)?.click();
    };
    search.oninput();
    picker.showModal();
  });
}

const empty = (text) => element("p", { className: "empty" }, text);
const newPerson = (name) => (name ? `A new person: ${name}` : "A new person");

/** Ask first where the user may not mean it: several have names, or they are seen together. */
async function merge(ids) {
  const people = (await request("people")).people.filter(({ id }) => ids.includes(id));
  const named = people.filter(({ id }) => shownNames[id]);
  const areTogether = people.some(({ company }) => company.some((id) => ids.includes(id)));
  const go = (name) => apply({ action: "merge", people: ids, name }, ids[0]);
  if (named.length < 2 && !areTogether) return go();
  const dialog = $("#confirm");
  const reasons = [areTogether && "They are seen together, so they may be different people.", named[1] && "Which name stays?"];
  $("p", dialog).textContent = reasons.filter(Boolean).join(" ");
  const choices = named[1] ? named : [{ ...(named[0] ?? people[0]), label: "Merge them anyway" }];
  const rows = choices.map((each) => option(each, () => (dialog.close(), go(shownNames[each.id]))));
  $(".options", dialog).replaceChildren(...rows);
  dialog.showModal();
}

async function mergeSelected() {
  const ids = selectedIds();
  if (ids.length > 1) return merge(ids);
  const { id, name } = await pickPerson((typed) => typed && `Name them ${typed}`);
  return id ? merge([id, ...ids]) : apply({ action: "rename", person: ids[0], name });
}

async function move() {
  const { id, name } = await pickPerson(newPerson);
  return apply({ action: "move", faces: selectedIds(), to: id, name }, id);
}

/** It stays open, so that several can be restored. */
async function showHidden() {
  const dialog = $("#hidden-items");
  const search = $("input", dialog);
  let { hidden } = await request("people");

  async function restore(item) {
    const edit = { action: "hide", items: [item.id], hidden: false };
    const message = outcomeOf(edit, await save(edit));
    dialog.onclose = () => reload(message);
    hidden = hidden.filter((other) => other !== item);
    search.oninput();
    search.focus();
  }

  search.value = "";
  search.oninput = () => {
    const found = hidden.filter(({ id, label, note }) => plain(`${id} ${label} ${note}`).includes(plain(search.value.trim())));
    const rows = found.map((item) => option(item, () => restore(item), element("small", {}, "Restore")));
    $(".options", dialog).replaceChildren(...(rows.length ? rows : [empty(hidden.length ? "Nothing matches." : "Nothing is hidden.")]));
  };
  search.oninput();
  dialog.showModal();
}

function makeEditable(part) {
  const editable = ":is([data-person], [data-face]):not(:has(> .tick))";
  for (const item of [part, ...$$(editable, part)].filter((each) => each.matches(editable))) {
    const tick = element("input", { type: "checkbox", className: "tick", autocomplete: "off" });
    const caption = $("[data-name], small, a > span", item.closest("li, header"));
    tick.setAttribute("aria-label", `Select ${caption.textContent}`);
    if (item.dataset.person) addNameField(item);
    item.append(tick);
  }
}

$("#people .quiet")?.append(". Type to name, and tick to merge or hide.");
$(".filter")?.before(element("small", { className: "hint" }, "Click a face to move or hide it"));
makeEditable(document.body);
document.addEventListener("filled", ({ target }) => makeEditable(target));
document.addEventListener("click", (event) => event.target.matches(".tick") && ticked(event));
for (const [selector, action] of Object.entries({
  "#merge": mergeSelected,
  "#move": move,
  "#hide": () => apply({ action: "hide", items: selectedIds() }),
  "#deselect": () => select([]),
  "#show-hidden": showHidden,
})) {
  $(selector).addEventListener("click", action);
}
shortcuts({ Escape: () => select([]) });
