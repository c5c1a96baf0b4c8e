// Two lists: the passages by the number of documents that hold them, and an index of the documents.
const documents = new Map(DATA.documents.map((each) => [each.doc, each]));
const searchable = [];
const foldedText = (at) => (searchable[at] ??= fold(plain(DATA.texts[at])));
const text = (at, selector) => stretch(DATA.texts[at], selector);

function holderLink(doc) {
  const name = rowName(DATA.names[doc]);
  if (!documents.has(doc)) return element("span.chip", name);
  return Object.assign(element("a.chip", name), { href: `#documents/${doc}` });
}

function commonCard(passage) {
  const holders = element("p.holders");
  showInSteps(holders, passage.docs, holderLink, { step: 8, later: 200 });
  const heading = element("h2", `In ${count(passage.docs.length, "document")}`);
  return element("article.card.padded.common", heading, paragraph(text(passage.text)), holders);
}

function passageRow(passage, rest) {
  const [start, end, , sourceStart, sourceEnd] = passage.at;
  const [lead, copied] = passage.texts, [name, before, original, after] = passage.source;
  const span = (from, to) => `characters ${number(from)} to ${number(to)}`;
  const source = [element("span.fate.good", "source"), rowName(plain(DATA.texts[name])), ` · ${span(sourceStart, sourceEnd)}`];
  return element(
    "div.passage",
    element("div", element("h3", span(start, end)), paragraph(text(lead), text(copied, "mark"), rest)),
    element("div.origin", element("h3", source), paragraph(text(before), text(original, "mark"), text(after))),
  );
}

// Where the passages lie in a document.
function map({ passages, length }) {
  const marks = passages.slice(0, 300).map(({ at: [start, end] }) => {
    const mark = element("span");
    Object.assign(mark.style, { left: `${(100 * start) / length}%`, width: `${(100 * (end - start)) / length}%` });
    return mark;
  });
  return element("span.map", marks);
}

function documentEntry(each, isOpen) {
  const share = element("span.share", element("b", `${(Math.floor(1000 * each.coverage) / 10).toFixed(1)}%`), " copied");
  const heading = element("summary", rowName(DATA.names[each.doc]), element("span.note", count(each.passages.length, "passage")), map(each), share);
  const body = element("div"), entry = element("details.card", heading, body);
  const row = (passage) => passageRow(passage, passage === each.passages.at(-1) && text(each.rest));
  entry.ontoggle = () => body.firstChild || showInSteps(body, each.passages, row);
  entry.open = isOpen;
  return entry;
}

function documentMatches(each) {
  const texts = [each.rest, ...each.passages.flatMap((passage) => [...passage.texts, passage.source[0]])];
  return matches((each.text ??= [fold(DATA.names[each.doc]), ...texts.map(foldedText)].join("\n")));
}

function render() {
  const isSearch = readQuery(), tab = currentTab();
  const isNamed = (doc) => isSearch && DATA.names[doc] === byId("search").value.trim();
  const common = DATA.common.filter((each) => !isSearch || matches(foldedText(each.text)) || each.docs.some(isNamed));
  const found = DATA.documents.filter((each) => !isSearch || documentMatches(each));
  found.sort((one, other) => isNamed(other.doc) - isNamed(one.doc));
  all("#tabs b").forEach((size, at) => (size.textContent = number([common, found][at].length)));

  const linked = documents.get(Number(location.hash.split("/")[1]));
  const listed = tab === "passages" ? common : linked ? [linked] : found;
  const lead = tab === "passages" ? "The passages that most documents hold come first." : "The most covered documents come first.";
  byId("lead").textContent = linked ? "" : listed.length ? lead : `None of the ${tab} holds that.`;
  const show = tab === "passages" ? commonCard : (each) => documentEntry(each, listed.length === 1);
  showInSteps(byId("list"), listed, show, { step: tab === "passages" ? 20 : 50 });
}

byId("search").addEventListener("input", () => (location.hash.includes("/") ? (location.hash = "documents") : render()));
addEventListener("hashchange", render);
bindKeys({ o: () => toggleFolds(byId("list")) });
render();
