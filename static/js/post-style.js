// The sample post follows what staff type. The form is sent to a frame, which has a sandbox of its own.
const PAUSE = 400;
const form = document.getElementById("post-style");
let shown = document.querySelector(".post-sample iframe");
let coming;

function fit(frame) {
  const body = frame.contentDocument?.body;
  if (body) new ResizeObserver(() => (frame.style.height = `${body.offsetHeight + 2}px`)).observe(body);
}

/** In a new frame each time: the old one stays until then, and the Back button gains no step. */
function update() {
  coming?.remove();
  const frame = Object.assign(document.createElement("iframe"), { name: `sample-${Date.now()}`, title: shown.title, hidden: true });
  shown.after((coming = frame));
  frame.addEventListener("load", () => {
    // A page of error cannot be read from here.
    document.getElementById("no-preview").hidden = Boolean(frame.contentDocument);
    if (!frame.contentDocument) return frame.remove();
    frame.style.height = shown.style.height;
    shown.remove();
    [shown, coming, frame.hidden] = [frame, null, false];
    fit(frame);
  }, { once: true });
  const button = document.getElementById("show-sample");
  button.formTarget = frame.name;
  form.requestSubmit(button);
}

let waiting;
document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  clearTimeout(waiting);
  waiting = setTimeout(update, PAUSE);
});

// Or a preview could take the place of the saving that is under way.
form.addEventListener("submit", () => clearTimeout(waiting));

// A form that was refused holds something else than what is saved.
addEventListener("load", () => (form.querySelector(".errorlist") ? update() : fit(shown)));
