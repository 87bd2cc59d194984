// A copy of the stage that playback is free to change, line by line. The real one is never touched.
import { numberOf } from "./parts.js";

const REACTIONS = ["acting", "struck", "healed"];

const cardsOf = (stage) => new Map([...stage.querySelectorAll("[data-fighter]")].map((card) => [Number(card.dataset.fighter), card]));
const nameOf = (card) => card?.querySelector(".name").textContent;
const changesOf = (line, id) => JSON.parse(line.dataset.changes ?? "[]").filter((change) => change.fighter === id);
const roundOf = (line) => numberOf(line.closest("#log > *").id);
const sum = (changes) => changes.reduce((total, change) => total + change.amount, 0);

export class StandIn {
  /** `before` and `after` are the stage on either side of `lines`. The `earlier` ones count in the amounts. */
  constructor(before, after, lines, earlier) {
    this.element = after.cloneNode(true);
    this.lines = lines;
    this.earlier = earlier;
    this.health = after.dataset.health;
    this.round = Number(after.dataset.round);
    const [former, final] = [cardsOf(before), cardsOf(after)];
    this.fighters = [...cardsOf(this.element)].map(([id, card]) => {
      const [was, willBe] = [former.get(id), final.get(id)];
      const isNamed = (line) => line.textContent.includes(nameOf(willBe));
      const concerns = (line) => Number(line.dataset.actor) === id || changesOf(line, id).length > 0 || isNamed(line);
      // One who arrives or is transformed does so on the first line that gives that name.
      const appears = nameOf(was) === nameOf(willBe) ? -1 : lines.findIndex(isNamed);
      if (was) dress(card, was);
      else card.classList.add("unplayed");
      return { id, card, willBe, appears, settles: lines.findLastIndex(concerns) };
    });
    this.#showTotals(0);
  }

  /** Shows the outcome of one more line. */
  play(index, { react }) {
    const line = this.lines[index];
    const deed = this.lines.slice(0, index + 1).findLast((one) => !one.matches(".follows")) ?? line;
    for (const { card } of this.fighters) card.classList.remove(...REACTIONS);
    if (react) this.element.getBoundingClientRect(); // so that two blows on one card shake it twice
    for (const fighter of this.fighters) {
      const { id, card } = fighter;
      const changes = changesOf(line, id);
      const ofHealth = changes.filter((change) => change.gauge === this.health);
      if (sum(ofHealth) < 0) wound(card);
      if (index === fighter.appears || index === fighter.settles) this.#reveal(fighter, index);
      else for (const change of changes) move(card, change.gauge, change.amount);
      if (!react) continue;
      card.classList.toggle("acting", Number(deed.dataset.actor) === id);
      if (ofHealth.length) card.classList.add(sum(ofHealth) < 0 ? "struck" : "healed");
    }
    this.#showTotals(index + 1);
  }

  /** Like the real cards, they count one round, and not what opens the next before anyone has played in it. */
  #showTotals(played) {
    const line = this.lines[Math.max(played - 1, 0)];
    const round = Math.min(line ? roundOf(line) : Infinity, this.round);
    const told = [...this.earlier, ...this.lines.slice(0, played)].filter((one) => roundOf(one) === round);
    for (const { id, card } of this.fighters) {
      showAmounts(card, told.flatMap((one) => changesOf(one, id)).filter((change) => change.gauge === this.health));
    }
  }

  /** Its last card, less what the lines still to come do to it. */
  #reveal({ id, card, willBe, settles }, index) {
    dress(card, willBe);
    if (index < settles) card.classList.remove("out");
    const toCome = this.lines.slice(index + 1).flatMap((line) => changesOf(line, id));
    for (const change of toCome.reverse()) move(card, change.gauge, -change.amount);
  }
}

/** Its bars slide from where they were. */
function dress(card, model) {
  const widths = [...card.querySelectorAll("rect")].map((bar) => bar.getAttribute("width"));
  card.replaceChildren(...model.cloneNode(true).childNodes);
  card.dataset.gauges = model.dataset.gauges ?? "";
  card.classList.toggle("out", model.classList.contains("out"));
  card.classList.remove("unplayed");
  if (!card.isConnected) return;
  card.querySelectorAll("rect").forEach((bar, rank) => widths[rank] && bar.animate([{ width: widths[rank], offset: 0 }], 500));
}

/** A veiled fighter who takes a blow is no longer unhurt, though its next word is not known yet. */
function wound(card) {
  const lastStep = card.querySelector(".steps .full:last-child");
  if (!lastStep) return;
  lastStep.classList.remove("full");
  card.querySelector(".health").textContent = "…";
}

/** A veiled fighter has no gauge to move: its word changes with its last line. */
function move(card, key, amount) {
  const gauge = card.querySelectorAll(".gauge")[(card.dataset.gauges ?? "").split(" ").indexOf(key)];
  const figures = gauge?.lastElementChild.textContent.match(/^(-?\d+)\/(\d+)(.*)/s);
  if (!figures) return;
  const maximum = Number(figures[2]);
  const value = Math.min(Math.max(Number(figures[1]) + amount, 0), maximum);
  gauge.lastElementChild.textContent = `${value}/${maximum}${figures[3]}`;
  gauge.querySelector("rect")?.setAttribute("width", `${Math.ceil((100 * value) / maximum)}%`);
  gauge.querySelectorAll(".pips i").forEach((pip, rank) => (pip.className = rank < value ? "kept" : "spent"));
}

function showAmounts(card, changes) {
  const lost = -sum(changes.filter((change) => change.amount < 0));
  const gained = sum(changes.filter((change) => change.amount > 0));
  const upTo = changes.some((change) => change.up_to) ? "≤\u00a0" : "";
  const amounts = [lost && ["bad", `−${lost}`], gained && ["good", `${upTo}+${gained}`]].filter(Boolean);
  const badges = amounts.map(([className, textContent]) => Object.assign(document.createElement("b"), { className, textContent }));
  card.querySelector(".totals").replaceChildren(...badges);
}
