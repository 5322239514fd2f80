// "Similar shots": those of the whole collection whose light and colours lie most alike.
"use strict";

const MOST_SIMILAR = 24;
const LEAST_SIMILAR = 0.5;
const vectors = new Map();

/** A signature is a vector of length 255, in signed bytes. */
function vectorOf(signature) {
  if (!vectors.has(signature)) vectors.set(signature, Int8Array.from(signature.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
  return vectors.get(signature);
}

async function showSimilar(number) {
  const dialog = $("#similar");
  await loadScript("../shots.js");
  const own = everyShot.find(([id]) => id === $("[data-input]").dataset.input)[2][number];
  const wanted = vectorOf(own[2]);
  const likeness = (shot) => vectorOf(shot[2]).reduce((sum, value, n) => sum + value * wanted[n], 0) / 255 ** 2;
  const found = everyShot
    .flatMap(([id, title, shots]) => shots.map((shot, n) => ({ id, title, shot, n, likeness: likeness(shot) })))
    .filter(({ shot, likeness }) => shot !== own && likeness > LEAST_SIMILAR)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_SIMILAR)
    .map(({ id, title, shot: [t, picture], n }) => galleryItem("../../", id, { t }, picture, `Shot ${n + 1}`, title));
  $("h2", dialog).textContent = `Similar to shot ${number + 1}`;
  $(".gallery", dialog).replaceChildren(...(found.length ? found : [element("li", { className: "empty" }, "No shot looks like it.")]));
  dialog.showModal();
}

$(".rows").addEventListener("click", ({ target }) => {
  if (target.matches(".similar")) showSimilar(rows.indexOf(target.closest(".shot")));
});
$("#similar").addEventListener("click", ({ target }) => target.closest("a") && $("#similar").close());
