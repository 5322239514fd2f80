// Long lists. Thousands of pictures in a page slow every frame, even when they are out of sight,
// so items are dealt into batches, and a batch stays an empty space until it comes near.
"use strict";

class List {
  #waiting = new Map(); // The items of each batch that is still empty.
  #observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(entry.target)),
    { rootMargin: "800px", scrollMargin: "400px" },
  );

  constructor(node) {
    this.node = node;
    const [first, template] = node.children;
    const rest = [...(template?.content.children ?? [])];
    this.items = [...first.children, ...rest];
    if (!first.children.length) first.remove();
    template?.remove();
    this.#append(rest);
  }

  /** Show only the items that `wanted` accepts. The others are `hidden`. Returns how many show. */
  filter(wanted) {
    this.items.forEach((item, index) => (item.hidden = !wanted(item, index)));
    const shown = this.items.filter((item) => !item.hidden);
    this.#observer.disconnect();
    this.#waiting.clear();
    this.node.replaceChildren();
    this.#append(shown);
    this.bringIn(shown[0]);
    return shown.length;
  }

  /** Put `item` in the page now, so that it can be scrolled to or focused. */
  bringIn(item) {
    for (const [batch, items] of this.#waiting) if (items.includes(item)) this.#fill(batch);
  }

  #append(items) {
    const size = Number(this.node.dataset.batch);
    for (let start = 0; start < items.length; start += size) {
      const batch = this.node.appendChild(element("ol"));
      this.#waiting.set(batch, items.slice(start, start + size));
      batch.style.setProperty("--count", this.#waiting.get(batch).length);
      this.#observer.observe(batch);
    }
  }

  #fill(batch) {
    if (!this.#waiting.has(batch)) return;
    batch.append(...this.#waiting.get(batch));
    this.#waiting.delete(batch);
    this.#observer.unobserve(batch);
    batch.dispatchEvent(new Event("filled", { bubbles: true }));
  }
}

const lists = $$(".list").map((node) => new List(node));
const listOf = (selector) => lists.find(({ node }) => node.matches(selector));

/** Like `$$`, but also in the items that are not in the page yet. */
function everywhere(selector) {
  const waiting = lists.flatMap(({ items }) => items.filter((item) => !item.isConnected));
  return [document, ...waiting].flatMap((part) => $$(selector, part));
}

/**
 * Let the user narrow `list` to the items that hold the ticked people, the typed words and the chosen fields.
 * `casts` has the ids in each item. `changed` is called after every change.
 */
function addFilters(list, casts, noun, changed = () => {}) {
  const boxes = everywhere("input[name=person]");
  const status = $(".filter");
  const mode = $("select", status);
  const fields = $$("select[data-field]");
  const fits = (item) => fields.every(({ value, dataset }) => !value || item.dataset[dataset.field] === value);
  const words = $("input[name=text]") ?? element("input");

  /** Mark the lines that hold the words. Says whether they or the names in an item do. */
  function says(item, find) {
    const lines = $$(".lines li", item);
    const found = find(lines.map((line) => line.textContent));
    for (const line of lines) line.classList.toggle("found", found.includes(line.textContent));
    const names = plain([item.dataset.path, ...$$("[data-name]", item).map((name) => name.textContent)].join(" "));
    return found.length > 0 || names.includes(plain(words.value.trim()));
  }

  function apply() {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    const quantifier = mode.value === "all" ? "every" : "some";
    const holds = (cast) => !chosen.length || chosen[quantifier]((id) => cast.includes(id));
    const find = wordFinder(words.value);
    const shown = list.filter((item, index) => says(item, find) && fits(item) && holds(casts[index]));
    $("output", status).textContent = `${shown} of ${list.items.length} ${noun}`;
    status.hidden = !document.body.classList.toggle("filtered", chosen.length > 0) && [words, ...fields].every(({ value }) => !value);
    mode.hidden = chosen.length < 2;
    changed();
    return chosen;
  }

  function choose() {
    place.set("people", apply().join(" "));
    place.set("match", mode.value === "all" && "all");
    place.set("text", words.value);
    for (const { value, dataset } of fields) place.set(dataset.field, value);
  }

  for (const control of [...boxes, ...fields, mode]) control.addEventListener("change", choose);
  words.addEventListener("input", choose);
  $("button", status).addEventListener("click", () => {
    for (const box of boxes) box.checked = false;
    for (const control of [words, ...fields]) control.value = "";
    choose();
  });

  function restore() {
    const wanted = place.get("people")?.split(" ") ?? [];
    for (const box of boxes) box.checked = wanted.includes(box.value);
    mode.value = place.get("match") === "all" ? "all" : "any";
    words.value = place.get("text") ?? "";
    for (const select of fields) select.value = place.get(select.dataset.field) ?? "";
    if (!status.hidden || wanted.length || [words, ...fields].some(({ value }) => value)) apply();
  }

  addEventListener("hashchange", restore);
  restore();
}
