// A page with its server: each answer is sent at once, and the result follows when it has been worked out again.
const TOKEN = new URLSearchParams(location.search).get("token");
const POLL_MILLISECONDS = 200;
const unsent = [];
let state = { version: -1 }, sending = Promise.resolve(), isOver = false;

async function ask(action, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body ?? {}) };
  const response = await fetch(`/${action}?token=${TOKEN}`, options).catch(() => null);
  if (!response || response.status === 403) {
    isOver = true;
    throw new Error("textsim has stopped, and takes no more answers here. Run the same command again, and open the address that it prints.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const report = (error) => say(error.message);
const reportUnlessFinished = (error) => void (byId("finish").disabled || report(error));
const seen = () => ({ version: state.version, result: result.version });

function showAnswers() {
  answers = withChanges(byKey(state.saved), unsent.flat());
  byId("status").value = unsent.length ? "saving…" : state.busy ? "working…" : "";
  refresh();
}

// The server sends nothing that the page has seen. Replies may overtake each other.
function showState(given) {
  if (!given || given.version <= state.version) return;
  state = given;
  if (given.result) showResult(given.result);
  if (given.result && screen === "rerun") fetchSurvey(screen);
  if (given.problem) say(given.problem);
  showAnswers();
  topUpQuestions();
}

function record(changes) {
  unsent.push(changes);
  showAnswers();
  topUpQuestions();
  sending = sending
    .then(() => ask("answer", { changes, ...seen() }))
    .then(showState, (error) => say(`Not saved. ${error.message}`))
    .then(() => (unsent.shift(), showAnswers()));
}

async function poll() {
  await ask("state", seen()).then(showState, (error) => isOver && reportUnlessFinished(error));
  if (!isOver) setTimeout(poll, POLL_MILLISECONDS);
}

const fetchViews = (pairs) => ask("views", { pairs }).catch(() => ({}));
const fetchCandidates = (row) => ask("candidates", { row }).catch(() => []);
const fetchMerged = (keeper) => ask("merged", { keeper }).catch(() => null);

// Other thresholds take a search of their own, so they wait until the user opens a tab that shows them.
async function fetchSurvey(tab) {
  const survey = await ask("survey").catch(reportUnlessFinished);
  if (!survey) return;
  showResult({ ...result, ...survey, lists: { ...result.lists, near: survey.near } });
  if (screen === tab) render();
}

// Does an action once every answer has been sent, and shows what the server says of it.
function onPress(action, then = () => {}) {
  byId(action)?.addEventListener("click", async ({ target }) => {
    target.disabled = true;
    await sending;
    await ask(action).then((message) => (say(message, "good"), then()), report);
    target.disabled = isOver;
  });
}

function start() {
  showResult(DATA.state.result);
  state = DATA.state;
  showAnswers();
  render();
  onPress("write");
  onPress("finish", () => (isOver = true));
  addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
  poll();
}
