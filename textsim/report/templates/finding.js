// The search box: what a query matches, and where that is marked.
const UNSPACED = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const MOST_HIGHLIGHTED = 50;
const fold = (text) => text.normalize("NFKC").toLowerCase().trim();
let patterns = [];

// A number matches only a whole number. Korean is spaced in more than one way, so its spaces do not count.
function phrasePattern(phrase) {
  const words = phrase.split(/\s+/).map((word) => [...word]);
  const spelled = words.map((word) =>
    word.map((character, at) => {
      const gap = at && UNSPACED.test(character + word[at - 1]) ? "\\s*" : "";
      return gap + character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    }),
  );
  const body = spelled.map((word) => word.join("")).join(UNSPACED.test(phrase) ? "\\s*" : "\\s+");
  return new RegExp(`${/^\d/.test(phrase) ? "(?<!\\d)" : ""}${body}${/\d$/.test(phrase) ? "(?!\\d)" : ""}`, "giu");
}

// One pattern for each word, and one for each phrase in quotation marks.
function patternsOf(query) {
  const phrases = [...fold(query).matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)].map(([word, quoted]) => (quoted ?? word).trim());
  return phrases.filter(Boolean).map(phrasePattern);
}

// Reads the search box, and says whether it holds a query.
function readQuery() {
  patterns = patternsOf(byId("search").value);
  CSS.highlights?.set("found", new Highlight());
  return patterns.length > 0;
}

const matches = (foldedText, wanted = patterns) => wanted.every((pattern) => foldedText.search(pattern) >= 0);

function textNodes(part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.matches(".gap")) nodes.push(walker.currentNode);
  return nodes;
}

// The place of a character among some text nodes.
function place(nodes, offset) {
  for (const node of nodes) {
    if (offset < node.length || node === nodes.at(-1)) return [node, offset];
    offset -= node.length;
  }
}

// Marks the first places where the query stands in an element. A fold that hides one is opened.
function highlight(root) {
  for (const nodes of patterns.length ? all(".text", root).map(textNodes) : []) {
    const text = nodes.map((node) => node.data).join("");
    for (const hit of patterns.flatMap((pattern) => [...text.matchAll(pattern)].slice(0, MOST_HIGHLIGHTED))) {
      const range = new Range();
      range.setStart(...place(nodes, hit.index));
      range.setEnd(...place(nodes, hit.index + hit[0].length));
      const hidden = range.startContainer.parentElement.closest(".folded");
      if (hidden) setFold(hidden.previousElementSibling, true);
      CSS.highlights?.get("found").add(range);
    }
  }
}
