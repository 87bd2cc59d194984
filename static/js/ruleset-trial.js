// The trial beside the editor's forms. It never holds typing up: a newer request drops the one under way.
import { morph } from "./morph.js";
import { ask, linesOf, reasonOf } from "./requests.js";
import { recall, remember } from "./session.js";

const DUELS_AFTER = 700;
const [panel, report, failure, duels] = ["trial", "trial-report", "trial-failure", "duels"].map((id) => document.getElementById(id));
const [title, result, warning] = duels.children;
const { url, action, defence } = panel.dataset;
const newSeed = () => Math.floor(Math.random() * 1e9);

const picks = { ...recall(url), seed: newSeed(), ...(action && { action, defence: "" }), ...(defence && { defence, action: "" }) };
let [asking, duelling, duelled] = [null, null, ""];

export async function tryAgain() {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  panel.ariaBusy = "true";
  try {
    const response = await ask(`${url}?${new URLSearchParams(picks)}`, { signal });
    if (response.ok) morph(report, await response.text(), (field) => field.type === "text" && field === document.activeElement);
    failure.textContent = response.ok ? "" : ((await reasonOf(response)) ?? panel.dataset.broken);
    if (response.ok) duel();
  } catch {
    if (signal.aborted) return;
    failure.textContent = panel.dataset.broken;
  }
  panel.ariaBusy = "false";
}

/** Only when the rules or the fighters have changed. Dropping the request stops the duels on the server. */
async function duel() {
  const form = report.querySelector("form");
  const asked = ["actor", "target", "action", "defence"].map((name) => [name, form.elements[name]?.value ?? ""]);
  const key = JSON.stringify([form.dataset.rules, asked.filter(([name]) => name !== "action")]);
  duels.hidden = !("playable" in form.dataset);
  if (key === duelled || duels.hidden) return;
  duelling?.abort();
  const { signal } = (duelling = new AbortController());
  [duelled, result.textContent, warning.textContent] = [key, panel.dataset.playing, ""];
  let last;
  try {
    await new Promise((resolve) => setTimeout(resolve, DUELS_AFTER));
    const response = await ask(`${panel.dataset.duels}?${new URLSearchParams(asked)}`, { method: "POST", signal });
    for await (const line of response.ok ? linesOf(response) : []) {
      last = JSON.parse(line);
      [title.textContent, result.textContent, warning.textContent] = [last.title ?? title.textContent, last.status, last.warning ?? ""];
    }
  } catch {
    if (signal.aborted) return;
  }
  if (!last?.done) result.textContent = panel.dataset.broken;
  if (!last?.done || !last.title) duelled = "";
}

report.addEventListener("input", ({ target }) => {
  picks[target.name] = target.value;
  if (target.name === "actor") delete picks.entry;
  remember(url, { actor: picks.actor ?? "", target: picks.target ?? "", action: picks.action ?? "" });
  tryAgain();
});
report.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
report.addEventListener("click", ({ target }) => {
  if (target.id !== "trial-again") return;
  picks.seed = newSeed();
  tryAgain();
});
addEventListener("pagehide", () => duelling?.abort());

if (action) remember(url, { ...recall(url), action });
