// Gives each POST an id. A retry or a double click has the same one, so the server carries it out once.
const DOUBLE_CLICK = 500;
const presses = new Map(); // the last one for each address

/** The revision is left out: a press whose answer was lost has raised it. */
const contentOf = (formData) => JSON.stringify([...formData].filter(([name]) => name !== "revision"));

document.addEventListener("htmx:configRequest", ({ detail: { verb, path, formData, headers } }) => {
  if (verb !== "post") return;
  const [last, content] = [presses.get(path), contentOf(formData)];
  if (last?.content !== content || performance.now() > last.repeatsUntil) {
    // `crypto.randomUUID` needs HTTPS.
    presses.set(path, { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), content });
  }
  presses.get(path).repeatsUntil = Infinity;
  headers["Press-Id"] = presses.get(path).id;
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const press = presses.get(requestConfig.path);
  // A proxy that gives up waiting does not know whether it was done.
  if (!press || press.id !== requestConfig.headers["Press-Id"] || xhr.status >= 500) return;
  if (xhr.getResponseHeader("Repeated") && !press.answered) document.dispatchEvent(new Event("request:repeated"));
  Object.assign(press, { answered: true, repeatsUntil: xhr.status < 400 ? performance.now() + DOUBLE_CLICK : 0 });
});
