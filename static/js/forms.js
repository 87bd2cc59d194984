// Parts of a form that depend on a choice, lists put in order, and presses that must count once.
const SETTLING = 500;
const TIME_TO_SEE = 1500;
const momentNow = () => document.querySelector("[data-moment]")?.dataset.moment;
let settledAt = 0;
let pressedAt = -Infinity;
let clickHasPosted = false;
let moment = momentNow();

/** Show each [data-switched=NAME] only if its data-for lists the checked [data-switch=NAME]. */
export function showSwitched(root) {
  for (const part of root.querySelectorAll("[data-switched]")) {
    const chosen = root.querySelector(`[data-switch="${part.dataset.switched}"]:checked`)?.value;
    part.classList.toggle("shown", part.dataset.for.split(" ").map(decodeURIComponent).includes(chosen));
  }
}

document.addEventListener("change", ({ target }) => target.dataset.switch && showSwitched(target.form));
addEventListener("pageshow", () => showSwitched(document));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-move]");
  if (!button) return;
  const item = button.closest("li");
  const list = item.parentElement;
  // Past either end it comes round to the other.
  if (button.dataset.move === "up") list.insertBefore(item, item.previousElementSibling);
  else list.insertBefore(item, item.nextElementSibling ? item.nextElementSibling.nextElementSibling : list.firstChild);
  button.focus();
});

// A fast server shows the next round between the two halves of a double click, and the second would play it.
function settle() {
  const waiting = performance.now() < settledAt;
  for (const button of document.querySelectorAll("[data-once]")) button.ariaDisabled = waiting ? "true" : null;
}

/** Buttons marked data-once ignore presses for that long, and look disabled. */
export function hold(wait) {
  settledAt = Math.max(settledAt, performance.now() + wait);
  settle();
  setTimeout(settle, wait + 10);
}

export function release() {
  settledAt = 0;
  settle();
}

// Someone else has played on. A hand that was already on its way to the button meant the round before.
document.addEventListener("combat:placed", () => {
  const before = moment;
  moment = momentNow();
  if (moment !== before && performance.now() - pressedAt > TIME_TO_SEE) hold(TIME_TO_SEE);
});

document.addEventListener("htmx:beforeSend", ({ detail: { requestConfig } }) => {
  clickHasPosted ||= requestConfig.verb === "post" && ["click", "submit"].includes(requestConfig.triggeringEvent?.type);
});

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("[data-once]");
    if (event.detail === 1) clickHasPosted = false;
    // Whatever has moved under the pointer meanwhile, the second click is not for it.
    if (button?.ariaDisabled || (event.detail > 1 && (clickHasPosted || performance.now() < settledAt))) {
      event.preventDefault();
      return event.stopPropagation();
    }
    if (!button) return;
    pressedAt = performance.now();
    hold(Number(button.dataset.once) || SETTLING);
  },
  { capture: true },
);
for (const name of ["combat:placed", "htmx:afterSwap", "panel:drawn"]) document.addEventListener(name, settle, { capture: true });
