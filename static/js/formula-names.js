// Completes names in a formula box. A name is found by how it starts, or by any word of its label.
const list = document.getElementById("completions");
const MOST = 60;
let box = null;
let shown = [];
let known = [];
let chosen = -1;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const joined = (text) => fold(text).replace(/[\s'’]+/g, "_");

/** Whether `typed` is how a name, its last part or its label starts, with spaces for underscores. */
const begins = ([word, label], typed) => [word, word.split(".").at(-1), label].some((one) => joined(one).startsWith(joined(typed)));

/** Where the name that ends `before` starts. It may have several words, as "Dé de d" has. */
function nameStart(before, names) {
  const words = [...before.matchAll(/[\p{L}\p{N}_.]+/gu)].filter(({ index }) => index > before.lastIndexOf("(")).slice(-12);
  const first = words.find(({ index }) => names.some((one) => begins(one, before.slice(index))));
  return first?.index ?? before.search(/[\p{L}\p{N}_.]*$/u);
}

/** Where the word at the caret starts and ends. An open quotation mark is part of it. */
function wordIn({ value, selectionStart: caret }, names) {
  const before = value.slice(0, caret);
  const isQuoted = before.split('"').length % 2 === 0;
  const start = isQuoted ? before.lastIndexOf('"') : nameStart(before, names);
  return [start, caret + value.slice(caret).match(isQuoted ? /^([^"]*")?/ : /^[\p{L}\p{N}_.]*/u)[0].length];
}

function matching(names, typed) {
  const rank = ([word, label]) =>
    [fold(word).startsWith(typed), fold(`${word} ${label}`).split(/[\s._"]+/).some((one) => one.startsWith(typed)), begins([word, label], typed)].indexOf(true);
  return names.filter((one) => rank(one) >= 0).sort((one, other) => rank(one) - rank(other));
}

function close() {
  list.hidden = true;
  box?.removeAttribute("aria-activedescendant");
  box = null;
}

function choose(rank) {
  chosen = rank;
  [...list.children].forEach((item, index) => (item.ariaSelected = String(index === rank)));
  if (rank < 0) return box.removeAttribute("aria-activedescendant");
  box.setAttribute("aria-activedescendant", list.children[rank].id);
  list.children[rank].scrollIntoView({ block: "nearest" });
}

function open(field, names, { all = false } = {}) {
  const typed = fold(field.value.slice(wordIn(field, names)[0], field.selectionStart));
  const isAfterAWord = /^[^"].*\s$/.test(typed); // a sign is more likely to follow than the rest of a name
  shown = (typed && !isAfterAWord) || all ? matching(names, typed).slice(0, MOST) : [];
  const isWhole = shown.some(([word]) => fold(word) === typed);
  if (!shown.length || /^\d|^d\d+$/.test(typed) || (isWhole && shown.length === 1)) return close();
  list.replaceChildren(...shown.map(option));
  const { left, bottom } = field.getBoundingClientRect();
  list.hidden = false;
  list.style.top = `${bottom + scrollY + 2}px`;
  list.style.left = `${Math.max(Math.min(left, document.documentElement.clientWidth - list.offsetWidth - 8), 0)}px`;
  box = field;
  known = names;
  choose(typed && !isWhole ? 0 : -1);
}

function option([word, label], rank) {
  const item = Object.assign(document.createElement("li"), { id: `completion-${rank}`, role: "option" });
  item.append(Object.assign(document.createElement("code"), { textContent: word }), " ");
  if (word !== label) item.append(Object.assign(document.createElement("small"), { textContent: label }));
  return item;
}

function accept(rank) {
  const field = box;
  const [start, end] = wordIn(field, known);
  field.setRangeText(shown[rank][0], start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  close();
}

/** `namesFor(box)` gives pairs: what is written, and what it means. */
export function completeNames(form, namesFor) {
  const isFormula = ({ target }) => target.matches("[data-names]");
  form.addEventListener("input", (event) => isFormula(event) && (event.inputType ? open(event.target, namesFor(event.target)) : close()));
  form.addEventListener("click", (event) => isFormula(event) && (event.target.value ? close() : open(event.target, namesFor(event.target), { all: true })));
  form.addEventListener("focusout", close);
  form.addEventListener("keydown", (event) => {
    if (!isFormula(event) || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isAtEnd = event.target.selectionStart === event.target.value.length;
    if (step > 0 && !box && isAtEnd) open(event.target, namesFor(event.target), { all: true });
    else if (step && box) choose((Math.max(chosen, step < 0 ? 0 : -1) + step + shown.length) % shown.length);
    else if (box && event.key === "Enter" && chosen >= 0) accept(chosen);
    else if (event.key === "Enter") close(); // a formula has no line break
    else return void (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && close());
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  list.addEventListener("click", ({ target }) => target.closest("li") && accept([...list.children].indexOf(target.closest("li"))));
}
