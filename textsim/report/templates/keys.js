// Moving and answering by keys.
const shownPairs = () => all(".pair").filter((pair) => !pair.hidden);

// The pair that has the focus. A key never answers one that the user has not been shown as chosen.
const currentPair = () => document.activeElement.closest(".pair");

function focusOn(pair) {
  pair?.focus({ preventScroll: true });
  pair?.scrollIntoView({ block: pair.offsetHeight > innerHeight - bar.offsetHeight ? "start" : "nearest" });
}

function move(step) {
  const pairs = shownPairs(), at = pairs.indexOf(currentPair());
  focusOn(at >= 0 ? pairs[at + step] : pairs.find((pair) => pair.getBoundingClientRect().bottom > bar.offsetHeight));
}

function answerAndMove(same) {
  if (currentPair()) answer(currentPair(), same);
  move(1);
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  s: () => answerAndMove(true),
  d: () => answerAndMove(false),
  u: () => focusOn(undo()),
  o: () => currentPair() && all("button.gap", currentPair()).forEach((button) => setFold(button, true)),
  "/": () => byId("search").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox])")) {
    if (event.key === "Enter" && !event.isComposing && event.target.id === "search") focusOn(shownPairs()[0]);
    return;
  }
  // Under a Korean or Russian layout, a key goes by its place on the keyboard.
  const key = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const isHeldAnswer = event.repeat && "sdu".includes(key.toLowerCase());
  if (key.length > 1 || !KEYS[key.toLowerCase()] || isHeldAnswer) return;
  event.preventDefault();
  KEYS[key.toLowerCase()]();
});
