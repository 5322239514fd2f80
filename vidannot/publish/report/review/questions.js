// Questions that are answered with one key each: "Same person?", names and doubts.
"use strict";

/**
 * `next(skipped)` gives the next question, as a `key`, the `figures` to show, and for `yes` and
 * `no` an edit. With none left, the dialog says `nothing`.
 */
function interview(dialog, opener, nothing, next) {
  const [yes, no, skip, back] = $$(".answers button", dialog);
  const outcome = $(".outcome", dialog);
  let asked; // Unset while an answer is on its way, so that no key answers a question unseen.
  let skipped = [];
  let isSaving = false;
  const steps = []; // The answers given in this dialog, and not undone.
  let hasEdited = false;

  async function ask() {
    asked = await next(skipped);
    $(".pair", dialog).replaceChildren(...(asked?.figures ?? [empty(nothing)]));
    for (const button of [yes, no, skip]) button.hidden = !asked;
    back.disabled = !steps.length;
    if (!dialog.open) dialog.showModal();
    if (!asked) $("form button", dialog).focus();
  }

  async function answer(edit) {
    [asked, isSaving, hasEdited] = [null, true, true];
    try {
      const saved = await save(edit);
      if (edit.action === "undo") steps.pop();
      else if (saved.step) steps.push(saved.step.id);
      [outcome.textContent] = outcomeOf(edit, saved);
    } catch (error) {
      outcome.textContent = error.message;
    }
    isSaving = false;
    if (dialog.open) await ask();
  }

  yes.onclick = () => asked && answer(asked.yes);
  no.onclick = () => asked && answer(asked.no);
  back.onclick = () => steps.length && !isSaving && answer({ action: "undo", step: steps.at(-1) });
  skip.onclick = () => {
    if (!asked) return;
    skipped.push(asked.key);
    asked = null;
    ask();
  };
  const once = (button) => (event) => event.repeat || button.onclick();
  shortcuts({ y: once(yes), n: once(no), s: skip.onclick, u: once(back) }, dialog);
  opener?.addEventListener("click", () => {
    skipped = [];
    outcome.textContent = "";
    ask();
  });
  dialog.addEventListener("close", () => hasEdited && queue.then(() => reload()));
}

const figcaption = (title, ...more) =>
  element("figcaption", {}, element("b", {}, title), ...more.filter(Boolean).map((text) => element("small", {}, text)));

function likeness({ label, summary, thumbnail, faces }) {
  return element("figure", {}, picture(thumbnail), element("div", {}, ...faces.map(picture)), figcaption(label, summary));
}

interview($("#question"), $("#ask"), "No more close pairs to ask about.", async (skipped) => {
  const ids = (pair) => pair.map(({ id }) => id);
  const pairs = await request(`pairs/${skipped.length + 1}`);
  const pair = pairs.find((each) => !skipped.includes(ids(each).join()));
  if (!pair) return null;
  const people = ids(pair);
  return {
    key: people.join(),
    figures: pair.map(likeness),
    yes: { action: "merge", people },
    no: { action: "separate", people },
  };
});

interview($("#naming"), $("#show-names"), "No more suggested names.", async (skipped) => {
  const offered = (await request("suggestions")).find(({ person }) => !skipped.includes(person.id));
  if (!offered) return null;
  const { person, name, role, holder, evidence } = offered;
  const clues = evidence.flatMap((clue) => [picture(clue.picture), element("small", {}, clue.where)]);
  const taken = holder && "Someone has this name already. Yes makes them one person.";
  const people = [person.id];
  return {
    key: person.id,
    figures: [likeness(person), element("figure", { className: "evidence" }, ...clues, figcaption(`${name}?`, role, taken))],
    yes: holder ? { action: "merge", people: [holder, person.id] } : { action: "accept", people },
    no: { action: "reject", people },
  };
});

interview($("#doubt"), $("#show-doubts"), "Nothing more is in doubt.", async (skipped) => {
  const doubt = (await request(`doubts/${skipped.length + 1}`)).find(({ key }) => !skipped.includes(key));
  if (!doubt) return null;
  const { key, person, input, time, where } = doubt;
  $("#doubt h2").textContent = person ? `Is this ${person.label}?` : "Is this a change of shot?";
  if (person) {
    const figures = [element("figure", {}, picture(doubt.thumbnail), figcaption("This face", where)), likeness(person)];
    return { key, figures, yes: { action: "move", faces: [key], to: person.id }, no: { action: "move", faces: [key] } };
  }
  const side = (path, n) => element("figure", { className: "evidence side" }, picture(path), figcaption(n ? "After" : "Before", where));
  return { key, figures: doubt.pictures.map(side), yes: { action: "split", input, time }, no: { action: "join", input, time } };
});
