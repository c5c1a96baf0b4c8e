// Every row's id and fate. Text from documents reaches the page only as text nodes.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase().trim();

const spread = ({ first, later }) => Object.assign(first, later);
const ids = spread(RUN.ids);
const otherIds = RUN.otherIds ? spread(RUN.otherIds) : ids;
const scores = RUN.scores.split(" ");
const PARTNERS_NAMED = 10;
const WORDS = {
  dedup: { paired: "removed in favour of", alone: "kept", chosen: RUN.otherIds ? "the source of" : "kept in place of" },
  match: { paired: "matched with", alone: "unmatched", chosen: "the partner of" },
}[RUN.job];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The rows with an id: as it was typed or, failing that, in any letter case.
function rowsNamed(list, query) {
  const wanted = fold(query), exact = [], alike = [];
  list.forEach((id, row) => (id === query.trim() ? exact.push(row) : fold(id) === wanted && alike.push(row)));
  return (exact.length ? exact : alike).slice(0, PARTNERS_NAMED);
}

const placesOf = (rows, row) => rows.flatMap((each, at) => (each === row ? [at] : []));
const fateLine = (id, ...words) => element("p", "card fate-line", element("mark", "", element("bdi", "", id)), " ", ...words);

function pairedLine(at) {
  const [left, right] = [RUN.left[at], RUN.right[at]];
  const line = fateLine(ids[left], `${WORDS.paired} `, element("bdi", "", otherIds[right]), `, at ${scores[at]}`);
  line.append(byId("buttons").content.cloneNode(true));
  Object.assign(line.dataset, { left, right });
  return line;
}

function chosenLine(row) {
  const places = placesOf(RUN.right, row);
  if (!places.length) return null;
  const names = places.slice(0, PARTNERS_NAMED).flatMap((at) => [", ", element("bdi", "", ids[RUN.left[at]])]);
  const more = places.length > PARTNERS_NAMED ? ` and ${(places.length - PARTNERS_NAMED).toLocaleString("en")} more` : "";
  return fateLine(otherIds[row], `${WORDS.chosen} `, ...names.slice(1), more);
}

function leftFates(row) {
  const places = placesOf(RUN.left, row);
  if (places.length) return places.map(pairedLine);
  const alone = fateLine(ids[row], WORDS.alone, RUN.empty.includes(row) ? ": it is empty" : "");
  return [(!RUN.otherIds && chosenLine(row)) || alone];
}

function rightFate(row) {
  const line = chosenLine(row) || fateLine(otherIds[row], RUN.complete ? `${WORDS.chosen} no row` : "");
  line.append(element("span", "note", " (second input)"));
  return line;
}
