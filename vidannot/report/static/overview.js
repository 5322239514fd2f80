// The overview: searching, and unfolding the list of people.
"use strict";

for (const input of $$("[data-search]")) {
  const items = $$(input.dataset.search);
  const list = items[0].parentNode;
  const nothing = element("p", { className: "empty", hidden: true }, "Nothing matches.");
  input.closest("section").append(nothing);
  input.addEventListener("input", () => {
    const wanted = plain(input.value.trim());
    for (const item of items) item.hidden = !plain($("b", item).textContent).includes(wanted);
    list.classList.toggle("searched", wanted !== "");
    nothing.hidden = items.some((item) => !item.hidden);
  });
}

function unfold() {
  $(".cards").classList.remove("folded");
  $(".unfold")?.remove();
}

$(".unfold")?.addEventListener("click", () => {
  const next = $$(".card").find((card) => !card.offsetParent);
  unfold();
  place.set("everyone", "yes");
  next?.querySelector("a, input").focus({ preventScroll: true });
});
if (place.get("everyone")) unfold();
