// A player's own panel is never pushed: it fetches itself again when its key changes, keeping what was typed.
import { restore } from "./drafts.js";
import { hold, release } from "./forms.js";

const TIME_TO_READ = 10_000;
const TIME_TO_NOTICE = 1000;
const ANSWERS = ".notice.error, .confirmation";
const panel = document.getElementById("panel");
let wanted = null;
let attempted = null;
let posting = false;
let posts = 0;
let answeredAt = 0;
let changesSincePress = 0;
let situation = panel && situationNow();

/** What the panel's buttons would act on: the round, the blow to answer, and what is declared. */
function situationNow() {
  const parts = panel.querySelectorAll("[name=round], [name=step], #declaration .success b, #finish, [data-status=over]");
  return JSON.stringify([...parts].map((part) => part.value ?? part.textContent));
}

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
  const before = situation;
  situation = situationNow();
  // A finger that is on its way, or tapping twice, meant the button that was there before.
  if (situation !== before) hold(TIME_TO_NOTICE);
  // The first change may be the work of a press that got no answer. After the next, it is too late to try again.
  if (situation !== before && ++changesSincePress > 1) document.querySelector("[data-complaint]")?.remove();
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
  const stillTrue = [...answers].filter((answer) => answer.matches(".error") || situationNow() === situation);
  (panel.querySelector("#bar") ?? panel.firstElementChild).prepend(...stillTrue);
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
  changesSincePress = 0;
  // If this press gets no answer, that of the one before must not pass for its own.
  if (detail.target === panel) for (const answer of panel.querySelectorAll(ANSWERS)) answer.remove();
  detail.xhr.addEventListener("loadend", () => {
    [posting, answeredAt] = [false, performance.now()];
    refreshPanel();
  });
});
// The answer to another press, such as a stance or a defence, redraws the whole panel too.
panel?.addEventListener("htmx:afterSwap", ({ detail }) => detail.target === panel && drawn());
// Whoever picks an action or a target has seen the new panel.
panel?.addEventListener("click", ({ target }) => target.type === "radio" && release());
if (panel) drawn();
