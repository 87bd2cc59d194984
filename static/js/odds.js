// Runs a simulation, or a search for a balance, and shows it as it goes. Dropping the request is what stops it on the server.
import { ask, linesOf, reasonOf } from "./requests.js";

const form = document.getElementById("run");
const report = document.getElementById("report");
const [status, progress, button] = ["[role=status]", "progress", "button"].map((part) => form?.querySelector(part));
let running = null;

function say(text) {
  if (status.textContent !== text) status.textContent = text; // a screen reader repeats whatever is set
}

/** Returns what is left to say. */
async function follow(signal) {
  const response = await ask(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)), signal });
  if (!response.ok) return (await reasonOf(response)) ?? form.dataset.broken;
  let last;
  for await (const line of linesOf(response)) {
    last = JSON.parse(line);
    if (last.html) report.innerHTML = last.html;
    progress.value = last.progress ?? last.fights ?? 0;
    say(last.status);
  }
  return last?.done ? last.status : form.dataset.broken;
}

async function run() {
  const { signal } = (running = new AbortController());
  Object.assign(button, { hidden: false, textContent: button.dataset.cancel });
  report.replaceChildren();
  progress.value = 0;
  say(form.dataset.starting);
  say(await follow(signal).catch(() => (signal.aborted ? form.dataset.cancelled : form.dataset.broken)));
  running = null;
  button.textContent = button.dataset.again;
  if ("waits" in form.dataset) report.scrollIntoView({ block: "nearest" });
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (running) running.abort();
  else run();
});
addEventListener("pagehide", () => running?.abort());
if (form && "waits" in form.dataset) Object.assign(button, { hidden: false, textContent: button.dataset.start });
else if (form) run();
