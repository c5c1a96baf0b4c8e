// What the list shows: a tab, a group, the choice of a partner, or the rows that a search finds.
// A list stays as it is when a new result arrives, so that no pair moves under a key. Only its labels change.
const TABS = {
  questions: ["Questions", "The pairs whose answers would help most.", "No pair is left to ask about."],
  paired: isMatch
    ? ["Matched", "The doubts come first, and then the least safe.", "Nothing was matched."]
    : ["Removed", "The doubts come first, and then the lowest scores.", "Nothing was removed."],
  alike: ["Look-alikes", "These rows were alike enough, and stayed for the reason shown. Answer “Same” to overrule it.", "There are none."],
  near: isMatch
    ? ["Unmatched", "Each row beside its nearest candidate, the nearest first.", "Every row has a partner."]
    : ["Near misses", "Kept rows that a lower threshold would reach next.", "None was found."],
  empty: ["Empty", "These rows have nothing to compare.", "There are none."],
  answers: ["Answers", "The latest come first. Press an answer again to take it back.", "There are none yet."],
  rerun: [DATA.state && hasThreshold ? "Thresholds" : "Run again"],
};
const FEWEST_QUESTIONS_AHEAD = 6;
const queries = new Map();
let screen;

// An item of one row is shown on its own, and any other as a pair.
function itemsOf(tab) {
  if (tab === "answers") return [...answers.values()].reverse().map(([left, right]) => (right === null ? [left] : [left, right]));
  if (tab === "empty") return result.empty.map((row) => [row]);
  if (tab !== "near" || !isMatch) return result.lists[tab];
  const listed = new Set(result.lists.near.map(([left]) => left));
  return [...result.lists.near, ...rowsOf(LEFT).filter((row) => !listed.has(row) && !pairsOfLeft.has(row)).map((row) => [row])];
}

const isSurveyed = () => result.outcomes.length > 0;
const itemCard = (item) => (item.length === 1 ? rowCard(LEFT, item[0]) : pairCard(item));
const isAnswered = ([left, right = null]) => answerOn(left, right) !== null || answerOn(left, null) !== null;

function showResult(given) {
  setResult(given);
  applied = byKey(result.answers);
  const figure = ([label, value, tone]) => element("div", element("dt", label), element(`dd.${tone}`, number(value)));
  byId("counts").replaceChildren(...result.counts.map(figure));
  for (const tab of all("#tabs a").filter((each) => !["#answers", "#rerun"].includes(each.hash))) {
    const size = itemsOf(tab.hash.slice(1)).length;
    tab.lastChild.textContent = tab.hash === "#near" && !isMatch && !isSurveyed() ? "" : number(size);
    tab.hidden = tab.hash === "#near" ? !hasThreshold : !size && ["#alike", "#empty"].includes(tab.hash);
  }
  if (DATA.state) views.clear(); // the answers have changed the evidence
  showCharts();
}

function refresh() {
  for (const made of all(".updating")) made.update();
  document.querySelector("[href='#answers'] b").textContent = number(answers.size);
  showCommand();
}

// Adds the latest questions once few of those shown are left.
function topUpQuestions() {
  if (screen !== "questions") return;
  const cards = all("#list .pair"), shownKeys = new Set(cards.map((card) => keyOf(card.rows)));
  const ahead = cards.slice(cards.indexOf(currentCard()) + 1).filter((card) => !isAnswered(card.rows));
  const fresh = result.lists.questions.filter((pair) => !shownKeys.has(keyOf(pair)) && !isAnswered(pair));
  if (ahead.length >= FEWEST_QUESTIONS_AHEAD || !fresh.length) return;
  byId("list").lastChild.before(...fresh.slice(0, FEWEST_QUESTIONS_AHEAD).map(pairCard));
  byId("lead").textContent = TABS.questions[1];
}

function showTab(tab) {
  const [, lead, nothing] = TABS[tab], [onlyUnanswered, onlyDoubts] = [byId("unanswered").checked, byId("doubted").checked];
  const every = itemsOf(tab), isFiltered = tab === "paired" || tab === "alike" || tab === "near" || tab === "questions";
  const hasDoubts = tab === "paired" && every.some((pair) => pair[3]);
  const items = every.filter((item) => !(isFiltered && onlyUnanswered && isAnswered(item)) && !(hasDoubts && onlyDoubts && !item[3]));
  byId("filters").hidden = !isFiltered;
  byId("doubted").parentNode.hidden = !hasDoubts;
  showInSteps(byId("list"), items, itemCard);
  return [items.length ? lead : every.length ? "None passes the filter." : nothing, " ", tab === "near" ? result.sample : DATA.held];
}

function showSearch(query) {
  const found = findRows(DATA.sides, query);
  showInSteps(byId("list"), found, ([side, row]) => fateCards(side, row), { step: 10 });
  return [`${count(found.length, "row")} found. `, DATA.held];
}

function showGroup(row) {
  const keeper = isCrossed ? row : keeperOf(row);
  byId("list").replaceChildren(...(isCrossed ? [rowCard(RIGHT, keeper)] : []), groupTable(keeper));
  if (isCrossed) return ["The rows that go with this one."];
  return [`A group of ${count(groupSize(keeper), "row")}. Cells that differ from the kept row's are marked. `, link("Join it with another group…", `pick/${keeper}`)];
}

// A row beside its best candidates, or beside whichever rows a search finds.
function showChoice(row, query) {
  if (query) {
    const others = findRows([RIGHT], query).filter(([, other]) => isCrossed || other !== row);
    showInSteps(byId("list"), others, ([, other]) => pairCard([row, other]), { step: 10 });
    return [`${count(others.length, "row")} found, each beside `, rowName(idOf(LEFT, row)), "."];
  }
  const own = rowCard(LEFT, row);
  byId("list").replaceChildren(own);
  fetchCandidates(row).then((pairs) => own.after(...pairs.map(pairCard)));
  return ["Search for the row that is the same as ", rowName(idOf(LEFT, row)), ", or pick one of its candidates."];
}

function render() {
  const query = readQuery() ? byId("search").value : "", [name, row] = location.hash.slice(1).split("/"), tab = currentTab();
  const hasRow = row && Object.hasOwn((name === "group" ? RIGHT : LEFT).rows, row);
  screen = name === "pick" && hasRow ? "pick" : query ? "search" : name === "group" && hasRow ? "group" : tab;
  if (screen !== tab) for (const each of all("#tabs a")) each.ariaCurrent = null;
  byId("filters").hidden = true;
  byId("again").hidden = screen !== "rerun";
  byId("search").placeholder = screen === "pick" ? "Search for its partner" : "Search every row: an id, or words";
  const screens = {
    pick: () => showChoice(Number(row), query),
    search: () => showSearch(query),
    group: () => showGroup(Number(row)),
    rerun: () => (byId("list").replaceChildren(), []),
  };
  if (["near", "rerun"].includes(screen) && !isSurveyed()) {
    screens.near = () => (byId("list").replaceChildren(), ["Searching under the threshold…"]);
    fetchSurvey(screen);
  }
  byId("lead").replaceChildren(...(screens[screen] ?? showTab)(tab));
  if (byId("heading").getBoundingClientRect().top < bar.offsetHeight) byId("heading").scrollIntoView();
}

for (const [tab, [label]] of Object.entries(TABS)) {
  const made = link([label, " ", element("b")], tab);
  made.addEventListener("click", () => {
    queries.delete(made.hash);
    if (location.hash === made.hash) showAddress();
  });
  byId("tabs").append(made);
}

// Each screen remembers its query, for the way back.
function showAddress() {
  byId("search").value = queries.get(location.hash) ?? "";
  render();
}

addEventListener("hashchange", showAddress);
byId("search").addEventListener("input", () => (queries.set(location.hash, byId("search").value), render()));
byId("search").addEventListener("focus", () => setTimeout(() => DATA.sides.forEach(searchable)));
for (const id of ["unanswered", "doubted"]) byId(id).addEventListener("input", render);
