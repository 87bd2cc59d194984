// Puts pushed fragments in their places, keeping the focus and what is unfolded.
const log = document.getElementById("log");
const shown = new Map();
export const numberOf = (id) => Number(id.match(/^round-(\d+)$/)?.[1]);

function makeRound(id) {
  const number = numberOf(id);
  if (!(number >= log.dataset.first) || number > (log.dataset.last || Infinity)) return null;
  const comesAfter = "newestFirst" in log.dataset ? (other) => other < number : (other) => other > number;
  const next = [...log.children].find((round) => comesAfter(numberOf(round.id)));
  return log.insertBefore(Object.assign(document.createElement("div"), { id }), next ?? null);
}

function fill(element, html) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  const unfolded = [...element.querySelectorAll("details[open][id]")].map((details) => details.id);
  element.innerHTML = html;
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  htmx.process(element);
}

export function place(snapshot, { whole }) {
  const { parts, first_round } = snapshot;
  if (!log.dataset.last) {
    if ("newestFirst" in log.dataset) log.dataset.first = Math.min(log.dataset.first, first_round);
    // After a very long absence, show the last rounds rather than a log with a hole in it.
    if (whole && first_round > log.dataset.first) {
      log.dataset.first = first_round;
      for (const round of [...log.children]) if (numberOf(round.id) < first_round) round.remove();
    }
  }
  for (const [id, html] of Object.entries(parts)) {
    const element = document.getElementById(id) ?? makeRound(id);
    if (element && (shown.get(id) !== html || !element.firstChild)) fill(element, html);
    shown.set(id, html);
  }
  showAges();
  document.dispatchEvent(new CustomEvent("combat:placed", { detail: snapshot }));
}

/** "Awaited for 2 days" goes on counting. It is shown only after a day, whatever this device's clock says. */
export function showAges() {
  for (const time of document.querySelectorAll("time[data-since]")) {
    const days = Math.max(Math.floor((Date.now() - Date.parse(time.dateTime)) / 86_400_000), 1);
    const format = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit: "day", unitDisplay: "long" });
    time.textContent = format.format(days);
  }
}
