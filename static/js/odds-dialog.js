// New odds are not a new dialog: the dashboard must leave the focus where it is.
document.addEventListener("htmx:afterSwap", (event) => event.target.id === "odds" && event.stopPropagation(), { capture: true });
