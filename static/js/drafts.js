// What is typed in a form marked data-draft outlasts a redraw, a closed dialog and a reload, until it is sent.
// The attribute's value tells apart two forms of one address, such as two rulings.
import { showSwitched } from "./forms.js";
import { chosenRows, putRowsBack } from "./long-lists.js";
import { ignoresFields } from "./presses.js";
import { recall, remember } from "./session.js";

const keyOf = (form) => `draft ${form.getAttribute("action")} ${form.dataset.draft}`;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const named = (form, name) => [...form.elements].filter((field) => field.name === name && field.type !== "hidden");
const isTicked = (field) => ["radio", "checkbox"].includes(field.type);

/** What the server put in a field. */
function offered(field) {
  if (field.options) return [...field.options].filter((one) => one.defaultSelected).map((one) => one.value);
  return isTicked(field) ? field.defaultChecked : field.defaultValue;
}

document.addEventListener("input", ({ target: { form, name, dataset } }) => {
  if (!name || dataset.asks || form?.dataset.draft === undefined) return;
  const draft = recall(keyOf(form)) ?? {};
  const over = draft[name]?.over ?? named(form, name).map(offered);
  remember(keyOf(form), { ...draft, [name]: { over, values: new FormData(form).getAll(name), rows: chosenRows(form, name) } });
});

export const discard = (form) => remember(keyOf(form), null);

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
  if (elt.dataset.draft === undefined || requestConfig.formData.has("preview") || ignoresFields(requestConfig)) return;
  const forget = () => {
    // A button marked data-spends uses up that one field, and so does an answer that names one.
    const spent = requestConfig.triggeringEvent?.submitter?.dataset.spends ?? xhr.getResponseHeader("Spends");
    const rest = Object.entries(recall(keyOf(elt)) ?? {}).filter(([name]) => name !== spent);
    remember(keyOf(elt), spent ? Object.fromEntries(rest) : null);
  };
  // Before htmx draws the answer, which may hold the same form, empty.
  xhr.addEventListener("readystatechange", () => xhr.readyState === xhr.DONE && [200, 204].includes(xhr.status) && forget());
});

function fill(field, values) {
  const state = () => (isTicked(field) ? field.checked : field.value);
  const before = state();
  if (!isTicked(field)) field.value = values[0] ?? "";
  else if (field.type === "checkbox" || values.includes(field.value)) field.checked = values.includes(field.value);
  if (state() !== before) field.closest("details")?.setAttribute("open", "");
  return state() !== before;
}

/** Returns whether that changed anything. */
export function restore(form) {
  if (!form) return false;
  let changed = false;
  for (const [name, { over, values, rows }] of Object.entries(recall(keyOf(form)) ?? {})) {
    putRowsBack(form, name, rows);
    const fields = named(form, name).filter((field) => !field.disabled);
    // A figure typed over 50 HP is not meant for a fighter who now has 12.
    const isCurrent = fields.some(isTicked) || same(over, fields.map(offered));
    for (const field of isCurrent ? fields : []) changed = fill(field, values) || changed;
  }
  showSwitched(form);
  return changed;
}

/** The draft's [name, value] pairs whose fields this form lacks, such as the rows that a preview had added. */
export function leftOver(form) {
  const draft = Object.entries(recall(keyOf(form)) ?? {});
  return draft.filter(([name]) => !named(form, name).length).flatMap(([name, { values }]) => values.map((value) => [name, value]));
}
