// What every page does: copy buttons, and saying so when a request fails.
import { csrfHeader } from "./csrf.js";
import "./menu.js";
import "./presses.js";
import "./search.js";

const FORM_WITH_ERRORS = [409, 422];
const notices = document.getElementById("notices");

/** Show it in the open dialog, or else at the top of the page. */
function complain(text, level = "error") {
  // An earlier success must not pass for the answer to this press.
  for (const old of document.querySelectorAll("[data-complaint], #notices .success")) old.remove();
  const notice = Object.assign(document.createElement("p"), { className: `notice ${level}`, textContent: text });
  notice.dataset.complaint = "";
  notice.setAttribute("role", "alert");
  (document.querySelector("dialog[open]") ?? notices).prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** The clipboard API needs HTTPS or localhost; a selection works everywhere. */
async function copy(text, near) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = Object.assign(document.createElement("textarea"), { className: "unseen", value: text });
    near.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    near.focus();
    return copied;
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  if (!(await copy(source.value ?? source.textContent, button))) return complain(notices.dataset.copyByHand);
  source.dispatchEvent(new Event("copied", { bubbles: true }));
  button.dataset.label ??= button.textContent;
  button.textContent = `✓ ${notices.dataset.copied}`;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});

// A form that was refused comes back at its top, which may be far from the error.
document.querySelector("main :is(.notice.error, .errorlist)")?.scrollIntoView({ block: "center" });

// By now htmx has been through the page, and its buttons work.
addEventListener("DOMContentLoaded", () => document.documentElement.classList.add("ready"));

document.addEventListener("htmx:configRequest", (event) => {
  Object.assign(event.detail.headers, csrfHeader());
  if (event.detail.verb !== "get") document.querySelector("[data-complaint]")?.remove();
});

// We listen to the request itself: once a push has redrawn its button, htmx's events no longer reach the page.
document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr, requestConfig } }) => {
  for (const failure of ["error", "timeout"]) {
    xhr.addEventListener(failure, () => {
      complain(requestConfig.verb === "get" ? notices.dataset.unreachable : notices.dataset.unanswered);
      (target.isConnected ? target : document).dispatchEvent(new Event("request:unanswered", { bubbles: true }));
    });
  }
  xhr.addEventListener("load", () => {
    if (xhr.status < 400) return;
    // Our error pages, and the refusals of buttons, mark their explanation with data-reason.
    const reason = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-reason]");
    if (reason || !FORM_WITH_ERRORS.includes(xhr.status)) complain(reason?.textContent ?? notices.dataset.failed);
  });
});

for (const sign of ["server:reached", "htmx:afterOnLoad"]) {
  document.addEventListener(sign, () => {
    const complaint = document.querySelector("[data-complaint]");
    if (complaint?.textContent === notices.dataset.unreachable) complaint.remove();
  });
}

// Later, since the answer may close the dialog.
document.addEventListener("request:repeated", ({ detail: pressed }) => setTimeout(() => {
  const canPressAgain = pressed.getClientRects().length > 0;
  complain(canPressAgain ? notices.dataset.repeated : notices.dataset.alreadyDone, "success");
}));
