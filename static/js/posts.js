// One click both opens a post's preview, which htmx does, and copies it.
// Safari allows a copy only while the click is being handled, so neither way below waits for anything first.
const dialog = document.getElementById("dialog");

/** The first part of the post, in the HTML of its preview. */
const textIn = (html) => new DOMParser().parseFromString(html, "text/html").getElementById("post-text-1")?.value;

/** The clipboard API takes a promise of the text. */
async function copyWhenItComes(html) {
  const blob = html.then(textIn).then((text) => (text ? new Blob([text], { type: "text/plain" }) : Promise.reject()));
  blob.catch(() => {}); // the dialog says why there is nothing to copy
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

/** On plain HTTP there is only execCommand, which needs the text now: hence a request that blocks. */
async function copyAtOnce(button) {
  const request = new XMLHttpRequest();
  request.open("GET", button.getAttribute("hx-get"), false);
  request.setRequestHeader("HX-Request", "true");
  request.send();
  const text = textIn(request.responseText);
  if (!text) throw new Error("nothing to copy");
  const field = Object.assign(document.createElement("textarea"), { className: "unseen", value: text, readOnly: true });
  button.after(field);
  field.select();
  field.setSelectionRange(0, text.length); // iOS ignores select()
  const copied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  if (!copied) throw new Error("refused");
}

function report(copied) {
  const status = document.getElementById("post-status");
  if (!status || !document.getElementById("post-text-1")) return;
  status.className = `notice ${copied ? "success" : "error"}`;
  status.textContent = copied ? status.dataset.copied : status.dataset.failed;
}

// htmx fires this inside the click, just before it sends the button's request.
document.addEventListener("htmx:beforeSend", async ({ detail: { elt, xhr } }) => {
  if (!elt.matches("[data-copies-post]")) return;
  const html = new Promise((resolve) => xhr.addEventListener("loadend", () => resolve(xhr.responseText)));
  const attempt = navigator.clipboard?.write && window.ClipboardItem ? copyWhenItComes(html) : copyAtOnce(elt);
  const copied = await attempt.then(() => true, () => false);
  await html;
  if (xhr.status === 200) report(copied);
});

// Choosing another post redraws the dialog: stay on the field that was changed.
let changed = "";
dialog.addEventListener("change", ({ target }) => (changed = target.id.startsWith("post-") ? target.id : ""));
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === dialog && changed) document.getElementById(changed)?.focus();
  if (target === dialog) changed = "";
});
