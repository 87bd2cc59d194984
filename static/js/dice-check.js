// Computes a combat's dice again, from the secret that the page shows. It takes no verdict from the site.
import { digestOf, sealOf, sealedFace } from "./sealed-dice.js";

const DICE_BETWEEN_PAUSES = 1000;
const FAULTS_SHOWN = 50;
const notice = document.getElementById("browser-check");
const [seal, secret, digest] = ["seal", "secret", "digest"].map((id) => document.getElementById(id).textContent);
const faults = new Set();

const text = (key, parts) => notice.dataset[key].replace(/\{(\w+)\}/g, (_, name) => parts[name]);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const say = (key, parts) => (notice.querySelector("p").textContent = text(key, parts));
const faceAt = (address, sides) => (sides >= 1 ? Number(sealedFace(secret, address, BigInt(sides))) : "?");

function compare(address, face, sealed) {
  if (face !== sealed) faults.add(text("face", { address, face, sealed }));
  return face === sealed;
}

/** The table of rolls, as the visitor reads it. */
function checkTable() {
  for (const row of document.querySelectorAll("[data-roll]")) {
    const right = [...row.querySelectorAll(".die")].map((die, index) => {
      const address = `${row.dataset.roll}/${index + 1}`;
      return compare(address, Number(die.textContent), faceAt(address, row.dataset.sides));
    });
    if (right.includes(false)) {
      row.lastElementChild.replaceChildren(element("b", { className: "bad", textContent: text("wrong") }));
    }
  }
}

/** Its list of dice, then those that its lines show. */
function checkStep({ number, dice, lines }) {
  const sealed = new Map(dice.map(({ address, sides }) => [address, faceAt(address, sides)]));
  for (const { address, face } of dice) compare(address, face, sealed.get(address));
  const words = lines.flatMap((line) => [...line.sentence, ...line.working.flat()]);
  for (const { die, face } of words.filter((word) => typeof word !== "string")) {
    if (sealed.has(die)) compare(die, face, sealed.get(die));
    else faults.add(text("unlisted", { step: number, face }));
  }
}

/** Returns the number of dice. */
async function checkSteps(steps) {
  let sincePause = 0;
  for (const step of steps) {
    checkStep(step);
    if ((sincePause += step.dice.length) >= DICE_BETWEEN_PAUSES) {
      sincePause = 0;
      await new Promise((resume) => setTimeout(resume)); // or a long combat would freeze a phone
    }
  }
  const dice = steps.flatMap((step) => step.dice);
  if (digestOf(dice) !== digest) faults.add(text("digest", { digest }));
  return dice.length;
}

async function check() {
  say("running");
  if (sealOf(secret) !== seal) faults.add(text("seal"));
  checkTable();
  const whole = await fetch(notice.dataset.export).then((response) => response.json()).catch(() => null);
  const count = whole?.steps && (await checkSteps(whole.steps));
  if (faults.size) {
    say("failed");
    notice.classList.add("error");
    const items = [...faults].slice(0, FAULTS_SHOWN).map((textContent) => element("li", { textContent }));
    notice.querySelector("ul").replaceChildren(...items);
    document.getElementById("site-verdict")?.remove();
  } else if (count === undefined) {
    say("broken");
  } else {
    say("passed", { count });
    notice.classList.add("success");
  }
}

check();
