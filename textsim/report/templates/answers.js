// The user's answers: kept in the browser, saved as a decisions file, and applied by the command shown.
const pairKey = (left, right) => (RUN.otherIds || left < right ? `${left},${right}` : `${right},${left}`);
const keyOf = (holder) => pairKey(Number(holder.dataset.left), Number(holder.dataset.right));
const earlier = RUN.decisions.map(([left, right, same]) => [pairKey(left, right), same]);
const STORE = `textsim-answers-${RUN.store}`;
const steps = [];
let answers = new Map(earlier);

// A browser may refuse storage to a file, and the page must work all the same.
function withStorage(action) {
  try {
    action();
  } catch {
    byId("forgetful").hidden = false;
  }
}

function recall() {
  withStorage(() => (answers = new Map(JSON.parse(localStorage.getItem(STORE)) ?? earlier)));
  showAnswers();
}

function setAnswers(changed) {
  answers = changed;
  withStorage(() => localStorage.setItem(STORE, JSON.stringify([...answers])));
  showAnswers();
}

// ``same`` is true, false, or null to take an answer back.
function answer(holder, same) {
  steps.push({ holder, before: answers });
  const changed = new Map(answers);
  if (same && ONE_PARTNER) {
    for (const [key, was] of answers) if (was && key.startsWith(`${holder.dataset.left},`)) changed.delete(key);
  }
  if (same === null) changed.delete(keyOf(holder));
  else changed.set(keyOf(holder), same);
  setAnswers(changed);
}

function undo() {
  const last = steps.pop();
  if (last) setAnswers(last.before);
  return last?.holder;
}

function showAnswers() {
  for (const holder of all("[data-left]")) {
    const same = answers.get(keyOf(holder));
    const state = same === undefined ? "" : same ? "same" : "different";
    if ((holder.dataset.answer ?? "") === state) continue;
    holder.dataset.answer = state;
    for (const button of all(".answer button", holder)) button.setAttribute("aria-pressed", button.value === state);
  }
  byId("save").disabled = !answers.size;
  byId("save").textContent = answers.size ? `Save ${answers.size} answer${answers.size > 1 ? "s" : ""}` : "Save answers";
  showCommand();
}

function showCommand() {
  const input = byId("threshold");
  const isUsable = input.value !== "" && input.valueAsNumber <= 1 && (input.valueAsNumber > 0 || RUN.job === "match");
  const threshold = isUsable && input.valueAsNumber >= 0 ? input.valueAsNumber : Number(input.defaultValue);
  const isUnchanged = answers.size === new Map(earlier).size && earlier.every(([key, same]) => answers.get(key) === same);
  const form = !answers.size ? "none" : isUnchanged ? "unchanged" : "changed";
  byId("command").textContent = RUN.rerun[form].join(threshold || RUN.rerun.any_score);
  byId("move").hidden = form !== "changed";
  byId("copy").textContent = "Copy";
}

// An apostrophe keeps a spreadsheet from running an id as a formula. textsim drops it again on reading.
const FORMULA = new RegExp(`^(?:${RUN.formula.replace("\\Z", "$")})`);
function csvCell(id) {
  const text = FORMULA.test(id) ? `'${id}` : id;
  return /[",;|\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const lines = [...answers].map(([key, same]) => {
    const [left, right] = key.split(",");
    return `${csvCell(ids[left])},${csvCell(otherIds[right])},${same ? "yes" : "no"}\r\n`;
  });
  const mark = /[^\0-\x7f]/.test(lines.join("")) ? "\ufeff" : ""; // tells Excel that the file is UTF-8
  const file = new Blob([mark, "left,right,same\r\n", ...lines], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: RUN.rerun.name }).click();
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("command")); // to be copied by hand, if the clipboard is closed to the page
  const isCopied = await navigator.clipboard?.writeText(byId("command").textContent).then(() => true, () => false);
  byId("copy").textContent = isCopied ? "Copied" : "Selected";
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".answer button")) {
    const isPressed = target.getAttribute("aria-pressed") === "true";
    answer(target.closest("[data-left]"), isPressed ? null : target.value === "same");
  } else if (target.matches("#thresholds button")) {
    byId("threshold").value = Number(target.value);
    showCommand();
  }
});
byId("threshold").addEventListener("input", showCommand);
byId("save").addEventListener("click", save);
byId("copy").addEventListener("click", copyCommand);
addEventListener("storage", recall); // the same rows, in another tab
addEventListener("pageshow", showCommand);
recall();
