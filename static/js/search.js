// A box marked data-search narrows the list whose id it gives: see templates/site/search_box.html.
// Whatever was ticked or typed stays. A box marked data-asks first gets its rows from the server.
import { isAnswered, isFilled, listOf, search, stateOf, statusOf } from "./long-lists.js";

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

/** Returns the options or rows that match. None does while the server's answer is awaited. */
function narrow(box) {
  const [list, words, status] = [listOf(box), wordsOf(box.value), statusOf(box)];
  const asked = box.dataset.asks && stateOf(box);
  const matches = (one) =>
    asked ? !asked.query || asked.found.rows.includes(one) : words.every((word) => fold(one.dataset.words ?? one.textContent).includes(word));
  const found = list.options ? narrowMenu(list, matches, asked ? asked.query : words.length) : narrowRows(list, matches);
  const isAwaited = asked && !isAnswered(box);
  const ticked = list.querySelectorAll("input:checked").length;
  let note = asked ? asked.found.note : words.length && status.dataset.found.replace("#", found.length);
  if (isAwaited) note = asked.trouble ?? status.dataset.waiting;
  if (note && ticked) note = note.replace(/\.$/, "");
  status.textContent = [note, ticked && status.dataset.ticked.replace("#", ticked)].filter(Boolean).join(" · ");
  status.classList.toggle("errorlist", Boolean(isAwaited && asked.trouble));
  box.ariaInvalid = null;
  return isAwaited ? [] : found;
}

/** Resolves to whether the list is now that of what is typed. */
async function askServer(box, pause) {
  const answer = search(box, pause);
  narrow(box);
  const isCurrent = await answer;
  if (!box.isConnected) return false;
  const list = listOf(box);
  if (isCurrent && list.options) {
    everyOption.set(list, [...new Set([...everyOption.get(list).filter((one) => one.value === beforeGuess.get(list)), ...list.options])]);
    everyOption.get(list).sort((one, other) => Boolean(one.value) - Boolean(other.value));
    if (!chosenByHand.has(list)) guess(box);
  }
  narrow(box);
  return isCurrent;
}

/** A ticked box marked data-takes-found chooses all the matches. */
const takerOf = (box) => box.form?.querySelector(`[data-takes-found="${listOf(box).id}"]:checked`);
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
  if (takerOf(box)) return !isAnswered(box); // the matches must have been counted
  if (!list.options) return ![...list.children].some(box.dataset.asks ? isFilled : (row) => row.querySelector("input:checked"));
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
      const status = statusOf(box);
      status.textContent = status.dataset.unanswered;
      status.classList.add("errorlist");
      box.ariaInvalid = "true";
    }
    unanswered[0].focus();
  },
  { capture: true },
);

document.addEventListener("input", ({ target }) => {
  if (target.dataset.asks) {
    chosenByHand.delete(listOf(target));
    if (takerOf(target) && !wordsOf(target.value).length) takerOf(target).checked = false; // or it would take the whole list
    return askServer(target);
  }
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
document.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || !event.target.dataset?.search) return;
  event.preventDefault();
  const box = event.target;
  if (box.dataset.asks && !isAnswered(box) && !(await askServer(box, 0))) return;
  const [list, found] = [listOf(box), narrow(box)];
  const field = list.options ? list : found[0]?.querySelector("input:not([type=hidden]), select");
  if (found.length !== 1 || !field) return;
  if (list.options) list.value = found[0].value;
  else if (field.type === "text" || field.options) return field.focus();
  else field.checked = true;
  tell(field);
  if (box === document.activeElement) box.select();
});

// A button marked data-tick or data-untick, with a list's id, acts on the rows that are shown.
document.addEventListener("click", ({ target }) => {
  const { tick, untick } = target.closest("[data-tick], [data-untick]")?.dataset ?? {};
  if (!tick && !untick) return;
  const boxes = boxesIn(rowsShown(document.getElementById(tick ?? untick)));
  for (const box of boxes) box.checked = Boolean(tick);
  if (boxes.length) tell(boxes[0]);
});
