// The server finds the rows of a long list: see rpgcombat/community/searching.py. search.js shows them.
import { ask, reasonOf } from "./requests.js";
import { recall, remember } from "./session.js";

const PAUSE = 200;
const PATIENCE = 15000;
const states = new WeakMap();

export const listOf = (box) => document.getElementById(box.dataset.search);
export const statusOf = (box) => box.parentElement.querySelector('[role="status"]');
const fieldsOf = (row) => [...row.querySelectorAll("input:not([type=hidden]), select")];
const keyOf = (row) =>
  row.matches("option") ? row.value : fieldsOf(row).map((one) => one.name + (one.type === "checkbox" ? `=${one.value}` : ""))[0];
/** Whether a row holds a choice, or a figure. */
export const isFilled = (row) => row.selected ?? fieldsOf(row).some((one) => (one.type === "checkbox" ? one.checked : one.value));

/** `first` is what the page came with. `found` is what matches `query`, the last search that was answered. */
export function stateOf(box) {
  if (!states.has(box)) {
    const first = { rows: [...listOf(box).children], note: statusOf(box).textContent };
    // A form that was refused may come back with its search, and the matches. Erasing it then asks for the first rows.
    states.set(box, { first, found: first, query: box.defaultValue.trim() });
  }
  return states.get(box);
}

export const isAnswered = (box) => stateOf(box).query === box.value.trim();

/** The page that drew the form is asked, so it lists nothing that the page would not. */
async function fetchRows(box, query, signal) {
  const address = new URL(box.closest("[data-search-at]")?.dataset.searchAt ?? box.form.getAttribute("action") ?? "", location);
  address.searchParams.set(box.dataset.asks, query);
  const response = await ask(address, { signal });
  if (!response.ok) throw new Error("", { cause: await reasonOf(response) });
  const answer = new DOMParser().parseFromString(await response.text(), "text/html");
  const theirs = answer.querySelector(`[data-asks="${CSS.escape(box.dataset.asks)}"]`);
  const rows = [...answer.getElementById(theirs.dataset.search).children];
  return { rows, note: statusOf(theirs).textContent };
}

/** A row that the list already has is used again, with whatever was ticked or typed in it. */
function place(box, found) {
  const [list, { first }] = [listOf(box), stateOf(box)];
  const chosen = list.value;
  const known = new Map([...first.rows, ...list.children].map((row) => [keyOf(row), row]));
  const rows = found.rows.map((row) => known.get(keyOf(row)) ?? row);
  const kept = [...known.values()].filter((row) => !rows.includes(row) && (isFilled(row) || first.rows.includes(row)));
  list.replaceChildren(...kept, ...rows);
  if (list.options) list.value = chosen;
  return { ...found, rows };
}

/** Resolves to whether the list now answers what is typed. A later search cancels this one. */
export async function search(box, pause = PAUSE) {
  const [state, query] = [stateOf(box), box.value.trim()];
  // A picker's box has a name for browsers without JavaScript, which search by sending the form.
  if (box.name.startsWith("find-")) box.removeAttribute("name");
  state.asking?.abort();
  const asking = (state.asking = new AbortController());
  state.trouble = null;
  if (isAnswered(box)) return true;
  if (query) await new Promise((resume) => setTimeout(resume, pause));
  const timer = setTimeout(() => asking.abort(), PATIENCE);
  try {
    const found = query === box.defaultValue.trim() ? state.first : await fetchRows(box, query, asking.signal);
    if (state.asking !== asking || !box.isConnected) return false;
    Object.assign(state, { found: place(box, found), query });
    return true;
  } catch (error) {
    if (state.asking === asking) state.trouble = error.cause ?? statusOf(box).dataset.failed;
    return false;
  } finally {
    clearTimeout(timer);
  }
}

const boxFor = (form, name) => form.querySelector(`[data-asks="find-${CSS.escape(name)}"]`);
const chosenIn = (list) => [...list.children].filter(isFilled).map((row) => row.outerHTML);

function addMissing(list, rows) {
  const template = Object.assign(document.createElement("template"), { innerHTML: rows.join("") });
  const missing = [...template.content.children].filter((row) => ![...list.children].some((one) => keyOf(one) === keyOf(row)));
  for (const row of missing) row.hidden = false;
  if (list.options) list.append(...missing);
  else list.prepend(...missing);
}

/** For a draft: the chosen rows of that field, which a new page may lack. */
export function chosenRows(form, name) {
  const box = boxFor(form, name);
  return box ? chosenIn(listOf(box)) : [];
}

export function putRowsBack(form, name, rows = []) {
  const box = boxFor(form, name);
  if (box) addMissing(listOf(box), rows);
}

// After Back, the browser refills only the rows that the page came with, and by their position.
// A form that merges with others' work starts afresh instead: see rpgcombat/community/merging.py.
const keptForBack = () => [...document.querySelectorAll('form:not(:has([name^="initial-"])) [data-asks]')];
const keyForBack = (box) => `chosen ${location.pathname}${location.search} ${box.dataset.asks}`;
const fieldsIn = (list) => (list.options ? [list] : fieldsOf(list));
const isBox = (field) => field.type === "checkbox";
const slotOf = (field) => (isBox(field) ? `${field.name}=${field.value}` : field.name);

addEventListener("pagehide", () => {
  for (const box of keptForBack()) {
    const values = fieldsIn(listOf(box)).map((field) => [slotOf(field), isBox(field) ? field.checked : field.value]);
    remember(keyForBack(box), { rows: chosenIn(listOf(box)), values: Object.fromEntries(values) });
  }
});

addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  for (const box of keptForBack()) {
    const [list, kept] = [listOf(box), recall(keyForBack(box))];
    if (!kept) continue;
    addMissing(list, kept.rows);
    for (const field of fieldsIn(list)) field[isBox(field) ? "checked" : "value"] = kept.values[slotOf(field)] ?? "";
    if (kept.rows.length) list.closest("details")?.setAttribute("open", "");
  }
});
