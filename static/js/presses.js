// Gives each POST an id. A retry or a double click has the same one, so the server carries it out once.
import { recall, remember } from "./session.js";

const DOUBLE_CLICK = 500;
/** These differ after a press whose answer was lost, or in a dialog that is opened again. */
const INCIDENTAL = ["revision", "queued", "previewed", "csrfmiddlewaretoken"];

const keyOf = (path) => `press ${path}`;

/** Whether the request comes from a button, such as Withdraw, that makes no use of what is typed. */
export const ignoresFields = ({ triggeringEvent }) => triggeringEvent?.submitter?.matches("[data-ignores-fields]");

/** Without the fields that play no part in this press: a redraw may have changed them before the retry. */
function contentOf({ elt: form, formData, triggeringEvent }) {
  const ignored = ignoresFields({ triggeringEvent }) ? ":is(input, select, textarea)" : "[data-switched]:not(.shown) *";
  const idle = [...form.querySelectorAll(`${ignored}[name]:not([type="hidden"])`)].map((field) => field.name);
  return JSON.stringify([...formData].filter(([name]) => !INCIDENTAL.includes(name) && !idle.includes(name)));
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { verb, path, headers, triggeringEvent } = detail;
  if (verb !== "post") return;
  // htmx may have held this click back until the request before it was answered.
  const pressedAt = performance.timeOrigin + (triggeringEvent?.timeStamp ?? performance.now());
  const [last, content] = [recall(keyOf(path)), contentOf(detail)];
  const repeats = last?.content === content && pressedAt <= (last.repeatsUntil ?? Infinity);
  // `crypto.randomUUID` needs HTTPS.
  const press = repeats ? last : { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), content };
  remember(keyOf(path), { ...press, pressedAt });
  headers["Press-Id"] = press.id;
});

// We listen to the request itself: a push may take its button off the page before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig: { path, headers } } }) => {
  xhr.addEventListener("load", () => {
    const press = recall(keyOf(path));
    // A proxy that gives up waiting does not know whether it was done.
    if (!press || press.id !== headers["Press-Id"] || "repeatsUntil" in press || xhr.status >= 500) return;
    const until = Math.max(performance.timeOrigin + performance.now(), press.pressedAt + DOUBLE_CLICK);
    remember(keyOf(path), xhr.status < 400 ? { ...press, repeatsUntil: until } : null);
    if (xhr.getResponseHeader("Repeated")) document.dispatchEvent(new Event("request:repeated"));
  });
});
