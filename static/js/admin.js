// Names what Django's admin leaves nameless to a screen reader.
import "./csrf.js";
import "./menu.js";
import "./search.js";

// A box in a table of rows takes its column's name. The blank row that Django copies gets it too.
for (const table of document.querySelectorAll(".tabular table")) {
  const headings = [...table.tHead.rows[0].cells];
  for (const box of table.querySelectorAll("td :is(input:not([type=hidden]), select, textarea)")) {
    box.ariaLabel ??= headings[box.closest("td").cellIndex]?.textContent.trim();
  }
  for (const heading of headings) {
    if (!heading.textContent.trim()) heading.replaceWith(Object.assign(document.createElement("td"), { className: heading.className }));
  }
}

// Django draws its two-list selectors once the page has loaded.
addEventListener("load", () => setTimeout(() => {
  for (const icon of document.querySelectorAll("span.help-tooltip[aria-label]")) icon.role = "img";
}));
