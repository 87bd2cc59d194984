// Boxes that take one name each: once the last is filled, another appears.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".name-boxes > :last-child") || !target.value) return;
  const next = Object.assign(target.cloneNode(), { value: "" });
  next.ariaLabel = target.ariaLabel ?? target.labels[0].textContent.trim();
  next.removeAttribute("id");
  next.removeAttribute("aria-invalid");
  target.after(next);
});

// Enter picks a name. It must not send the whole sheet.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".name-boxes > :not(:last-child)")) return;
  event.preventDefault();
  event.target.nextElementSibling.focus();
});
