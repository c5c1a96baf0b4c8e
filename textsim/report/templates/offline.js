// A page on its own: the browser keeps the changes, and the user saves them as a decisions file.
// They are stored by the rows' fingerprints, so a page that is made again finds them, whatever the order of its rows.
const STORE = `textsim-changes-${DATA.rerun.file}`;
const identity = (side, row) => (row === null ? null : side.fingerprints[row].split("-")[1]);
for (const side of DATA.sides) side.byIdentity = new Map(rowsOf(side).map((row) => [identity(side, row), row]));
let stored = [];

// A browser may refuse storage to a file, and the page must work all the same.
function withStorage(action) {
  try {
    action();
  } catch {
    say("This browser keeps no answers across a reload. Save them before you leave.");
  }
}

const readStore = () => withStorage(() => (stored = JSON.parse(localStorage.getItem(STORE)) ?? stored));

// A change that some page has seen applied gives way to the decisions file, which may have been edited since.
function recall() {
  const changes = [];
  for (const entry of stored) {
    const [left, right] = [LEFT.byIdentity.get(entry.left), entry.right && RIGHT.byIdentity.get(entry.right)];
    if (left === undefined || right === undefined) continue;
    const inResult = answerOn(left, right, applied);
    entry.wasApplied ||= inResult === entry.same && entry.was !== inResult;
    if (!entry.wasApplied || inResult === null) changes.push([left, right, entry.same]);
  }
  answers = withChanges(applied, changes);
  byId("save").disabled = !answers.size;
  byId("save").textContent = answers.size ? `Save ${count(answers.size, "answer")}` : "Save answers";
  refresh();
}

function record(changes) {
  readStore();
  for (const [leftRow, rightRow, same] of changes) {
    const [left, right] = [identity(LEFT, leftRow), identity(RIGHT, rightRow)];
    const isOn = (entry, one, other) => entry.left === one && entry.right === other;
    stored = stored.filter((entry) => !isOn(entry, left, right) && (isCrossed || !isOn(entry, right, left)));
    stored.push({ left, right, same, was: answerOn(leftRow, rightRow, applied) });
  }
  recall();
  withStorage(() => stored.length && localStorage.setItem(STORE, JSON.stringify(stored)));
}

const fetchViews = async () => ({});
const fetchCandidates = async (row) => DATA.candidates[row] ?? [];
const fetchMerged = async (keeper) => DATA.merged[keeper];

// An apostrophe keeps a spreadsheet from running an id as a formula. textsim drops it again on reading.
const FORMULA = new RegExp(`^(?:${DATA.formula.replace("\\Z", "$")})`);
function csvCell(id) {
  const text = FORMULA.test(id) ? `'${id}` : id;
  return /[",;|\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const lines = [...answers.values()].map(([left, right, same]) => {
    const [rightId, rightPrint] = right === null ? ["", ""] : [idOf(RIGHT, right), RIGHT.fingerprints[right]];
    const word = { true: "yes", false: "no", keep: "keep" }[same];
    return [csvCell(idOf(LEFT, left)), csvCell(rightId), word, LEFT.fingerprints[left], rightPrint];
  });
  const text = [DATA.header, ...lines].map((cells) => `${cells.join(",")}\r\n`).join("");
  const mark = /[^\0-\x7f]/.test(text) ? "\ufeff" : ""; // tells Excel that the file is UTF-8
  const href = URL.createObjectURL(new Blob([mark, text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: DATA.rerun.name }).click();
  location.hash = "rerun";
}

function start() {
  showResult(DATA.result);
  record([]);
  render();
  byId("save").onclick = save;
  addEventListener("storage", () => (readStore(), recall())); // the same rows, in another tab
}
