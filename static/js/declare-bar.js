// The bar at the foot of a player's page names what is chosen, and the page keeps clear of it.
import "./panel.js"; // first, since it puts a draft back

const panel = document.getElementById("panel");
const titleOf = (input) => input?.nextElementSibling.textContent;
const room = new ResizeObserver(([{ target }]) => {
  if (target.isConnected) document.documentElement.style.setProperty("--bar", `${target.offsetHeight}px`);
});

function nameChoice() {
  const choice = document.getElementById("choice");
  if (!choice) return;
  const picked = (name) => panel.querySelector(`input[name="${CSS.escape(name)}"]:checked`);
  const action = picked("action");
  const count = panel.querySelector(".shown [name=times]")?.value;
  const target = action && (titleOf(picked(`target:${action.value}`)) ?? (panel.querySelector("fieldset.shown") && "…"));
  const words = [titleOf(action), target].filter(Boolean).join(" → ");
  const text = count > 1 ? `${words} ×\u00a0${count}` : words;
  choice.textContent = words && choice.dataset.pattern.replace("{choice}", () => text);
}

function watch() {
  nameChoice();
  room.disconnect();
  const bar = document.getElementById("bar");
  if (bar) room.observe(bar);
}

/** After a press: what must be corrected, or else where the combat now stands, unless there is more to choose. */
function showOutcome({ detail: { target, requestConfig } }) {
  if (target !== panel || requestConfig.formData.has("stance")) return;
  const status = document.getElementById("status");
  const isRefused = panel.querySelector("#bar .error");
  const mistake = panel.querySelector(".errorlist, fieldset.shown:not(:has(:checked))");
  if (isRefused) mistake?.scrollIntoView({ block: "center" });
  else if (status && !mayGoOn(requestConfig.formData)) {
    status.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  }
}

function mayGoOn(sent) {
  const form = document.getElementById("declaration");
  const isSameRound = sent.get("round") === form.elements.round.value;
  return isSameRound && !sent.has("finish") && (sent.has("drop") || panel.querySelector("#bar [data-appends]"));
}

panel.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "declaration") return;
  // They were about the choice before.
  for (const answer of panel.querySelectorAll("#bar :is(.confirmation, .error)")) answer.remove();
  setTimeout(nameChoice); // once the chosen action's fields show
});
panel.addEventListener("panel:drawn", watch);
panel.addEventListener("htmx:afterSettle", showOutcome);
addEventListener("pageshow", nameChoice);
watch();
