// A box marked data-search narrows the list whose id it gives: see templates/site/search_box.html.
// Nothing is fetched or redrawn, so whatever was ticked or typed stays.
const LINES_SHOWN = 7;
const everyOption = new WeakMap();
/** By menu whose choice comes from what is typed: the value that it had before. */
const beforeGuess = new WeakMap();
/** The menus in which the user has chosen since last typing. */
const chosenByHand = new WeakSet();

/** As `names.fold` does on the server. */
const fold = (text) =>
  text.toLowerCase().replaceAll("’", "'").replaceAll("œ", "oe").replaceAll("æ", "ae").normalize("NFKD").replace(/\p{M}/gu, "");
export const wordsOf = (text) => fold(text).split(/\s+/).filter(Boolean);
const listOf = (box) => document.getElementById(box.dataset.search);
const boxesIn = (rows) => rows.flatMap((row) => [...row.querySelectorAll('[type="checkbox"], [type="radio"]')]);
const rowsShown = (list) => [...list.children].filter((row) => !row.hidden);

/** Safari shows hidden options, so they are taken out. The one that is chosen stays. */
function narrowMenu(menu, matches, isSearching) {
  if (!everyOption.has(menu)) everyOption.set(menu, [...menu.options]);
  const [options, chosen] = [everyOption.get(menu), menu.value];
  const found = options.filter((one) => one.value && matches(one));
  const kept = ["", chosen, beforeGuess.get(menu)];
  menu.replaceChildren(...options.filter((one) => one.defaultSelected || kept.includes(one.value) || found.includes(one)));
  menu.size = isSearching && found.length ? Math.min(menu.length, LINES_SHOWN) : 0;
  menu.value = chosen;
  return found;
}

function narrowRows(list, matches) {
  for (const row of list.children) row.hidden = !matches(row);
  return rowsShown(list);
}

/** Returns the options or rows that match. */
function narrow(box) {
  const [list, words] = [listOf(box), wordsOf(box.value)];
  const matches = (one) => words.every((word) => fold(one.dataset.words ?? one.textContent).includes(word));
  const found = list.options ? narrowMenu(list, matches, words.length > 0) : narrowRows(list, matches);
  const status = box.parentElement.querySelector('[role="status"]');
  const ticked = list.querySelectorAll("input:checked").length;
  const counts = [words.length && status.dataset.found.replace("#", found.length), ticked && status.dataset.ticked.replace("#", ticked)];
  status.textContent = counts.filter(Boolean).join(" · ");
  status.classList.remove("errorlist");
  box.ariaInvalid = null;
  return found;
}

const searches = () => [...document.querySelectorAll("[data-search]")];
const tell = (field) => ["input", "change"].forEach((name) => field.dispatchEvent(new Event(name, { bubbles: true })));

/** Chooses the only match, or the only exact one. A guess that further typing belies is taken back. */
function guess(box) {
  const [menu, found, typed] = [listOf(box), narrow(box), wordsOf(box.value).join(" ")];
  const best = found.length === 1 ? found : found.filter((one) => wordsOf(one.textContent).join(" ") === typed);
  const before = beforeGuess.get(menu) ?? menu.value;
  const isSure = typed && best.length === 1;
  const value = isSure ? best[0].value : typed ? before : menu.value;
  if (value !== menu.value) {
    menu.value = value;
    tell(menu);
  }
  chosenByHand.delete(menu);
  if (isSure) beforeGuess.set(menu, before);
  else beforeGuess.delete(menu);
}

function isUnanswered(box) {
  if (!wordsOf(box.value).length || !box.offsetParent) return false;
  const list = listOf(box);
  if (!list.options) return !list.querySelector("input:checked");
  return !list.value || !(chosenByHand.has(list) || narrow(box).some((one) => one.selected));
}

// In the capture phase, so as to come before htmx.
document.addEventListener(
  "submit",
  (event) => {
    const unanswered = searches().filter((box) => box.form === event.target && isUnanswered(box));
    if (!unanswered.length) return;
    event.preventDefault();
    event.stopPropagation();
    for (const box of unanswered) {
      const status = box.parentElement.querySelector('[role="status"]');
      status.textContent = status.dataset.unanswered;
      status.classList.add("errorlist");
      box.ariaInvalid = "true";
    }
    unanswered[0].focus();
  },
  { capture: true },
);

document.addEventListener("input", ({ target }) => {
  if (target.dataset.search && listOf(target).options) guess(target);
  if (everyOption.has(target)) {
    beforeGuess.delete(target);
    chosenByHand.add(target);
  }
  // A choice in a menu redraws it only to take a complaint away.
  for (const box of searches().filter((one) => one === target || listOf(one).contains(target))) {
    if (!target.options || box.ariaInvalid) narrow(box);
  }
});
addEventListener("pageshow", () => searches().forEach(narrow));

// Enter would send the form. It takes the only match instead.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.dataset?.search) return;
  event.preventDefault();
  const [list, found] = [listOf(event.target), narrow(event.target)];
  const field = list.options ? list : boxesIn(found)[0];
  if (found.length !== 1 || !field) return;
  if (list.options) list.value = found[0].value;
  else field.checked = true;
  tell(field);
  event.target.select();
});

// A button marked data-tick or data-untick, with a list's id, acts on the rows that are shown.
document.addEventListener("click", ({ target }) => {
  const { tick, untick } = target.closest("[data-tick], [data-untick]")?.dataset ?? {};
  if (!tick && !untick) return;
  const boxes = boxesIn(rowsShown(document.getElementById(tick ?? untick)));
  for (const box of boxes) box.checked = Boolean(tick);
  if (boxes.length) tell(boxes[0]);
});
