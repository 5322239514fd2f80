// An album: filtering its photos, and viewing one at a time.
"use strict";

const gallery = listOf(".photos");
const photos = gallery.items;
const viewer = $(".viewer");
let viewed;

function view(photo) {
  if (!photo) return;
  viewed = photo;
  const picture = element("div", { className: "picture" });
  picture.append(...$(".picture", photo).cloneNode(true).children);
  picture.style.cssText = photo.style.cssText;
  $(".stage", viewer).replaceChildren(picture);
  $("footer", viewer).replaceChildren(...$$(".faces, .lines", photo).map((list) => list.cloneNode(true)));
  $("h2", viewer).textContent = photo.dataset.path;
  if (place.get("photo") !== photo.dataset.path) place.set("photo", photo.dataset.path, !viewer.open);
  viewer.dispatchEvent(new Event("filled", { bubbles: true }));
  if (!viewer.open) viewer.showModal();
}

function viewNeighbour(step) {
  const shown = photos.filter((photo) => !photo.hidden || photo === viewed);
  view(shown[shown.indexOf(viewed) + step]);
}

$(".photos").addEventListener("click", (event) => {
  if (!event.target.closest(".picture")) return;
  event.preventDefault();
  view(event.target.closest(".photo"));
});
viewer.addEventListener("close", () => {
  if (history.state?.key === "photo") history.back();
  else place.set("photo", null);
  gallery.bringIn(viewed);
  $(".picture", viewed).focus();
});
$("#show-boxes").addEventListener("click", toggleBoxes);
$("#previous").addEventListener("click", () => viewNeighbour(-1));
$("#next").addEventListener("click", () => viewNeighbour(1));
$("#close").addEventListener("click", () => viewer.close());
shortcuts({ b: toggleBoxes });
shortcuts(
  { b: toggleBoxes, ArrowLeft: () => viewNeighbour(-1), ArrowRight: () => viewNeighbour(1) },
  viewer,
);

const casts = photos.map((photo) => $$(".faces [data-name]", photo).map((n) => n.dataset.name));
addFilters(gallery, casts, "photos");

function viewPlace() {
  const photo = photos.find(({ dataset }) => dataset.path === place.get("photo"));
  if (photo) view(photo);
  else viewer.close();
}

addEventListener("popstate", viewPlace);
viewPlace();
