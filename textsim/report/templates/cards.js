// Pairs, rows and groups as the page shows them. Whatever an answer or a new result can change has an `update`.
const KEEP_LABEL = isMatch ? "No partner" : "Keep this row";
const views = new Map(Object.entries(DATA.views));
const awaitingViews = [];

function updating(made, update) {
  made.classList.add("updating");
  (made.update = () => update(made))();
  return made;
}

const setWord = (made, [word, tone], base) => Object.assign(made, { textContent: word, className: `updating ${base} ${tone}` });
const fateLabel = (side, row) => updating(element("span"), (made) => setWord(made, fateOf(side, row), "fate"));
const standingLabel = (left, right) => updating(element("span"), (made) => setWord(made, standing(left, right), "standing"));
const link = (label, hash) => Object.assign(element("a", label), { href: `#${hash}` });

// Pressed again, it takes its answer back.
function answerButton(label, [left, right, same]) {
  const made = button(label, () => answer([[left, right, answerOn(left, right) === same ? null : same]], made.closest(".stop")));
  made.value = { true: "same", false: "different", keep: "keep" }[same];
  return updating(made, () => made.setAttribute("aria-pressed", answerOn(left, right) === same));
}

function keepButton(row, label = KEEP_LABEL) {
  const both = element("span.answer", standingLabel(row, null), answerButton(label, [row, null, "keep"]));
  return updating(both, () => (both.hidden = !(isMatch || pairsOfLeft.has(row) || standing(row, null)[0])));
}

function rowHeading(side, row) {
  const keeper = isCrossed ? (side === RIGHT ? row : null) : keeperOf(row), size = keeper === null ? 1 : groupSize(keeper);
  const group = size > 1 + isCrossed && link(isCrossed ? count(size - 1, "row") : `group of ${number(size)}`, `group/${keeper}`);
  const pick = side === LEFT && link(isCrossed ? "candidates" : "join…", `pick/${row}`);
  return element("h3", fateLabel(side, row), rowName(idOf(side, row)), group, pick);
}

// A part is [kind, text], or a fold: [label, parts].
function marked(parts, tag, isListed) {
  const selectors = { same: "span.piece", context: "span.piece.context", changed: `${tag}.piece`, number: `${tag}.piece.number`, gap: "i.gap" };
  return parts.flatMap(([kind, text]) => [
    Array.isArray(text) ? folded(kind, marked(text, tag, isListed)) : element(selectors[kind], shown(text)),
    isListed && " ",
  ]);
}

const cell = (children) => paragraph(children.length ? children : element("i.note", "blank"));

function evidence({ weight, lean, note }) {
  const fill = element("span");
  fill.style.width = `${50 * Math.abs(lean)}%`;
  const leaning = lean !== null && element(`span.lean.${lean > 0 ? "for" : "against"}`, fill);
  return element("div.weight", element("b", weight), leaning, element("span.note", shown(note)));
}

// A pair for which the page has no marks shows its cells as they are.
function plainLines(left, right) {
  const [ours, theirs] = [comparedCells(LEFT, left), comparedCells(RIGHT, right)];
  if (ours.length !== theirs.length) return [{ column: "", cells: [ours, theirs].map((cells) => stretch(cells.map(plain).join("\n"))) }];
  return ours.map((text, at) => ({ column: LEFT.columns[LEFT.compared[at]], cells: [stretch(text), stretch(theirs[at])] }));
}

function comparison(left, right, view) {
  const withCells = (line) => ({ ...line, cells: [marked(line.left, "del", line.listed), marked(line.right, "ins", line.listed)] });
  const lines = view ? view.lines.map(withCells) : plainLines(left, right);
  const isNamed = lines.length > 1, isWeighed = Boolean(lines[0]?.weight);
  const weights = isWeighed && element("h3.weight", lines[0].lean === null ? "score" : "evidence for (+) and against (−)");
  const lineOf = (line) =>
    element(`div.line.${line.listed ? "listed" : ""}`, isNamed && element("span.column", shown(line.column)), line.cells.map(cell), isWeighed && evidence(line));
  const heading = element("div.line", isNamed && element("span.column"), rowHeading(LEFT, left), rowHeading(RIGHT, right), weights);
  return element(`div.comparison.${isNamed ? "named" : ""}.${isWeighed ? "weighed" : ""}`, heading, lines.map(lineOf));
}

async function fillInViews() {
  const cards = awaitingViews.splice(0), fetched = await fetchViews(cards.map((card) => card.rows));
  for (const [key, view] of Object.entries(fetched)) views.set(key, view);
  for (const card of cards.filter((each) => views.has(`${each.rows}`))) {
    card.show(views.get(`${card.rows}`));
    highlight(card);
  }
}

// Three decimals, cut and not rounded, so that a near miss never reads as the threshold.
const scoreText = (score) => (score == null ? "" : (Math.trunc(score * 1000 + 1e-6) / 1000).toFixed(3));

function pairCard([left, right, score, reason]) {
  const joinsGroups = !isCrossed && !areTogether(left, right) && [left, right].every((row) => groupSize(keeperOf(row)) > 1);
  const same = answerButton(joinsGroups ? "These groups are one" : "Same", [left, right, true]);
  const buttons = element("span.answer", standingLabel(left, right), same, answerButton("Different", [left, right, false]));
  const [figure, remark] = [element("b.score"), element("span")];
  const card = element("article.card.pair.stop", element("div.verdict", figure, remark, element("span.answers", buttons, keepButton(left))), element("div"));
  Object.assign(card, { tabIndex: -1, rows: [left, right] });
  Object.assign(card.dataset, { left, right });
  card.show = (view) => {
    figure.textContent = scoreText(score ?? view?.score);
    remark.textContent = shown(reason || view?.reason || view?.remark || "");
    remark.className = reason || view?.reason ? "flag" : "note";
    card.lastChild.replaceWith(comparison(left, right, view));
  };
  card.show(views.get(`${card.rows}`));
  if (!views.has(`${card.rows}`) && awaitingViews.push(card) === 1) queueMicrotask(fillInViews);
  return card;
}

// A row on its own, with every column.
function rowCard(side, row) {
  const isNamed = side.columns.length > 1;
  const lines = cellsOf(side, row).map((text, at) => text && element("div.line", isNamed && element("span.column", shown(side.columns[at])), paragraph(stretch(text))));
  const heading = element("div.verdict", rowHeading(side, row), side === LEFT && element("span.answers", keepButton(row)));
  const card = element(`article.card.row.stop.${isNamed ? "named" : ""}`, heading, lines);
  return Object.assign(card, { tabIndex: -1, rows: side === LEFT ? [row] : [] });
}

// A row that was searched for, beside its partners. The rest of a large group lies behind the link in its heading.
function fateCards(side, row) {
  const pairs = pairsOf(side, row), isOwn = side === LEFT && pairs[0]?.[0] === row;
  if (isOwn) return element("div", pairs.map(pairCard));
  return element("div", rowCard(side, row), element("div.partners", pairs.slice(0, 2).map(pairCard)));
}

function groupTable(keeper) {
  const members = membersOf(keeper), keeperCells = cellsOf(RIGHT, keeper);
  const line = (label, cells, action, differs = () => false) =>
    element("tr", element("th", label), element("td", action), cells.map((text, at) => element(`td.${differs(text, at) ? "differs" : ""}`, paragraph(stretch(text, "span", 100)))));
  const memberLine = (row) => {
    const differs = (text, at) => !isCrossed && plain(text) !== plain(keeperCells[at]);
    return line([fateLabel(LEFT, row), rowName(idOf(LEFT, row))], cellsOf(LEFT, row), keepButton(row, "Take out"), differs);
  };
  const head = element("thead", element("tr", element("th"), element("th"), LEFT.columns.map((name) => element("th", shown(name)))));
  if (!isCrossed) {
    const leave = button("Take out", () => answer(members.map((row) => [row, keeper, false])));
    const action = members.length > 0 && element("span.answer", standingLabel(members[0], keeper), leave);
    fetchMerged(keeper).then((cells) => cells && head.firstChild.after(line(element("span.fate.merged", "merged"), cells, null)));
    head.append(line([fateLabel(LEFT, keeper), rowName(idOf(LEFT, keeper))], keeperCells, action));
  }
  const body = element("tbody");
  showInSteps(body, members, memberLine, { step: 100 });
  return element("article.card.group", element("table", head, body));
}
