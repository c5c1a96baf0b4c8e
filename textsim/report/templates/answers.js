// The user's answers. Each is [left, right, same]: true or false on a pair, or [row, null, "keep"].
// A change has the same form, and null in place of `same` takes the answer back.
const keyOf = ([left, right]) => (isCrossed || right === null || left < right ? `${left},${right}` : `${right},${left}`);
const byKey = (list) => new Map(list.map((each) => [keyOf(each), each]));
const undoSteps = [];
let answers = new Map(), applied = new Map();

function withChanges(before, changes) {
  const after = new Map(before);
  for (const change of changes) {
    after.delete(keyOf(change));
    if (change[2] !== null) after.set(keyOf(change), change);
  }
  return after;
}

const answerOn = (left, right, among = answers) => among.get(keyOf([left, right]))?.[2] ?? null;

// The earlier answers that a new one replaces, such as a row's other partner.
function superseded([left, right, same]) {
  const joins = [...answers.values()].filter((each) => each[2] === true && keyOf(each) !== keyOf([left, right]));
  if (same === "keep") return joins.filter(([one, other]) => one === left || (!isCrossed && other === left));
  if (same !== true) return [];
  const surplus = (some, most) => (most ? some.slice(0, Math.max(0, some.length - most + 1)) : []);
  return [
    ...surplus(joins.filter(([one]) => one === left), DATA.most_partners[0]),
    ...surplus(joins.filter(([, other]) => other === right), DATA.most_partners[1]),
    ...(answerOn(left, null) && (isCrossed || answerOn(right, null)) ? [[left, null]] : []),
  ];
}

// Two rows that a chain of "same" joins, and that other answers keep apart. The chains are found by union-find.
function contradiction(among) {
  if (isCrossed) return null;
  const parents = new Map(), keptOf = new Map();
  const root = (row) => (parents.has(row) ? root(parents.get(row)) : row);
  for (const [left, right, same] of among.values()) {
    if (same === true && root(left) !== root(right)) parents.set(root(left), root(right));
  }
  for (const [left, right, same] of among.values()) {
    if (same === false && root(left) === root(right)) return [left, right];
    if (same !== "keep") continue;
    if (keptOf.has(root(left))) return [left, keptOf.get(root(left))];
    keptOf.set(root(left), left);
  }
  return null;
}

// Gives some answers as one step, and says whether they were taken. `card` gets the focus back if the step is undone.
function answer(given, card) {
  const changes = [...given.flatMap(superseded).map(([left, right]) => [left, right, null]), ...given];
  const clash = contradiction(withChanges(answers, changes))?.map((row) => shown(idOf(LEFT, row)));
  say(clash ? `Not taken: your answers would both join and separate ${clash.join(" and ")}. Change one under Answers.` : "");
  if (clash) return false;
  undoSteps.push({ card, changes: changes.map(([left, right]) => [left, right, answerOn(left, right)]) });
  record(changes);
  return true;
}

function undo() {
  const step = undoSteps.pop();
  if (step) record(step.changes);
  return step?.card;
}

// Whether the result that the page shows was worked out with an answer, as a word and the class that colours it.
function standing(left, right) {
  const [given, inResult] = [answerOn(left, right), answerOn(left, right, applied)];
  if (given === inResult) return given === null ? ["", ""] : ["holds", "good"];
  return [given === null ? "taken back, not applied yet" : "not applied yet", "waiting"];
}

function say(message, tone = "bad") {
  Object.assign(byId("message"), { textContent: message, className: tone, hidden: !message });
}
