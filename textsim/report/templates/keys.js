// Moving and answering by keys. A key answers only the card that has the focus.
const currentCard = () => document.activeElement.closest(".stop");

function focusOn(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight > innerHeight - bar.offsetHeight ? "start" : "nearest" });
}

function move(step) {
  if (step > 0 && all(".stop").slice(-3).includes(currentCard())) document.querySelector("#list > .more:not([hidden])")?.click();
  const cards = all(".stop"), at = cards.indexOf(currentCard());
  focusOn(at >= 0 ? cards[at + step] : cards.find((card) => card.getBoundingClientRect().bottom > bar.offsetHeight));
}

function answerAndMove(same) {
  const card = currentCard(), [left, right] = card?.rows ?? [];
  if (!card) return move(1);
  const given = same === "keep" ? [left, null, same] : [left, right, same];
  if (!given.includes(undefined) && answer([given], card)) move(1);
}

bindKeys({
  j: () => move(1),
  k: () => move(-1),
  s: () => answerAndMove(true),
  d: () => answerAndMove(false),
  x: () => answerAndMove("keep"),
  u: () => focusOn(undo()),
  o: () => toggleFolds(currentCard() ?? byId("list")),
});
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && focusOn(all(".stop")[0]));
