// The status is redrawn, so its "Notify me" presses the button further down, and repeats what that one answers.
const panel = document.getElementById("panel");
const block = document.getElementById("notify-me");
let wasPressed = false;

function repeatAnswer() {
  const place = document.getElementById("notices-answer");
  if (place && wasPressed) place.textContent = block.querySelector("[data-says]:not([hidden])")?.textContent ?? "";
}

panel.addEventListener("click", (event) => {
  if (event.target.id !== "to-notices") return;
  event.preventDefault();
  wasPressed = true;
  block.querySelector('[data-turn="on"]').click();
});
panel.addEventListener("panel:drawn", repeatAnswer);
new MutationObserver(repeatAnswer).observe(block, { subtree: true, attributeFilter: ["hidden"] });
