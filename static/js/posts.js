// One click both opens a post's preview, which htmx does, and copies it. Only a real copy is recorded.
// Safari allows a copy only while the click is being handled, so neither way below waits for anything first.
import { sendReceipt } from "./post-receipts.js";

const dialog = document.getElementById("dialog");

/** The first part that has not been copied, in the HTML of a preview. */
function nextPart(html) {
  const part = new DOMParser().parseFromString(html, "text/html").querySelector(".part[data-next]");
  if (!part) throw new Error("nothing to copy");
  return part;
}

const textOf = (part) => part.querySelector("textarea[id]").value;
const receiptForm = (part) => part.ownerDocument.getElementById("post-receipt");

/** The clipboard API takes a promise of the text. */
async function copyWhenItComes(html) {
  const part = html.then(nextPart);
  const blob = part.then((found) => new Blob([textOf(found)], { type: "text/plain" }));
  blob.catch(() => {}); // the dialog says why there is nothing to copy
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  return part;
}

/** On plain HTTP there is only execCommand, which needs the text now: hence a request that blocks. */
async function copyAtOnce(button) {
  const request = new XMLHttpRequest();
  request.open("GET", button.getAttribute("hx-get"), false);
  request.setRequestHeader("HX-Request", "true");
  request.send();
  const part = nextPart(request.responseText);
  const text = textOf(part);
  const field = Object.assign(document.createElement("textarea"), { className: "unseen", value: text, readOnly: true });
  button.after(field);
  field.select();
  field.setSelectionRange(0, text.length); // iOS ignores select()
  const copied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  if (!copied) throw new Error("refused");
  return part;
}

/** In a child, since htmx resets the class of an element with an id just after a swap. */
function say(status, text, tone) {
  status?.replaceChildren(Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text }));
}

let latest; // only the part that is on the clipboard now speaks in the status line

/** `part` is on the clipboard. It may belong to a document of its own, parsed from the preview's HTML. */
function noteCopy(part) {
  const shown = [...document.querySelectorAll(".part")].find((one) => textOf(one) === textOf(part));
  const status = shown && document.getElementById("post-status");
  const form = receiptForm(part);
  latest = part;
  shown?.querySelector(".part-copied")?.removeAttribute("hidden");
  say(status, part.dataset.copied, "success");
  if (!form) return;
  const fields = { url: form.getAttribute("action"), receipt: form.elements.receipt.value, part: part.dataset.part };
  status?.removeAttribute("data-outcome");
  sendReceipt(fields, (outcome) => {
    if (!status || latest !== part || status.dataset.outcome === outcome) return;
    status.dataset.outcome = outcome;
    if (outcome === "recorded") say(status, part.dataset.copied, "success");
    else say(status, `${part.dataset.copied} ${status.dataset[outcome]}`, "error");
  });
}

// htmx fires this inside the click, just before it sends the button's request.
document.addEventListener("htmx:beforeSend", async ({ detail: { elt, xhr } }) => {
  if (!elt.matches("[data-copies-post]")) return;
  const html = new Promise((resolve) => xhr.addEventListener("loadend", () => resolve(xhr.responseText)));
  const attempt = navigator.clipboard?.write && window.ClipboardItem ? copyWhenItComes(html) : copyAtOnce(elt);
  const part = await attempt.catch(() => null);
  await html; // the preview must be of the post as it was before this copy
  if (part) return noteCopy(part);
  const status = document.getElementById("post-status");
  if (xhr.status === 200 && document.querySelector(".part")) say(status, status.dataset.failed, "error");
});

// A part's own button: see site.js.
document.addEventListener("copied", ({ target }) => target.closest(".part") && noteCopy(target.closest(".part")));

/** Whether the selection goes from the part's first line to its last, in its text or in its preview. */
function isSelected(part) {
  const field = part.querySelector("textarea[id]");
  if (document.activeElement === field) {
    const { selectionStart: start, selectionEnd: end, value } = field;
    if (!value.includes("\n")) return end - start === value.length; // HTML
    return start < value.indexOf("\n") && end > value.lastIndexOf("\n") + 1;
  }
  const { firstElementChild, lastElementChild } = part.querySelector(".post-preview");
  return [firstElementChild, lastElementChild].every((line) => getSelection().containsNode(line, true));
}

// A copy by hand. A line taken from the post, to quote it, does not count.
document.addEventListener("copy", () => [...document.querySelectorAll(".part")].filter(isSelected).forEach(noteCopy));

// Choosing another post redraws the dialog: stay on the field that was changed.
let changed = "";
dialog?.addEventListener("change", ({ target }) => (changed = target.id.startsWith("post-") ? target.id : ""));
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === dialog && changed) document.getElementById(changed)?.focus();
  if (target === dialog) changed = "";
});
