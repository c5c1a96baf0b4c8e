// What both pages are built from. Users' text reaches a page only as text nodes.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

// `element("p.note", "text")`. Children that are false or null are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const button = (label, onclick, classes = "") => Object.assign(element(`button.${classes}`, label), { onclick });

// Control characters become escapes, so that they can neither hide nor reorder a text.
const CONTROL = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu;
const shown = (text) => text.replace(CONTROL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
const rowName = (id) => element("bdi", shown(id));

// The language tells the browser which forms of Han characters to draw, and where lines may break.
const SCRIPTS = { ko: /\p{sc=Hangul}/u, ja: /[\p{sc=Hiragana}\p{sc=Katakana}]/u, zh: /\p{sc=Han}/u };
function paragraph(...children) {
  const made = element("p.text", ...children);
  const lang = Object.keys(SCRIPTS).find((name) => SCRIPTS[name].test(made.textContent)) ?? "";
  return Object.assign(made, { dir: "auto", lang });
}

function setFold(gap, isOpen) {
  gap.setAttribute("aria-expanded", isOpen);
  gap.nextElementSibling.hidden = !isOpen;
}

function folded(label, children) {
  const gap = button(label, () => setFold(gap, gap.nextElementSibling.hidden), "gap");
  const both = element("span.fold", gap, element("span.folded", children));
  setFold(gap, false);
  return both;
}

// Opens the folds of an element or, if all are open, closes them.
function toggleFolds(root) {
  const gaps = all("button.gap", root), areOpen = gaps.every((gap) => !gap.nextElementSibling.hidden);
  for (const gap of gaps) setFold(gap, !areOpen);
}

// A text that was too long for the page comes as [start, how many characters are left out, end].
const plain = (held) => (typeof held === "string" ? held : `${held[0]} ${held[2]}`);

// A text with its middle folded away, if it is long.
function stretch(held, selector = "span", edge = 200) {
  const piece = (text) => element(selector, shown(text));
  if (typeof held === "string" && held.length <= 3 * edge) return held ? [piece(held)] : [];
  const isWhole = typeof held === "string";
  const [start, leftOut, end] = isWhole ? [held, 0, ""] : held;
  const middle = [...start], last = isWhole ? middle : [...end];
  const [head, tail] = [middle.splice(0, edge).join(""), last.splice(-edge).join("")];
  const inside = [piece(middle.join(""))];
  if (!isWhole) inside.push(element("i.gap", `${count(leftOut, "character")} that the page does not hold`), piece(last.join("")));
  const size = middle.length + (isWhole ? 0 : leftOut + last.length);
  return [piece(head), size > leftOut ? folded(count(size, "character"), inside) : inside[1], piece(tail)];
}

// Shows the first of some items in `into`, and a button for more.
function showInSteps(into, items, render, { step = 20, later = step } = {}) {
  let done = 0;
  const more = button("", () => showMore(), "more");
  const holder = into.matches("tbody") ? element("tr", Object.assign(element("td", more), { colSpan: 99 })) : more;
  function showMore(size = later) {
    const made = items.slice(done, done + size).map((item) => render(item));
    holder.before(...made);
    done += made.length;
    more.textContent = `Show more (${number(items.length - done)} left)`;
    holder.hidden = done === items.length;
    made.forEach((each) => highlight(each));
  }
  into.replaceChildren(holder);
  showMore(step);
}

// Binds keys. Under a Korean or Russian layout, a key goes by its place on the keyboard.
function bindKeys(actions) {
  actions = { ...actions, "/": () => byId("search").select() };
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.matches("input:not([type=checkbox])")) {
      if (event.key !== "Escape") return;
      event.preventDefault(); // which would also empty the box
      return event.target.blur();
    }
    const key = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
    if (!Object.hasOwn(actions, key) || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    actions[key]();
    if (key === "/") byId("search").focus();
  });
}

// The bar covers the top of the window, and its height depends on the window's width.
const bar = document.querySelector("nav");
new ResizeObserver(() => (document.documentElement.style.scrollPaddingTop = `${bar.offsetHeight + 8}px`)).observe(bar);

// Marks the tab that the address names, or else the first, and returns its name.
function currentTab() {
  const tabs = all("#tabs a"), chosen = tabs.find((tab) => tab.hash === location.hash.split("/")[0]) ?? tabs[0];
  for (const tab of tabs) tab.ariaCurrent = tab === chosen ? "page" : null;
  return chosen.hash.slice(1);
}
