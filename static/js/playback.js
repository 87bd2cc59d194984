// Plays lines out one by one. The page already holds the outcome: playback only covers it, so stopping is always safe.
import { StandIn } from "./stand-in.js";

const BEAT = 1200;
const SHORTEST_BEAT = 200;
const LONGEST_ROUND = 30_000;
const log = document.getElementById("log");
const scene = document.getElementById("scene");
const replay = document.getElementById("replay");
const skip = document.getElementById("skip");
const subtitle = document.getElementById("subtitle");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const holder = Object.assign(document.createElement("div"), { className: "stage-holder stand-in", inert: true });
let playing = null;
let timer;

export const stageNow = () => scene.firstElementChild.querySelector(".stage");
export const isPlaying = () => Boolean(playing);

function linesAfter({ step }) {
  const entries = [...log.querySelectorAll("[data-step]")].filter((entry) => Number(entry.dataset.step) > step);
  return entries.flatMap((entry) => [...entry.querySelectorAll(".log > li")]);
}

/** Plays what has happened since `before`, which is a step and its stage, unless nobody has acted. */
export function play(before) {
  stop();
  if (!replay || stillness.matches || document.hidden || !linesAfter(before).some((line) => line.dataset.actor)) return;
  playing = { before, shown: 0 };
  resume();
  showButtons();
  timer = setTimeout(advance, BEAT / 3);
}

/** A push may have redrawn the lines, or added some. */
export function resume() {
  const lines = linesAfter(playing.before);
  const earlier = linesAfter({ step: -1 }).filter((line) => !lines.includes(line));
  playing.standIn = new StandIn(playing.before.stage, stageNow(), lines, earlier);
  lines.forEach((line, index) => {
    line.classList.toggle("unplayed", index >= playing.shown);
    if (index < playing.shown) playing.standIn.play(index, { react: false });
  });
  holder.replaceChildren(playing.standIn.element);
  scene.append(holder);
  log.classList.add("playing");
}

function advance() {
  const { lines } = playing.standIn;
  if (playing.shown >= lines.length) return stop();
  const line = lines[playing.shown];
  line.classList.remove("unplayed");
  playing.standIn.play(playing.shown++, { react: true });
  showSubtitle(line);
  const beat = Math.max(Math.min(BEAT, LONGEST_ROUND / lines.length), SHORTEST_BEAT);
  timer = setTimeout(advance, line.matches(".quiet") ? beat / 2 : line.matches(".story") ? beat * 2 : beat);
}

/** A reader who watches the cards may have no room for the lines, and is not scrolled away. */
function showSubtitle(line) {
  subtitle.hidden = line.getBoundingClientRect().bottom < innerHeight || scene.getBoundingClientRect().bottom < 0;
  subtitle.firstElementChild.replaceChildren(line.cloneNode(true));
}

export function stop() {
  clearTimeout(timer);
  playing = null;
  holder.remove();
  subtitle.hidden = true;
  subtitle.firstElementChild.replaceChildren();
  log.classList.remove("playing");
  for (const line of log.querySelectorAll(".unplayed")) line.classList.remove("unplayed");
  showButtons();
}

export function showButtons() {
  if (!replay) return;
  const hadFocus = [replay, skip].includes(document.activeElement);
  skip.hidden = !playing;
  replay.hidden = Boolean(playing) || stillness.matches || !log.querySelector("[data-step] [data-actor]");
  if (hadFocus) (playing ? skip : replay).focus({ preventScroll: true });
}

// The two buttons take each other's place, so the second click of a double one is not meant for it.
skip?.addEventListener("click", ({ detail: clicks }) => clicks < 2 && stop());
subtitle.lastElementChild.addEventListener("click", stop);
document.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
document.addEventListener("visibilitychange", stop);
stillness.addEventListener("change", stop);
addEventListener("beforeprint", stop);
showButtons();
