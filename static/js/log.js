// The public log: which round it shows as the combat moves on, and when that is played out.
import { numberOf } from "./parts.js";
import { isPlaying, play, resume, showButtons, stageNow, stop } from "./playback.js";

const log = document.getElementById("log");
const live = document.getElementById("live").dataset;
const menu = document.getElementById("go-to");
const list = menu.querySelector("ol");
const news = document.getElementById("news");
const follows = !log.dataset.last;
const isPast = log.dataset.first === log.dataset.last;
const addressOf = (number) => `?round=${number}#round-${number}`;
const undoneNow = () => [...log.querySelectorAll(".undone")].map((step) => step.id);
let seen = {
  step: Number(document.getElementById("story").dataset.lastStep),
  stage: stageNow(),
  undone: undoneNow(),
  round: Number(live.round),
  latest: Number(list.dataset.latest),
};

document.addEventListener("combat:placed", ({ detail: { step, round, latest_round: latest } }) => {
  if (!latest) return stop();
  // The fighters that this page shows belong to a round that has been undone, or is now the latest.
  if (isPast && latest <= log.dataset.last) return location.reload();
  listRounds(latest);
  if (follows) follow(step, latest);
  if (round !== seen.round || latest !== seen.latest) tell(latest, round > seen.round || latest > seen.latest);
  seen = { step, stage: stageNow(), undone: undoneNow(), round, latest };
  showButtons();
});

function follow(step, latest) {
  if (step === seen.step) return isPlaying() && resume();
  const isUndo = undoneNow().some((id) => !seen.undone.includes(id));
  // One step may finish a round and begin the next: the end of the first must not go unseen.
  const first = Math.min(latest, seen.round);
  const hasMoved = first !== Number(log.dataset.first);
  if (hasMoved) showFrom(first);
  if (isUndo || latest > first + 1) stop();
  else if (isPlaying() && !hasMoved) resume();
  else play(seen);
}

function showFrom(first) {
  const goesBack = first < log.dataset.first;
  log.dataset.first = first;
  for (const round of [...log.children]) if (numberOf(round.id) < first) round.remove();
  Object.assign(document.getElementById("previous-round"), { href: addressOf(first - 1), hidden: first < 2 });
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = Number(link.textContent) === first ? "page" : null;
  history.replaceState(null, "", location.pathname); // it may have named the round that was the latest
  if (goesBack) document.dispatchEvent(new Event("combat:incomplete"));
}

/** In a long combat the list has only the rounds near this page's, and may stop short of the latest. */
function listRounds(latest) {
  const lastListed = () => Number(list.lastElementChild?.textContent ?? latest - 1);
  menu.querySelector("input")?.setAttribute("max", latest);
  if (lastListed() < Math.min(seen.latest, latest)) return;
  while (lastListed() > latest) list.lastElementChild.remove();
  for (let number = lastListed() + 1; number <= latest; number++) {
    const link = Object.assign(document.createElement("a"), { href: addressOf(number), textContent: number });
    list.appendChild(document.createElement("li")).append(link);
  }
}

function tell(latest, isNews) {
  news.firstElementChild.hidden = !isNews;
  news.querySelector("b").textContent = news.dataset.text.replace("{round}", latest);
}

document.getElementById("replay")?.addEventListener("click", async ({ currentTarget: button, detail: clicks }) => {
  if (clicks > 1) return;
  const { first } = log.dataset;
  const answer = document.createElement("div");
  await htmx.ajax("GET", `${button.dataset.url}?round=${first}`, { source: button, handler: (_, { xhr }) => (answer.innerHTML = xhr.responseText) }).catch(() => {});
  const stage = answer.querySelector(".stage");
  if (stage && first === log.dataset.first && !isPlaying()) play({ stage, step: Number(stage.parentElement.dataset.step) });
});

/** A bare `#round-3` never reaches the server. */
function openNamedRound() {
  const number = numberOf(location.hash.slice(1));
  if (!number || document.getElementById(`round-${number}`) || location.search === `?round=${number}`) return;
  location.replace(addressOf(number));
}

addEventListener("hashchange", openNamedRound);
document.addEventListener("click", ({ target }) => target.closest("#go-to :is(summary, form)") || (menu.open = false));
menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.firstElementChild.focus();
});
openNamedRound();
