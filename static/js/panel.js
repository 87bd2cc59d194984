// A player's own panel is never pushed: it fetches itself again when its key changes, keeping what was typed.
import { showSwitched } from "./forms.js";

const panel = document.getElementById("panel");
const touched = new Map();
let wanted = null;
let attempted = null;
let posting = false;
let posts = 0;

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

function replacePanel(html) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const asked = panel.querySelector("#question [name=step]")?.value;
  panel.innerHTML = html;
  htmx.process(panel);
  for (const field of panel.querySelectorAll("[name]:enabled")) {
    const before = touched.get(field.name);
    if (!before || (field.type === "radio" && field.value !== before.value)) continue;
    if (["radio", "checkbox"].includes(field.type)) field.checked = before.checked;
    else field.value = before.value;
    field.closest("details")?.setAttribute("open", "");
  }
  showSwitched(panel);
  // The round waits for this player, who may be reading the log further down.
  const question = panel.querySelector("#question");
  if (question && question.elements.step.value !== asked) question.scrollIntoView({ block: "nearest" });
  if (!focused) return;
  const same = focused.id ? `#${CSS.escape(focused.id)}` : `[name="${CSS.escape(focused.name)}"]:checked`;
  const field = panel.querySelector(same);
  field?.focus({ preventScroll: true });
  if (focused.selectionStart != null) field?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

panel?.addEventListener("input", ({ target }) => touched.set(target.name, target));
panel?.addEventListener("htmx:beforeSend", ({ detail }) => {
  posting = true;
  posts++;
  const declaring = detail.elt.id === "declaration";
  detail.xhr.addEventListener("loadend", () => {
    posting = false;
    if (declaring && detail.xhr.status === 200) touched.clear();
    refreshPanel();
  });
});
