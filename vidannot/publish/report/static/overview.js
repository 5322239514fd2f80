// The overview: searching, and unfolding the list of people.
"use strict";

for (const input of $$("input[type=search]", $("main"))) {
  const section = input.closest("section");
  const list = lists.find(({ node }) => section.contains(node));
  input.addEventListener("input", () => {
    const wanted = plain(input.value.trim());
    list.filter((item) => plain($("b", item).textContent).includes(wanted));
    section.classList.toggle("folded", !wanted && $(".unfold", section) !== null);
  });
}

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
