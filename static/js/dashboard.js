// The dashboard's dialog, and the revision that its buttons carry.
import { discard, leftOver, restore } from "./drafts.js";
import { ignoresFields } from "./presses.js";
import "./styled-area.js";

const dialog = document.getElementById("dialog");
const page = document.getElementById("live").dataset;
let opener = "";

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // A dialog's form has the revision that it was opened at; a button of the page, the one now shown.
  if (detail.verb === "post" && !detail.formData.has("revision")) detail.formData.set("revision", page.revision);
  if (!dialog.contains(detail.elt)) opener = detail.elt.id;
});

// We listen to the request itself: a push may take its button off the page before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  xhr.addEventListener("load", async () => {
    const next = xhr.getResponseHeader("Opens-Dialog");
    if (!next || dialog.open) return;
    await htmx.ajax("get", next, { source: dialog, target: dialog });
    opener = "rule";
  });
});

// Enter would press the form's first button, which only rolls.
dialog.addEventListener("keydown", (event) => {
  const roll = event.target.form?.querySelector("[data-spends]");
  if (event.key !== "Enter" || !roll || !event.target.matches(`input:not([name="${roll.dataset.spends}"])`)) return;
  event.preventDefault();
  event.target.form.querySelector(".primary").click();
});

dialog.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  const form = dialog.querySelector("form[data-draft]");
  if (detail.requestConfig.verb === "get") resume(form);
  else if (ignoresFields(detail.requestConfig)) restore(form);
  const typed = 'form :is(textarea, select, input:not([type="hidden"], [type="radio"], [readonly]))';
  const first = dialog.querySelector('[aria-invalid="true"]') ?? dialog.querySelector("[data-focus], input:checked[data-switch]");
  (first ?? dialog.querySelector(typed) ?? dialog.querySelector("[data-close]")).focus();
  dialog.querySelector(".errorlist, .notice.error")?.scrollIntoView({ block: "nearest" });
});

/** Puts back what was typed before the dialog was last closed, and says so. */
function resume(form) {
  const more = form?.elements.preview ? leftOver(form) : [];
  if (!restore(form) && !more.some(([, value]) => value)) return;
  const saySo = () => dialog.querySelector("[data-resumed]")?.removeAttribute("hidden");
  saySo();
  if (!form.elements.preview) return;
  // In the form, so that the next press still sends them if this preview gets no answer.
  form.prepend(...more.map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value })));
  htmx.ajax("post", form.getAttribute("action"), { source: form, values: { preview: 1 } }).then(saySo, () => {});
}

dialog.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-resumed] button")) return;
  discard(target.form);
  htmx.ajax("get", target.form.getAttribute("action"), dialog);
});

dialog.addEventListener("click", ({ target }) => target.closest("[data-close]") && dialog.close());
// The button that opened it may have been redrawn since.
dialog.addEventListener("close", () => document.getElementById(opener)?.focus({ preventScroll: true }));
// Only its own form closes it: the late answer to a button of the page must not close one that was opened since.
dialog.addEventListener("combat:written", ({ detail }) => detail.close && dialog.close());
