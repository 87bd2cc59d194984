// The paste box. The paste stays in this page only, and is sent again when it must be read again.
const box = document.getElementById("paste-box");
const field = document.getElementById("paste-text");
const findings = document.getElementById("paste-findings");
const page = document.getElementById("live").dataset;
const MEANINGFUL_STYLE = /line-through|display: ?none|white-space(-collapse)?: ?(pre|break-spaces)/g;
let paste = null;
let last = ""; // the summary of the reading that is shown
let beforeLast = ""; // the summary that it was compared with
let unanswered = false; // Accept was pressed, and nothing has been heard since
let sent = false; // Accept was pressed on the reading that is shown, and its own answer has not come
let refreshedFor = null; // what had been accepted when the reading was last refreshed: one try for each
const choices = new Map(); // what the GM has ticked or unticked, to outlast a new reading

/** Browsers write each element's whole style into the clipboard, which is most of its size. */
function slimmed(html) {
  return html.replace(/ style="[^"]*"/g, (style) => {
    const kept = style.match(MEANINGFUL_STYLE);
    return kept ? ` style="${kept.join(";")}"` : "";
  });
}

/** Whether a request is our own refresh, which the GM did not ask for. */
const isRefresh = (request) => request.triggeringEvent?.type === "refresh";

const notice = (textContent) =>
  Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent });

function keep(text, type) {
  const file = new File([text], "paste", { type });
  if (file.size <= box.dataset.limit) {
    paste = file;
    return true;
  }
  findings.replaceChildren(notice(box.dataset.tooLarge));
  return false;
}

function forget(...kept) {
  paste = null;
  choices.clear();
  findings.replaceChildren(...kept);
}

function readKept() {
  field.value = "";
  box.requestSubmit();
}

document.addEventListener("paste", (event) => {
  const elsewhere = event.target !== field && event.target.closest?.("input, textarea, dialog");
  if (elsewhere || document.querySelector("dialog[open]")) return;
  // Into a text being typed, a paste is only a paste.
  if (event.target === field && field.selectionEnd - field.selectionStart < field.value.trim().length) return;
  event.preventDefault();
  const html = event.clipboardData.getData("text/html");
  const kept = html ? keep(slimmed(html), "text/html") : keep(event.clipboardData.getData("text/plain"), "text/plain");
  if (kept) readKept();
});

// A phone's keyboard may insert its clipboard as if it were typed.
field.addEventListener("input", ({ data, inputType }) => {
  const atOnce = inputType === "insertFromDrop" || (inputType === "insertText" && data?.length > 30);
  if (atOnce) box.requestSubmit();
});

document.getElementById("paste").addEventListener("htmx:configRequest", (event) => {
  const { elt, verb, formData } = event.detail;
  if (verb !== "post") return;
  if (elt === box) {
    if (!isRefresh(event.detail)) {
      if (field.value && !keep(field.value, "text/plain")) return event.preventDefault();
      beforeLast = last;
    }
    formData.set("last", isRefresh(event.detail) ? beforeLast || last : beforeLast);
  }
  if (paste) formData.set("paste", paste);
});

/** A row is the same if its fighter and its line are. */
const rowOf = (input) => [...input.closest("li").querySelectorAll("b, blockquote")].map((part) => part.textContent).join("\n");

findings.addEventListener("change", ({ target }) => {
  choices.set(rowOf(target), { label: target.labels[0].textContent, checked: target.checked });
});

findings.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  for (const input of findings.querySelectorAll("li input")) {
    const choice = choices.get(rowOf(input));
    if (choice?.label === input.labels[0].textContent) input.checked = choice.checked;
  }
  last = findings.querySelector('[name="last"]')?.value || last;
  const mayTakeFocus = !isRefresh(detail.requestConfig) || document.activeElement === document.body;
  if (target === findings && mayTakeFocus) findings.focus({ preventScroll: true });
  unanswered = sent = false;
});

findings.addEventListener("htmx:beforeSend", ({ target }) => (sent ||= target.matches("form")));

findings.addEventListener("click", ({ target }) => {
  if (target.dataset.paste === "again") readKept();
  if (target.dataset.paste !== "dismiss") return;
  htmx.trigger(box, "htmx:abort");
  forget();
  field.focus();
});

// Other names change what the paste says.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  const names = document.getElementById("other-names").getAttribute("hx-get");
  if (paste && xhr.status === 204 && xhr.responseURL.endsWith(names)) readKept();
});

findings.addEventListener("paste:settled", () => forget());

/** The names on the rows that would be lost if the round were played now. */
function waiting() {
  const names = [...findings.querySelectorAll("li.asks b, li:has(:checked) b")].map((name) => name.textContent || "?");
  return [...new Set(names)].join(", ");
}

const acceptedNow = () => document.querySelector("#agenda .controls")?.dataset.accepted;

/** Whether posts were accepted since this reading: by another GM, or here with the answer lost. */
function isOutdated() {
  const read = findings.querySelector("form:has(li)");
  return Boolean(read) && ![undefined, read.dataset.accepted].includes(acceptedNow());
}

function refresh() {
  unanswered = false;
  if (!isOutdated() || refreshedFor === acceptedNow()) return;
  refreshedFor = acceptedNow();
  htmx.trigger(box, "refresh");
}

findings.addEventListener("request:unanswered", ({ target }) => (unanswered ||= target.matches("form")));

const naming = (message, names) => message.replace("{names}", () => names);

document.addEventListener("htmx:confirm", (event) => {
  const names = "resolves" in event.target.dataset && waiting();
  const message = unanswered || isOutdated() ? box.dataset.unsure : box.dataset.unaccepted;
  if (!names) return;
  event.preventDefault();
  if (confirm(naming(message, names))) event.detail.issueRequest(true); // with no second question
});

// The round is set just after the parts are placed.
document.addEventListener("combat:placed", () =>
  queueMicrotask(() => {
    const readFor = findings.querySelector('[name="round"]')?.value ?? page.round;
    if (readFor !== page.round) {
      const [refusals, names] = [findings.querySelectorAll("#paste-refusal > :not(:has(button))"), waiting()];
      // In a combat that moves by itself, our own Accept may be what played the round.
      const message = sent ? box.dataset.maybeDropped : box.dataset.dropped;
      forget(...(refusals.length || !names ? refusals : [notice(naming(message, names))]));
    } else if (!document.querySelector("#paste .htmx-request")) {
      refresh();
    }
    // A combat that has ended has no controls.
    box.hidden = !document.querySelector("#agenda .controls");
  }),
);
