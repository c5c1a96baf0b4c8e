const [search, numbers, found] = ["search", "numbers", "found"].map((id) => document.getElementById(id));
// Spaces are dropped because Korean is spaced in more than one way.
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
const entries = [...document.querySelectorAll(".pair, #empty li")].map((element) => ({
  element,
  text: [...element.querySelectorAll("bdi, .text")]
    .map((part) => fold([...part.childNodes].map((node) => (node.className === "gap" ? "\0" : node.textContent)).join("")))
    .join("\0"),
}));

function filter() {
  const words = search.value.split(/\s+/).map(fold).filter(Boolean);
  let shown = 0;
  for (const { element, text } of entries) {
    const wanted = !numbers.checked || element.classList.contains("numbers");
    element.hidden = !(wanted && words.every((word) => text.includes(word)));
    shown += !element.hidden;
  }
  for (const card of document.querySelectorAll("article")) card.hidden = !card.querySelector(".pair:not([hidden])");
  found.value = words.length || numbers.checked ? `${shown} of ${entries.length} on this page` : "";
}

search.addEventListener("input", filter);
numbers.addEventListener("input", filter);
addEventListener("pageshow", filter);
