// Shows a colour and chosen files in the preview, before they are saved. The server works the colours out.
const form = document.getElementById("look");
const preview = document.getElementById("preview");
const { accent, picker } = form.elements;
const storedLogo = preview.querySelector("img").getAttribute("src");
const addresses = new WeakMap();

/** The address of the file chosen for that field, if the browser can show it. */
async function chosen(name) {
  const file = form.elements[name]?.files[0];
  if (!file) return null;
  if (!addresses.has(file)) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    addresses.set(file, image.decode().then(() => image.src, () => null));
  }
  const address = await addresses.get(file);
  return file === form.elements[name].files[0] ? address : chosen(name);
}

async function showPictures() {
  const banner = await chosen("banner");
  preview.style.setProperty("--picture", banner ? `var(--scrim), url("${banner}")` : "");
  preview.classList.toggle("no-picture", Boolean(form.elements.remove_banner?.checked));
  const logo = (await chosen("logo")) ?? (form.elements.remove_logo?.checked ? null : storedLogo);
  for (const image of preview.querySelectorAll("img")) {
    image.hidden = !logo;
    if (logo) image.src = logo;
  }
}

let asking = false;

/** One request at a time, since dragging in the picker gives dozens of colours a second. */
async function showColours() {
  if (asking) return;
  asking = true;
  const asked = accent.value;
  const answer = await fetch(`${form.dataset.colours}?${new URLSearchParams({ accent: asked })}`)
    .then((response) => response.json())
    .catch(() => ({ variables: {}, notes: [form.dataset.noPreview] }));
  asking = false;
  for (const [name, value] of Object.entries(answer.variables)) preview.style.setProperty(name, value);
  if (asked !== accent.value) return showColours();
  if (answer.accent) picker.value = answer.accent;
  const notes = answer.notes.map((textContent) => Object.assign(document.createElement("p"), { className: "notice", textContent }));
  document.getElementById("adjustments").replaceChildren(...notes);
}

form.addEventListener("change", showPictures);
showPictures();
if (accent) {
  picker.hidden = false;
  picker.addEventListener("input", () => {
    accent.value = picker.value;
    showColours();
  });
  accent.addEventListener("input", showColours);
  if (form.querySelector(".errorlist")) showColours();
}
