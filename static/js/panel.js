// A player's own panel is never pushed: it fetches itself again when its key changes, keeping what was typed.
import { restore } from "./drafts.js";

const TIME_TO_READ = 10_000;
const ANSWERS = ".notice.error, .confirmation";
const panel = document.getElementById("panel");
let wanted = null;
let attempted = null;
let posting = false;
let posts = 0;
let answeredAt = 0;

export async function refreshPanel(keys = wanted) {
  if (!panel || !keys) return;
  wanted = keys;
  const { key, fighter } = panel.firstElementChild.dataset;
  const goal = fighter ? (keys[fighter] ?? "gone") : JSON.stringify(keys);
  if (goal === key || goal === attempted || posting) return;
  attempted = goal;
  const postsBefore = posts;
  try {
    const response = await fetch(document.getElementById("live").dataset.url, {
      headers: { "HX-Request": "true", "Accept-Language": document.documentElement.lang },
    });
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    if (attempted !== goal) return;
    attempted = null;
    // A request sent meanwhile brings its own, newer panel.
    if (posts === postsBefore) replacePanel(html);
  } catch {
    attempted = null; // tried again at the next push, or on reconnecting
  }
}

function drawn() {
  restore(panel.querySelector("form[data-draft]"));
  panel.dispatchEvent(new Event("panel:drawn"));
}

function replacePanel(html) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const asked = panel.querySelector("#question [name=step]")?.value;
  // The answer to a press often comes with the very change that brings this new panel.
  const answers = performance.now() - answeredAt < TIME_TO_READ ? panel.querySelectorAll(ANSWERS) : [];
  panel.innerHTML = html;
  htmx.process(panel);
  (panel.querySelector("#bar") ?? panel.firstElementChild).prepend(...answers);
  drawn();
  // The round waits for this player, who may be reading the log further down.
  const question = panel.querySelector("#question");
  if (question && question.elements.step.value !== asked) question.scrollIntoView({ block: "nearest" });
  if (!focused) return;
  const same = focused.id ? `#${CSS.escape(focused.id)}` : `[name="${CSS.escape(focused.name)}"]:checked`;
  const field = panel.querySelector(same);
  field?.focus({ preventScroll: true });
  if (focused.selectionStart != null) field?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

panel?.addEventListener("htmx:beforeSend", ({ detail }) => {
  posting = true;
  posts++;
  // If this press gets no answer, that of the one before must not pass for its own.
  if (detail.target === panel) for (const answer of panel.querySelectorAll(ANSWERS)) answer.remove();
  detail.xhr.addEventListener("loadend", () => {
    [posting, answeredAt] = [false, performance.now()];
    refreshPanel();
  });
});
// The answer to another press, such as a stance or a defence, redraws the whole panel too.
panel?.addEventListener("htmx:afterSwap", ({ detail }) => detail.target === panel && drawn());
// The status is redrawn, so it only leads to the button, which keeps its state.
panel?.addEventListener("click", ({ target }) => target.id === "to-notices" && document.querySelector('#notify-me [data-turn="on"]').click());
if (panel) drawn();
