// Gives each POST an id. A retry or a double click has the same one, so the server carries it out once.
import { recall, remember } from "./session.js";

const DOUBLE_CLICK = 500;
/** These differ after a press whose answer was lost, or in a dialog that is opened again. */
const INCIDENTAL = ["revision", "queued", "previewed", "csrfmiddlewaretoken"];
/** The round, or the blow to answer. A press whose answer was lost may itself have moved them on. */
const MOMENT = ["round", "step"];

const keyOf = (path) => `press ${path}`;

/** Whether the request comes from a button, such as Withdraw, that makes no use of what is typed. */
export const ignoresFields = ({ triggeringEvent }) => triggeringEvent?.submitter?.matches("[data-ignores-fields]");

/** Without the fields that play no part in this press: a redraw may have changed them before the retry. */
function contentOf({ elt: form, formData, triggeringEvent }) {
  const ignored = ignoresFields({ triggeringEvent }) ? ":is(input, select, textarea)" : "[data-switched]:not(.shown) *";
  const idle = [...form.querySelectorAll(`${ignored}[name]:not([type="hidden"])`)].map((field) => field.name);
  const left = [...INCIDENTAL, ...MOMENT, ...idle];
  return JSON.stringify([...formData].filter(([name]) => !left.includes(name)));
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { verb, path, headers, triggeringEvent } = detail;
  if (verb !== "post") return;
  // htmx may have held this click back until the request before it was answered.
  const pressedAt = performance.timeOrigin + (triggeringEvent?.timeStamp ?? performance.now());
  const [last, content] = [recall(keyOf(path)), contentOf(detail)];
  const moment = MOMENT.map((name) => detail.formData.get(name)).join();
  const isToldToRetry = document.querySelector("[data-complaint].error");
  const isSame = last?.content === content && (last.moment === moment || isToldToRetry);
  const repeats = isSame && pressedAt <= (last.repeatsUntil ?? Infinity);
  // `crypto.randomUUID` needs HTTPS.
  const press = repeats ? last : { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), content, moment };
  remember(keyOf(path), { ...press, pressedAt });
  headers["Press-Id"] = press.id;
});

// We listen to the request itself: a push may take its button off the page before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig: { path, headers } } }) => {
  xhr.addEventListener("load", () => {
    const press = recall(keyOf(path));
    // A proxy that gives up waiting does not know whether it was done.
    if (!press || press.id !== headers["Press-Id"] || "repeatsUntil" in press || xhr.status >= 500) return;
    const until = Math.max(performance.timeOrigin + performance.now(), press.pressedAt + DOUBLE_CLICK);
    remember(keyOf(path), xhr.status < 400 ? { ...press, repeatsUntil: until } : null);
    if (xhr.getResponseHeader("Repeated")) document.dispatchEvent(new CustomEvent("request:repeated", { detail: elt }));
  });
});
