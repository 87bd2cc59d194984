// What the editor has to say about an edit that was refused, or that did more than was asked.
const notices = document.getElementById("editor-notices");
const words = document.getElementById("editor").dataset;

const element = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });

function button(text, act) {
  return Object.assign(element("button", "link", text), { type: "button", onclick: act });
}

/** It stays until it is closed, and replaces one that says the same. */
export function notify(text, level = "error") {
  [...notices.children].find((one) => one.children.length === 2 && one.firstChild.textContent === text)?.remove();
  const notice = element("div", `notice ${level}`);
  notice.append(element("p", "", text), button(words.close, () => notice.remove()));
  notices.append(notice);
  return notice;
}

/** What was typed and not saved stays on the page. `putBack` is given if its box is still there. */
export function listLost(notice, label, value, putBack) {
  const line = element("p", "lost", `${label} · `);
  line.append(element("code", "", value || "—"), " ");
  if (putBack) line.append(button(words.putBack, () => (putBack(), notice.children.length > 3 ? line.remove() : notice.remove())));
  notice.lastChild.before(line);
}

export function refuseAt(control, message) {
  const host = control?.closest("#piece-form :is(.as-row, .field, .scroll, .as-section)");
  if (!host) return notify(message);
  if (control.matches("input, textarea")) control.ariaInvalid = "true";
  host.append(Object.assign(element("p", "fault", message), { role: "alert" }));
}
