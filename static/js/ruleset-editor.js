// Sends each edit of a ruleset's draft, one request at a time, and redraws the page from the answer.
// See "The ruleset editor" in docs/pages.md.
import { completeNames } from "./formula-names.js";
import { morph } from "./morph.js";
import { ask, reasonOf } from "./requests.js";
import { listLost, notify, refuseAt } from "./ruleset-notices.js";
import { tryAgain } from "./ruleset-trial.js";

const [PAUSE, RETRY, PATIENCE, MOST_EDITS] = [400, 4000, 30_000, 20];
const [editor, form, question] = ["editor", "piece-form", "question"].map((id) => document.getElementById(id));
let state = JSON.parse(document.getElementById("editor-state").textContent);

/** Edits that are not sent yet, and those that are not answered yet. */
let [queue, sent] = [[], []];
/** The box that has been typed in since it got the focus. */
let typing = null;
/** Why what is in a box was refused, by its name. */
const refused = new Map();
/** While a box is being added, the keys that are meant for it. */
let early = null;
let [timer, afterwards, complaint] = [0, null, null];

const boxNamed = (name) => document.getElementById(`box-${name}`);
const valueOf = (box) => (box.type === "checkbox" ? (box.checked ? "on" : "") : box.value);
const isSaved = () => !queue.length && !sent.length;
const isTyped = (box) => box.matches("textarea, input:not([type=checkbox])");

function say(text, tone) {
  Object.assign(document.getElementById("saved"), { textContent: text, className: `chip ${tone}` });
}

function enqueue(edit, delay = 0) {
  if (queue.at(-1)?.name === edit.name && !edit.isButton && !queue.at(-1).isRetry) queue.pop();
  queue.push(edit);
  editor.ariaBusy = "true";
  say(editor.dataset.saving, "soft");
  sendIn(delay);
}

function sendIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(send, delay);
}

function save(box, final) {
  const label = box.ariaLabel ?? box.labels[0]?.textContent;
  enqueue({ name: box.name, value: valueOf(box), final, label, shown: box.selectedOptions?.[0].text }, final ? 0 : PAUSE);
}

function finishTyping() {
  if (typing) save(typing, true);
  typing = null;
}

/** Boxes go by their rank, which a button may change. So none is typed in until it is answered. */
function press(name, insists = false) {
  if (form.disabled) return;
  finishTyping();
  refused.clear();
  enqueue({ name, final: insists, isButton: true });
  document.activeElement.blur();
  form.disabled = true;
  early = name.endsWith(":add") ? [] : null;
}

/** In a list of choices or faces, it goes on to the next, or adds one. */
function enter(box) {
  const items = [...(box.closest(".texts")?.querySelectorAll("input, .add") ?? [])];
  const next = box.value ? items[items.indexOf(box) + 1] : null;
  if (next?.matches(".add")) press(next.name);
  else if (next) focusOn(next.name);
  else finishTyping();
}

function typeAhead(keys) {
  while (keys.length && !early && document.activeElement.matches("#piece-form :read-write")) {
    const [box, key] = [document.activeElement, keys.shift()];
    if (key === "Enter") enter(box);
    else {
      box.setRangeText(key, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  early?.push(...keys);
}

/** After a button's answer. Gives the keys that were typed meanwhile. */
function unlock() {
  const keys = early ?? [];
  [form.disabled, early] = [false, null];
  return keys;
}

async function send() {
  if (sent.length || !queue.length) return;
  sent = queue.splice(0, queue.filter((edit) => edit.isRetry).length || MOST_EDITS);
  const body = JSON.stringify({ seen: state.seen, edits: sent.map(({ name, value, final }) => ({ name, value, final })) });
  let [answer, reason] = [];
  try {
    const response = await ask(location.pathname, { method: "POST", body, keepalive: true, signal: AbortSignal.timeout(PATIENCE) });
    if (response.ok) answer = await response.json();
    else reason = await reasonOf(response);
  } catch {
    // It is tried again.
  }
  const edits = sent.splice(0);
  if (!answer) return fail(edits, reason);
  complaint?.remove();
  take(answer, edits);
  if (queue.length) return sendIn(queue.some((edit) => edit.final || edit.isButton) ? 0 : PAUSE);
  editor.ariaBusy = "false";
  afterwards?.();
  afterwards = null;
}

/** What was typed waits for another try, apart from what is typed next. A button must be pressed again. */
function fail(edits, reason) {
  const every = [...edits.map((edit) => ({ ...edit, isRetry: true })), ...queue];
  [queue, afterwards] = [every.filter((edit) => !edit.isButton), null];
  unlock();
  if (reason || queue.length < every.length) complaint = notify(reason ?? editor.dataset.notDone);
  say(queue.length ? editor.dataset.unsaved : editor.dataset.notDone, "bad");
  editor.ariaBusy = "false";
  clearTimeout(timer);
  timer = setTimeout(queue.length ? send : catchUp, RETRY);
}

function take(answer, edits) {
  if (answer.opens) {
    [queue, afterwards] = [[], null];
    return location.assign(answer.opens);
  }
  const pressed = edits.find((edit) => edit.isButton);
  if (answer.gone || (answer.stale && !wasSaved(edits, answer))) return giveWay(answer, edits);
  for (const { name } of edits) refused.delete(name);
  for (const [name, message] of Object.entries(answer.refusals)) refused.set(name, message);
  if (Object.keys(answer.refusals).length) afterwards = null;
  redraw(answer);
  answer.remarks.forEach((remark) => notify(remark, "success"));
  if (pressed) {
    const keys = unlock();
    focusOn(answer.focus || pressed.name);
    typeAhead(keys);
  }
  if (!answer.question) return;
  question.innerHTML = answer.question;
  question.returnValue = "";
  question.showModal();
}

/** Whether the first try was saved and only its answer was lost, so that the edits that wait can follow. */
function wasSaved(edits, { pieces }) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: pieces.form });
  const stored = (name) => content.getElementById(`box-${name}`);
  const values = new Map(edits.map(({ name, value }) => [name, value?.trim()]));
  const isStored = ({ name, isRetry }) => isRetry && stored(name) && valueOf(stored(name)) === values.get(name);
  const isUntouched = ({ name, isButton }) => values.has(name) || (!isButton && stored(name) && stored(name).defaultValue === boxNamed(name).defaultValue);
  return edits.every(isStored) && queue.every(isUntouched);
}

/** Someone else has changed this part: their work is shown, and ours is listed. */
function giveWay(answer, edits) {
  finishTyping();
  const every = [...edits, ...queue.splice(0)];
  const typed = new Map(every.filter((edit) => !edit.isButton).map((edit) => [edit.name, edit]));
  refused.clear();
  if (answer.pieces) redraw(answer);
  else say(answer.gone, "bad");
  unlock();
  form.disabled = Boolean(answer.gone);
  const isLost = ({ name, value }) => answer.gone || !boxNamed(name) || valueOf(boxNamed(name)) !== value.trim();
  const lost = [...typed.values()].filter(isLost);
  if (!lost.length && !every.some((edit) => edit.isButton)) return; // our own edit, whose answer went missing
  afterwards = null;
  document.activeElement.blur();
  const notice = notify(answer.gone ?? editor.dataset.stale);
  for (const { name, value, label, shown } of lost) {
    const putBack = () => boxNamed(name) && save(Object.assign(boxNamed(name), { value, checked: Boolean(value) }), true);
    listLost(notice, label, shown ?? value, !answer.gone && boxNamed(name) && putBack);
  }
}

function redraw({ pieces, state: next }) {
  const keeps = (box) => box === typing || queue.some(({ name }) => name === box.name) || (isTyped(box) && refused.has(box.name));
  for (const [piece, html] of Object.entries(pieces)) morph(document.getElementById(`piece-${piece}`), html, keeps);
  for (const [name, message] of refused) {
    refuseAt(boxNamed(name), message);
    if (!boxNamed(name) || !isTyped(boxNamed(name))) refused.delete(name);
  }
  if (queue.length) say(editor.dataset.saving, "soft");
  if (next.draft !== state.draft) tryAgain();
  state = next;
}

/** The control with this name, or the first box within what has it, with its text selected. */
function focusOn(name) {
  const within = [...form.querySelectorAll("input, select, textarea")].filter((one) => one.name === name || [".", ":"].some((sign) => one.name.startsWith(name + sign)));
  const control = within.find(isTyped) ?? within[0] ?? boxNamed(name);
  (control?.disabled ? control.parentNode.querySelector("button:enabled") : control)?.focus();
  control?.select?.();
}

/** For a tab that is looked at again: it shows what was changed elsewhere, before anything is typed. */
async function catchUp() {
  const seen = state;
  const answer = await ask(location.pathname).then((response) => response.json()).catch(() => ({}));
  if (answer.pieces && isSaved() && !typing && !question.open && seen === state) redraw(answer);
}

form.addEventListener("input", ({ target: box }) => {
  if (!isTyped(box)) {
    if (!box.dataset.confirm || confirm(box.dataset.confirm)) save(box, true);
    else box.value = box.querySelector("[selected]").value;
    return;
  }
  typing = box;
  if (!("lazy" in box.dataset)) save(box, false);
});
form.addEventListener("focusout", finishTyping);
document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (early && (key.length === 1 || key === "Enter") && !metaKey && ctrlKey === altKey) {
    early.push(key);
    event.preventDefault();
  } else if (key === "Enter" && target.matches("#piece-form input") && !event.isComposing) enter(target);
});

editor.addEventListener("click", (event) => {
  const button = event.target.closest("#piece-form button, #piece-sidebar button");
  if (!button || event.detail > 1) return;
  const { mends, from, confirm: warning } = button.dataset;
  if (mends && boxNamed(mends).value.trim() === from) {
    save(Object.assign(boxNamed(mends), { value: button.value }), true);
    boxNamed(mends).focus();
  } else if (!mends && (!warning || confirm(warning))) press(button.name);
});
question.addEventListener("close", () => question.returnValue && press(question.returnValue, true));

// A link waits for what was typed, so that the next page has it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  finishTyping();
  if (isSaved()) return;
  event.preventDefault();
  afterwards = () => location.assign(link.href);
  send();
});
addEventListener("beforeunload", (event) => {
  finishTyping();
  send();
  if (!isSaved()) event.preventDefault();
});
document.addEventListener("visibilitychange", () => (document.hidden ? (finishTyping(), send()) : catchUp()));
addEventListener("pageshow", ({ persisted }) => persisted && (unlock(), catchUp()));

completeNames(form, (box) => state.names[box.dataset.names]);
[form.disabled, editor.ariaBusy] = [false, "false"];
if (location.hash === "#new") {
  history.replaceState(null, "", location.pathname);
  focusOn(form.querySelector("input").name);
} else if (location.hash.startsWith("#box-")) {
  const box = document.getElementById(location.hash.slice(1));
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(box);
  box?.focus();
}
document.querySelector("#piece-sidebar [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
tryAgain();
