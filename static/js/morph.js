// Makes an element show new HTML by changing only what differs, so that focus, the caret and open details stay.
const FIELDS = "input, select, textarea";

/** `keeps(field)` says whether what is in that field is newer than the HTML. */
export function morph(target, html, keeps) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(target, template.content, keeps);
}

function morphChildren(target, source, keeps) {
  const unused = [...target.childNodes];
  const pairs = [...source.childNodes].map((next) => {
    const rank = unused.findIndex((old) => old.nodeName === next.nodeName && old.id === next.id && kindOf(old) === kindOf(next));
    return [rank < 0 ? null : unused.splice(rank, 1)[0], next];
  });
  unused.forEach((old) => old.remove());
  let place = target.firstChild;
  for (const [old, next] of pairs) {
    // Moving an element takes the focus from it, so what stands before it is moved instead.
    if (old?.contains(document.activeElement)) place = old;
    if (old) morphNode(old, next, keeps);
    if (old === place && old) place = old.nextSibling;
    else target.insertBefore(old ?? next, place);
  }
}

const kindOf = (node) => node.classList?.[0];

function morphNode(old, next, keeps) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  const isField = old.matches(FIELDS);
  const { value, checked } = isField && keeps(old) ? old : next;
  const opens = next.matches("[data-open]") && !old.matches("[data-open]");
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    if (["open", "aria-activedescendant"].includes(name)) continue; // these are the user's
    if (!next.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== next.getAttribute(name)) old.setAttribute(name, next.getAttribute(name));
  }
  if (opens) old.open = true;
  morphChildren(old, next, keeps);
  if (isField && old.value !== value) old.value = value;
  if (old.type === "checkbox") old.checked = checked;
}
