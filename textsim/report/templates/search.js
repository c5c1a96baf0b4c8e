// Filters the page. A row whose id is the query comes first, with its fate.
const entries = all(".pair, #empty li").map((element) => ({ element, home: document.createComment("") }));
const MOST_HIGHLIGHTED = 50;
const UNSPACED = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

// A number matches only a whole number. Korean is spaced in more than one way, so its spaces do not count.
function wordPattern(word) {
  const characters = [...word].map((character, at, every) => {
    const gap = at && UNSPACED.test(character + every[at - 1]) ? "\\s*" : "";
    return gap + character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  });
  return new RegExp(`${/^\d/.test(word) ? "(?<!\\d)" : ""}${characters.join("")}${/\d$/.test(word) ? "(?!\\d)" : ""}`, "giu");
}

function textNodes(part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.matches(".gap")) nodes.push(walker.currentNode);
  return nodes;
}

const joined = (nodes) => nodes.map((node) => node.data).join("");
const partsOf = (element) => all("bdi, .text", element).map(textNodes);

function setFold(button, isOpen) {
  button.setAttribute("aria-expanded", isOpen);
  button.nextElementSibling.hidden = !isOpen;
}

// The place of a character among some text nodes.
function place(nodes, offset) {
  for (const node of nodes) {
    if (offset < node.length || node === nodes.at(-1)) return [node, offset];
    offset -= node.length;
  }
}

// The first few places where a pattern stands in an entry. A fold that hides one is opened.
function* rangesOf(pattern, element) {
  for (const nodes of partsOf(element)) {
    for (const hit of [...joined(nodes).matchAll(pattern)].slice(0, MOST_HIGHLIGHTED)) {
      const range = new Range();
      range.setStart(...place(nodes, hit.index));
      range.setEnd(...place(nodes, hit.index + hit[0].length));
      const folded = range.startContainer.parentElement.closest(".folded");
      if (folded) setFold(folded.previousElementSibling, true);
      yield range;
    }
  }
}

function lookUp(query) {
  const left = query.trim() ? rowsNamed(ids, query) : [];
  const right = !RUN.otherIds ? left : query.trim() ? rowsNamed(otherIds, query) : [];
  byId("fates").replaceChildren(...left.flatMap(leftFates), ...(RUN.otherIds ? right.map(rightFate) : []));
  byId("lookup").hidden = !query.trim();
  return ({ dataset }) => [left.includes(Number(dataset.left)), right.includes(Number(dataset.right))];
}

function filter() {
  const query = byId("search").value;
  const patterns = fold(query).split(/\s+/).filter(Boolean).map(wordPattern);
  const required = [byId("doubts").checked && "doubted", byId("numbers").checked && "numbers"].filter(Boolean);
  const namedSides = lookUp(query), shown = [];
  for (const entry of entries) {
    const { element, home } = entry;
    if (home.parentNode) home.replaceWith(element);
    const named = namedSides(element), isNamed = named.includes(true);
    const has = (pattern) => (entry.text ??= fold(partsOf(element).map(joined).join("\0"))).search(pattern) >= 0;
    element.hidden = !(required.every((name) => element.classList.contains(name)) && (isNamed || patterns.every(has)));
    all("h3 bdi", element).forEach((id, side) => id.classList.toggle("hit", named[side]));
    if (element.hidden) continue;
    shown.push(element);
    if (!isNamed) continue;
    element.replaceWith(home);
    byId("hits").append(element);
  }
  for (const card of all("article")) card.hidden = !card.querySelector(".pair:not([hidden])");
  byId("found").value = patterns.length || required.length ? `${shown.length} of ${entries.length} on this page` : "";
  const ranges = patterns.flatMap((pattern) => shown.slice(0, MOST_HIGHLIGHTED).flatMap((each) => [...rangesOf(pattern, each)]));
  CSS.highlights?.set("found", new Highlight(...ranges));
  showAnswers();
}

function search() {
  filter();
  const isScrolledPast = byId("apply").getBoundingClientRect().bottom < 0;
  if (isScrolledPast) byId(byId("lookup").hidden ? "groups" : "lookup").scrollIntoView();
}

for (const id of ["search", "doubts", "numbers"]) byId(id).addEventListener("input", search);
addEventListener("pageshow", filter);
document.addEventListener("click", ({ target }) => {
  if (target.matches("button.gap")) setFold(target, target.nextElementSibling.hidden);
});

// The bar covers the top of the window, and its height depends on the window's width.
const bar = document.querySelector("nav");
const clearBar = () => (document.documentElement.style.scrollPaddingTop = `${bar.offsetHeight + 8}px`);
new ResizeObserver(clearBar).observe(bar);
clearBar();
