// Gives each POST an id. A retry or a double click has the same one, so the server carries it out once.
const DOUBLE_CLICK = 500;
const presses = new Map(); // the last one for each address

/** The revision is left out: a press whose answer was lost has raised it. */
const contentOf = (formData) => JSON.stringify([...formData].filter(([name]) => name !== "revision"));

document.addEventListener("htmx:configRequest", ({ detail: { verb, path, formData, headers, triggeringEvent } }) => {
  if (verb !== "post") return;
  // htmx may have held this click back until the request before it was answered.
  const pressedAt = triggeringEvent?.timeStamp ?? performance.now();
  const [last, content] = [presses.get(path), contentOf(formData)];
  if (last?.content !== content || pressedAt > last.repeatsUntil) {
    // `crypto.randomUUID` needs HTTPS.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    presses.set(path, { id, content, repeatsUntil: Infinity });
  }
  presses.get(path).pressedAt = pressedAt;
  headers["Press-Id"] = presses.get(path).id;
});

// We listen to the request itself: a push may take its button off the page before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const press = requestConfig.verb === "post" && presses.get(requestConfig.path);
  if (!press) return;
  xhr.addEventListener("load", () => {
    // A proxy that gives up waiting does not know whether it was done.
    if (xhr.status >= 500 || press.repeatsUntil !== Infinity) return;
    press.repeatsUntil = xhr.status < 400 ? Math.max(performance.now(), press.pressedAt + DOUBLE_CLICK) : 0;
    if (xhr.getResponseHeader("Repeated")) document.dispatchEvent(new Event("request:repeated"));
  });
});
