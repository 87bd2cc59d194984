// A box marked data-search narrows the list whose id it gives: see templates/site/search_box.html.
// Nothing is fetched or redrawn, so whatever was ticked or typed stays.
const LINES_SHOWN = 7;
const everyOption = new WeakMap();

/** As `names.fold` does on the server. */
const fold = (text) =>
  text.toLowerCase().replaceAll("’", "'").replaceAll("œ", "oe").replaceAll("æ", "ae").normalize("NFKD").replace(/\p{M}/gu, "");
const listOf = (box) => document.getElementById(box.dataset.search);
const boxesIn = (rows) => rows.flatMap((row) => [...row.querySelectorAll('[type="checkbox"], [type="radio"]')]);
const rowsShown = (list) => [...list.children].filter((row) => !row.hidden);

/** Safari shows hidden options, so they are taken out. The one that is chosen stays. */
function narrowMenu(menu, matches, isSearching) {
  if (!everyOption.has(menu)) everyOption.set(menu, [...menu.options]);
  const [options, chosen] = [everyOption.get(menu), menu.value];
  const found = options.filter((one) => one.value && matches(one));
  menu.replaceChildren(...options.filter((one) => one.defaultSelected || one.value === chosen || !one.value || found.includes(one)));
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
  const [list, words] = [listOf(box), fold(box.value).split(/\s+/).filter(Boolean)];
  const matches = (one) => words.every((word) => fold(one.dataset.words ?? one.textContent).includes(word));
  const found = list.options ? narrowMenu(list, matches, words.length > 0) : narrowRows(list, matches);
  const status = box.parentElement.querySelector('[role="status"]');
  const ticked = list.querySelectorAll("input:checked").length;
  const counts = [words.length && status.dataset.found.replace("#", found.length), ticked && status.dataset.ticked.replace("#", ticked)];
  status.textContent = counts.filter(Boolean).join(" · ");
  return found;
}

const searches = () => [...document.querySelectorAll("[data-search]")];
const tell = (field) => ["input", "change"].forEach((name) => field.dispatchEvent(new Event(name, { bubbles: true })));

document.addEventListener("input", ({ target }) => {
  searches().filter((box) => box === target || (!target.options && listOf(box).contains(target))).forEach(narrow);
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
