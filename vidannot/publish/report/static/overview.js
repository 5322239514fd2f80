// The overview: searching, and unfolding the list of people.
"use strict";

for (const input of $$(":is(#people, #library) input[type=search]")) {
  const section = input.closest("section");
  const list = lists.find(({ node }) => section.contains(node));
  input.addEventListener("input", () => {
    const wanted = plain(input.value.trim());
    const names = (item) => plain(`${$("b", item).textContent} ${item.dataset.knownAs ?? ""}`);
    list.filter((item) => item.dataset.person === wanted || names(item).includes(wanted));
    section.classList.toggle("folded", !wanted && $(".unfold", section) !== null);
  });
}

const MOST_FOUND = 60;

function foundPicture({ id, title, at, picture, lines }, text) {
  const [place, where] = typeof at === "number" ? [{ t: at }, title] : [{ photo: at }, `${title} · ${at}`];
  return galleryItem("", id, { ...place, text }, picture, lines.join(" / "), where);
}

$("#text input")?.addEventListener("input", async ({ target }) => {
  await loadScript("report/text.js");
  const find = wordFinder(target.value);
  const found = screenText
    .flatMap(([id, title, own]) => own.map(([at, picture, lines]) => ({ id, title, at, picture, lines: find(lines) })))
    .filter(({ lines }) => lines.length);
  $("#text .gallery").replaceChildren(...found.slice(0, MOST_FOUND).map((each) => foundPicture(each, target.value)));
  const count = found.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${found.length}` : `${found.length} found`;
  $("#text output").textContent = !target.value.trim() ? "" : found.length ? count : "Nothing matches";
});

function unfold() {
  $("#people").classList.remove("folded");
  $(".unfold")?.remove();
}

$(".unfold")?.addEventListener("click", () => {
  const next = $$(".card").find((card) => !card.offsetParent);
  unfold();
  place.set("everyone", "yes");
  $("a", next).focus({ preventScroll: true });
});
if (place.get("everyone")) unfold();
