// The toolbar of a box of narration puts BBCode around the selection, and the server previews it.
import { csrfHeader } from "./csrf.js";

const PAUSE = 300;
const ADDRESS = /^(https?:\/\/|www\.)\S+$/i;
const SHORTCUTS = { b: "b", i: "i", k: "url" };

/** As typing would, so that Ctrl+Z undoes it. */
function replace(box, start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  box.setRangeText(text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A second press takes the tags off again. */
function wrap(box, tag, option) {
  const { selectionStart: start, selectionEnd: end, value } = box;
  const words = value.slice(start, end);
  const needsAddress = tag === "url" && !ADDRESS.test(words);
  const opening = `[${tag}${needsAddress ? "=https://" : option ? `=${option}` : ""}]`;
  const closing = `[/${tag}]`;
  if (value.endsWith(opening, start) && value.startsWith(closing, end)) {
    replace(box, start - opening.length, end + closing.length, words);
    return box.setSelectionRange(start - opening.length, end - opening.length);
  }
  replace(box, start, end, opening + words + closing);
  // Selected, so that a pasted address takes its place.
  if (needsAddress) box.setSelectionRange(start + "[url=".length, start + opening.length - 1);
  else box.setSelectionRange(start + opening.length, end + opening.length);
}

/** With no answer there is no preview, rather than one of an older text. */
async function preview(area) {
  const box = area.querySelector("textarea");
  const text = box.value;
  const request = { method: "POST", headers: csrfHeader(), body: new URLSearchParams({ text }), redirect: "error" };
  const answer = /\[|:\/\/|www\./i.test(text) && (await fetch(area.dataset.preview, request).catch(() => null));
  const html = answer?.ok ? await answer.text() : "";
  if (box.value !== text) return;
  area.querySelector(".styled-preview").hidden = !html;
  area.querySelector(".story").innerHTML = html;
}

let waiting;
document.addEventListener("input", ({ target }) => {
  const area = target.closest(".styled-area");
  if (!area) return;
  clearTimeout(waiting);
  waiting = setTimeout(preview, PAUSE, area);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".styled-area [data-tag]");
  if (button) wrap(button.closest(".styled-area").querySelector("textarea"), button.dataset.tag, button.dataset.option);
});

document.addEventListener("keydown", (event) => {
  const tag = (event.ctrlKey || event.metaKey) && !event.altKey && SHORTCUTS[event.key];
  if (!tag || !event.target.matches(".styled-area textarea")) return;
  event.preventDefault();
  wrap(event.target, tag);
});

// A box may open with a text: a phase's, a draft, or one that was refused.
const previewAll = (root) => root.querySelectorAll(".styled-area").forEach(preview);
document.addEventListener("htmx:afterSettle", ({ target }) => previewAll(target));
previewAll(document);
