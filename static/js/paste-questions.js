// A declaration made by hand answers the paste's questions about that fighter.
const findings = document.getElementById("paste-findings");
const questionsFor = (path) => [...findings.querySelectorAll("[data-declare]")].filter((row) => row.dataset.declare === path);

const dialog = document.getElementById("dialog");
let asked = null; // it outlasts its row, since the dialog may take several actions

document.addEventListener("htmx:configRequest", ({ detail: { verb, path, formData } }) => {
  if (!dialog.open) asked = null;
  const line = questionsFor(path)[0]?.querySelector("blockquote");
  if (line) asked = { path, line: line.textContent };
  if (verb === "post" && asked?.path === path && !formData.has("drop")) formData.set("line", asked.line);
});

dialog.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (asked?.path !== detail.requestConfig.path || dialog.querySelector(".asked")) return;
  const quote = Object.assign(document.createElement("blockquote"), { className: "asked", textContent: asked.line });
  dialog.querySelector("#dialog-title").parentElement.after(quote);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig: { verb, path, formData } } }) => {
  if (verb !== "post" || xhr.status >= 300 || formData.has("drop") || !questionsFor(path).length) return;
  for (const row of questionsFor(path)) row.remove();
  if (!findings.querySelector(".findings li:not(.settled)")) findings.dispatchEvent(new Event("paste:settled"));
});
