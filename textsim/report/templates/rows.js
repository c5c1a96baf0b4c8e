// The rows, and what the result does with each. A row is its position; `right` ones count in the second input, if any.
const isMatch = DATA.job === "match", isCrossed = DATA.sides.length === 2;
const hasThreshold = isMatch || DATA.threshold > 0; // verified copies have none
const [LEFT, RIGHT] = [DATA.sides[0], DATA.sides.at(-1)];
const idOf = (side, row) => side.rows[row][0];
const cellsOf = (side, row) => side.rows[row].slice(1);
const comparedCells = (side, row) => side.compared.map((column) => side.rows[row][column + 1]);
const rowsOf = (side) => (side.positions ??= Object.keys(side.rows).map(Number));

let result, pairsOfLeft, pairsOfRight, lookAlikes, emptyRows;

// A pair is [left, right, score, reason].
function setResult(given) {
  result = given;
  pairsOfLeft = Map.groupBy(result.lists.paired, ([left]) => left);
  pairsOfRight = Map.groupBy(result.lists.paired, ([, right]) => right);
  lookAlikes = Map.groupBy(result.lists.alike, ([left]) => left);
  emptyRows = new Set(result.empty);
}

const keeperOf = (row) => pairsOfLeft.get(row)?.[0][1] ?? row;
const membersOf = (keeper) => (pairsOfRight.get(keeper) ?? []).map(([left]) => left);
const groupSize = (keeper) => 1 + (pairsOfRight.get(keeper)?.length ?? 0);

function areTogether(left, right) {
  return isCrossed ? (pairsOfLeft.get(left) ?? []).some((pair) => pair[1] === right) : keeperOf(left) === keeperOf(right);
}

// A row's fate, as a word and the class that colours it.
function fateOf(side, row) {
  if (side !== LEFT) return pairsOfRight.has(row) ? [isMatch ? "matched" : "source", "good"] : ["unused", "note"];
  const empty = emptyRows.has(row) ? ", empty" : "";
  if (isMatch) return pairsOfLeft.has(row) ? ["matched", "good"] : [`unmatched${empty}`, "bad"];
  return pairsOfLeft.has(row) ? ["removed", "bad"] : [`kept${empty}`, "good"];
}

// The pairs that settle a row's fate or, failing those, the one in which it stayed.
function pairsOf(side, row) {
  const own = side === LEFT && pairsOfLeft.get(row), chosen = side === RIGHT && pairsOfRight.get(row);
  return own || chosen || (side === LEFT && lookAlikes.get(row)) || [];
}

// A phrase may run on from one cell to the next, but not from the id.
const searchText = (side, row) => fold(`${idOf(side, row)}\0${cellsOf(side, row).map(plain).join("\n")}`);
const searchable = (side) => (side.texts ??= rowsOf(side).map((row) => searchText(side, row)));

// The [side, row] that a query finds: the id as it was typed, then the id in any letter case, then the texts.
function findRows(sides, query) {
  const typed = query.trim(), foldedId = `${fold(typed)}\0`, ranks = [[], [], []];
  for (const side of sides) {
    const texts = searchable(side);
    rowsOf(side).forEach((row, at) => {
      if (texts[at].startsWith(foldedId) || idOf(side, row) === typed) ranks[idOf(side, row) === typed ? 0 : 1].push([side, row]);
      else if (matches(texts[at])) ranks[2].push([side, row]);
    });
  }
  return ranks.flat();
}
