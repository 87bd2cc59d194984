// The dashboard's dialog, and the revision that its buttons carry.
const dialog = document.getElementById("dialog");
const page = document.getElementById("live").dataset;
let opener = "";
/** What was being written in a dialog that was closed, by its form's address. */
const drafts = new Map();
const draftKey = (field) => `${field.form?.getAttribute("action")} ${field.name}`;

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // A dialog's form has the revision that it was opened at; a button of the page, the one now shown.
  if (detail.verb === "post" && !detail.formData.has("revision")) detail.formData.set("revision", page.revision);
  if (!dialog.contains(detail.elt)) opener = detail.elt.id;
});

dialog.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  for (const field of dialog.querySelectorAll("textarea[name]")) field.value ||= drafts.get(draftKey(field)) ?? "";
  const typed = 'form :is(textarea, select, input:not([type="hidden"], [type="radio"], [readonly]))';
  const first = dialog.querySelector('[aria-invalid="true"]') ?? dialog.querySelector("[data-focus], input:checked[data-switch]");
  (first ?? dialog.querySelector(typed) ?? dialog.querySelector("[data-close]")).focus();
  dialog.querySelector(".errorlist, .notice.error")?.scrollIntoView({ block: "nearest" });
});

dialog.addEventListener("input", ({ target }) => target.matches("textarea") && drafts.set(draftKey(target), target.value));
dialog.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status >= 300 || detail.requestConfig.verb !== "post") return;
  for (const field of detail.elt.querySelectorAll("textarea")) drafts.delete(draftKey(field));
});

dialog.addEventListener("click", ({ target }) => target.closest("[data-close]") && dialog.close());
// The button that opened it may have been redrawn since.
dialog.addEventListener("close", () => document.getElementById(opener)?.focus({ preventScroll: true }));
document.addEventListener("combat:written", ({ detail }) => detail.close && dialog.close());
