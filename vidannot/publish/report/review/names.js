// Names. They are saved without a reload, so that the user can tab on and keep typing.
"use strict";

const unnamed = (id) => `Person ${id.replace(/^p/, "")}`;
const personOf = (field) => field.closest("[data-person]").dataset.person;
const drafts = JSON.parse(sessionStorage.drafts ?? "{}"); // By id: what was refused, and why.

function addNameField(holder) {
  const id = holder.dataset.person;
  const shown = $("[data-name]", holder);
  const placeholder = "suggested" in shown.dataset ? shown.textContent : unnamed(id);
  const properties = { className: "rename", rows: 1, autocomplete: "off", spellcheck: false };
  const field = element("textarea", { ...properties, placeholder, defaultValue: shownNames[id] ?? "" });
  field.setAttribute("aria-label", `Name of ${unnamed(id)}`);
  (shown.closest("a") ?? shown).after(field);
  if (drafts[id] && drafts[id].name !== field.defaultValue) {
    field.value = drafts[id].name;
    mark(field, drafts[id].cause);
  }
}

/** Keep a refusal beside its text, through reloads too, until the text is saved or dropped. */
function mark(field, cause) {
  const [id, name] = [personOf(field), field.value.trim()];
  drafts[id] = cause && { name, cause };
  sessionStorage.drafts = JSON.stringify(drafts);
  field.setAttribute("aria-invalid", Boolean(cause));
  $(".refusal", field.parentNode)?.remove();
  if (!cause) return;
  const owner = Object.keys(shownNames).find((other) => other !== id && shownNames[other] && plain(shownNames[other]) === plain(name));
  // Typing a name that is taken usually means that this is the same person.
  const offer = owner ? [element("button", { onclick: () => merge([owner, id]) }, "Merge them")] : [];
  const text = owner ? `Not saved: someone else is called ${shownNames[owner]}.` : cause;
  field.after(element("p", { className: "refusal", role: "alert" }, text, ...offer));
}

async function rename(field) {
  const edit = { action: "rename", person: personOf(field), name: field.value.trim() };
  if (field.saving === edit.name) return;
  field.saving = edit.name;
  try {
    say(...outcomeOf(edit, await save(edit)));
    if (field.value.trim() === edit.name) field.value = field.defaultValue;
    mark(field);
  } catch (error) {
    mark(field, error.message);
    say(error.message, { failed: true });
  }
  field.saving = undefined;
}

function showName({ detail: { id, name } }) {
  for (const field of everywhere(`[data-person="${id}"] .rename`)) {
    const isTyped = isUnsaved(field);
    field.defaultValue = name;
    if (!isTyped) field.value = name;
  }
  for (const shown of everywhere(`[data-name="${id}"]`)) {
    shown.textContent = name || unnamed(id);
    delete shown.dataset.suggested;
    if (shown.parentNode.title) shown.parentNode.title = shown.textContent;
  }
}

/** Enter and Tab save and go to the next name. Escape drops the text. The keys stay in a field. */
function keyInNameField(event) {
  const { target, key, shiftKey, isComposing } = event;
  if (!target.matches(".rename") || isComposing || event.keyCode === 229) return;
  if (key === "Escape") {
    target.value = target.defaultValue;
    mark(target);
    target.select();
  }
  if (key !== "Enter" && key !== "Tab") return;
  if (key === "Enter") event.preventDefault(); // It is a text area only so that a long name wraps.
  if (isUnsaved(target)) rename(target);
  const cards = listOf(".cards");
  const shown = cards?.items.filter((card) => !card.hidden) ?? [];
  const next = shown[shown.indexOf(target.closest(".card")) + (shiftKey ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  cards.bringIn(next);
  if (!next.offsetParent) $(".unfold").click();
  $(".rename", next).focus();
  $(".rename", next).select();
}

document.addEventListener("named", showName);
document.addEventListener("change", ({ target }) => target.matches(".rename") && isUnsaved(target) && rename(target));
document.addEventListener("keydown", keyInNameField);
