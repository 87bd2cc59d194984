// The site's bar, here and in the admin, and any other button that unfolds something.
function closeLists(except) {
  for (const list of document.querySelectorAll("nav.site details[open]")) if (!list.contains(except)) list.open = false;
}

document.addEventListener("click", ({ target }) => {
  const toggle = target.closest("[data-toggle]");
  if (toggle) toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  closeLists(target);
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest("nav.site details")?.querySelector("summary").focus();
  closeLists(null);
});
