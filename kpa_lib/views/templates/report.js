"use strict";
const form = document.querySelector("form");
const opener = form.querySelector("button");
const selects = [...form.querySelectorAll("select")];
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();
const number = (value) => value.toLocaleString("en");
const FEW = 50; // A search with at most this many premises opens them.
let points; // Read from the page at the first search, so that opening it costs nothing.

function index() {
  let heading;
  return all("details").map((node) => {
    const previous = node.previousElementSibling;
    if (previous && !previous.classList.contains("kpa-child")) heading = previous;
    const parent = node.classList.contains("kpa-child") ? heading : null;
    const title = parent?.querySelector(".kpa-text") ?? parent;
    const byCase = node.classList.contains("kpa-cases");
    return {
      node,
      parent,
      text: fold([title, node.querySelector(".kpa-text")].map((part) => part?.textContent ?? "").join(" ")),
      count: node.querySelector("b"),
      bands: all(".kpa-bar i", node),
      premises: all("li", node).map((item) => ({
        item,
        text: fold(item.firstChild.textContent),
        unit: byCase ? item.dataset.document : item,
      })),
    };
  });
}

function filter() {
  points ??= index();
  const query = form.elements.query.value.trim();
  const words = fold(query).split(/\s+/).filter(Boolean);
  const chosen = selects.filter((select) => select.value);
  const active = words.length + chosen.length > 0;
  const found = (text) => words.every((word) => text.includes(word));
  const listed = new Set();
  const units = (premises) => new Set(premises.map(({ unit }) => unit)).size;
  for (const point of points) {
    const named = found(point.text);
    const kept = point.premises.filter(({ item, text }) => {
      const keep = (named || found(text)) && chosen.every(({ name, value }) => item.dataset[name] === value);
      if (item.hidden === keep) item.hidden = !keep;
      if (keep) listed.add(item.dataset.row);
      return keep;
    });
    const bands = Object.groupBy(kept, ({ item }) => item.dataset.band);
    for (const band of point.bands) band.style.setProperty("--kpa-count", units(bands[band.dataset.band] ?? []));
    const [shown, size] = [units(kept), units(point.premises)];
    point.count.textContent = shown < size ? `${number(shown)} of ${number(size)}` : number(size);
    point.node.hidden = !shown && !(named && !chosen.length);
  }
  const total = listed.size;
  const visible = points.filter((point) => !point.node.hidden);
  const holders = new Set(visible.flatMap((point) => [point.parent, point.node.parentNode]));
  for (const holder of all("section, h3")) holder.hidden = active && !holders.has(holder);
  openAll(words.length > 0 && total <= FEW);
  const terms = [...(query ? [`“${query}”`] : []), ...chosen.map((select) => select.selectedOptions[0].text)];
  document.getElementById("status").textContent = active
    ? `${number(total)} premise${total === 1 ? "" : "s"} for ${terms.join(", ")}. Percentages are before filtering.`
    : "";
}

function openAll(open) {
  for (const node of all("details")) node.open = open;
  opener.textContent = open ? "Close all" : "Open all";
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
opener.addEventListener("click", () => openAll(opener.textContent === "Open all"));
form.hidden = false;
