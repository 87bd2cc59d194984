// The contents of the rules: finding a rule, marking the one being read, and the way back from a jump.
import { wordsOf } from "./search.js";

const [contents, form, back] = ["contents", "find-rule", "go-back"].map((id) => document.getElementById(id));
const list = contents.querySelector("ol");
const links = [...list.querySelectorAll("a")];
const headingOf = (link) => document.getElementById(link.hash.slice(1));

/** A rule's number, such as "P1" or "1", finds that rule alone. */
function matches() {
  const words = wordsOf(form.q.value);
  const numbered = links.filter(({ hash }) => {
    const [number, digits] = hash.toLowerCase().match(/(?<=^#)[a-z](\d+)$/) ?? [];
    return number && (words.includes(number) || [number, digits].includes(words.join("")));
  });
  const named = (link) => words.every((word) => wordsOf(link.textContent).join(" ").includes(word));
  return numbered.length ? numbered : links.filter(named);
}

function narrow() {
  const found = matches();
  for (const { parentElement: row } of links) row.hidden = !found.some((link) => row.contains(link));
  form.querySelector("small").hidden = found.length > 0;
}

function markPlace() {
  const current = links.findLast((link) => headingOf(link).getBoundingClientRect().top < 80);
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  document.getElementById("current-rule").textContent = current?.textContent ?? "";
  if (current && !list.matches(":hover")) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}

form.addEventListener("input", narrow);
// With no match, the form goes to the search of the catalogue, which reads the rules' text too.
form.addEventListener("submit", (event) => {
  const [first] = matches();
  if (first) event.preventDefault();
  first?.click();
});

let jumped = false;
document.addEventListener("click", ({ target }) => {
  const link = target.closest('main a[href^="#"]');
  if (!link) return;
  jumped = link.hash !== location.hash;
  if (contents.matches(":popover-open")) contents.hidePopover();
  form.reset();
  narrow();
});

function offerWayBack() {
  if (jumped) history.replaceState({ jumped }, "");
  jumped = false;
  back.hidden = !history.state?.jumped;
}
back.addEventListener("click", () => history.back());
for (const name of ["hashchange", "pageshow"]) addEventListener(name, offerWayBack);
for (const name of ["scroll", "pageshow"]) addEventListener(name, markPlace);
contents.addEventListener("toggle", markPlace);
