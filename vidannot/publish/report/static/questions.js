// "Same person?": the closest pairs of people, answered with one key each.
"use strict";

const question = $("#question");
let pair; // Unset while an answer is on its way, so that no key answers a pair unseen.
let skipped = [];
let answers = 0; // Given in this dialog, and not undone.

function likeness({ label, summary, thumbnail, faces }) {
  const caption = element("figcaption", {}, element("b", {}, label), element("small", {}, summary));
  return element("figure", {}, picture(thumbnail), element("div", {}, ...faces.map(picture)), caption);
}

async function ask() {
  const pairs = await request(`pairs/${skipped.length + 1}`);
  pair = pairs.find((people) => !skipped.includes(people.map(({ id }) => id).join()));
  const nothing = element("p", { className: "empty" }, "No more close pairs to ask about.");
  $(".pair").replaceChildren(...(pair ? pair.map(likeness) : [nothing]));
  for (const button of $$("#yes, #no, #skip")) button.hidden = !pair;
  $("#back").disabled = answers === 0;
  if (!question.open) question.showModal();
  if (!pair) $("form button", question).focus();
}

/** Save an answer, or with a `count` of -1 take one back. */
async function answer(edit, outcome, count = 1) {
  pair = null;
  answers += count;
  try {
    await request("edit", edit);
    $(".outcome").textContent = outcome;
  } catch (error) {
    answers -= count;
    $(".outcome").textContent = error.message;
  }
  if (question.open) await ask();
}

const ids = () => pair.map(({ id }) => id);
const labels = () => pair.map(({ label }) => label).join(" and ");
const replies = {
  yes: () => pair && answer({ action: "merge", people: ids() }, `Merged ${labels()}.`),
  no: () => pair && answer({ action: "separate", people: ids() }, `${labels()} stay apart.`),
  back: () => answers > 0 && answer({ action: "undo" }, "Undone.", -1),
  skip() {
    if (!pair) return;
    skipped.push(ids().join());
    pair = null;
    ask();
  },
};
for (const [id, reply] of Object.entries(replies)) $(`#${id}`).addEventListener("click", reply);
const once = (reply) => (event) => event.repeat || reply();
shortcuts(
  { y: once(replies.yes), n: once(replies.no), s: replies.skip, u: once(replies.back) },
  question,
);

$("#ask").addEventListener("click", () => {
  skipped = [];
  $(".outcome").textContent = "";
  ask();
});
question.addEventListener("close", () => answers > 0 && queue.then(() => reload()));
