// Questions that are answered with one key each: "Same person?" and "Is this their name?".
"use strict";

/**
 * `next(skipped)` gives the next question, as a `key`, the `figures` to show, and for `yes` and
 * `no` an edit and its outcome. With none left, the dialog says `nothing`.
 */
function interview(dialog, opener, nothing, next) {
  const [yes, no, skip, back] = $$(".answers button", dialog);
  const outcome = $(".outcome", dialog);
  let asked; // Unset while an answer is on its way, so that no key answers a question unseen.
  let skipped = [];
  let answers = 0; // Given in this dialog, and not undone.

  async function ask() {
    asked = await next(skipped);
    $(".pair", dialog).replaceChildren(...(asked?.figures ?? [element("p", { className: "empty" }, nothing)]));
    for (const button of [yes, no, skip]) button.hidden = !asked;
    back.disabled = answers === 0;
    if (!dialog.open) dialog.showModal();
    if (!asked) $("form button", dialog).focus();
  }

  /** Save an answer, or with a `count` of -1 take one back. */
  async function answer(edit, done, count = 1) {
    asked = null;
    answers += count;
    try {
      await request("edit", edit);
      outcome.textContent = done;
    } catch (error) {
      answers -= count;
      outcome.textContent = error.message;
    }
    if (dialog.open) await ask();
  }

  yes.onclick = () => asked && answer(...asked.yes);
  no.onclick = () => asked && answer(...asked.no);
  back.onclick = () => answers > 0 && answer({ action: "undo" }, "Undone.", -1);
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
  dialog.addEventListener("close", () => answers > 0 && queue.then(() => reload()));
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
  const [people, labels] = [ids(pair), pair.map(({ label }) => label).join(" and ")];
  return {
    key: people.join(),
    figures: pair.map(likeness),
    yes: [{ action: "merge", people }, `Merged ${labels}.`],
    no: [{ action: "separate", people }, `${labels} stay apart.`],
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
    yes: [holder ? { action: "merge", people: [holder, person.id] } : { action: "accept", people }, `${person.label} is ${name}.`],
    no: [{ action: "reject", people }, `${person.label} is not ${name}.`],
  };
});
