// The line to end one's post with follows what is chosen in the player's panel. The server writes it.
const panel = document.getElementById("panel");
let asked = 0;
let timer;

function show(place, { line, hint }) {
  const [offer, advice] = place.children;
  document.getElementById("own-line-text").textContent = line;
  advice.textContent = hint;
  offer.hidden = !line;
  advice.hidden = !hint;
  offer.querySelector("button").disabled = false;
}

async function refresh({ chosen }) {
  const place = document.getElementById("own-line");
  if (!place) return;
  const body = new FormData(document.getElementById("declaration"));
  // Until the player picks something, the chooser only shows a default: the line is for what is declared.
  if (!chosen && place.dataset.declared > 0) body.delete("action");
  const turn = ++asked;
  let answer = { line: "", hint: "" };
  try {
    const headers = { "Accept-Language": document.documentElement.lang };
    const response = await fetch(place.dataset.url, { method: "POST", body, headers });
    if (response.ok) answer = await response.json();
  } catch {
    // No line is better than one for the previous choice, and the page says when it is offline.
  }
  if (turn === asked && place.isConnected) show(place, answer);
}

panel.addEventListener("input", ({ target }) => {
  const button = document.querySelector("#own-line button");
  if (!button || target.form?.id !== "declaration") return;
  asked++;
  button.disabled = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, target.type === "radio" ? 0 : 250, { chosen: true });
});

new MutationObserver(() => refresh({ chosen: false })).observe(panel, { childList: true });
refresh({ chosen: false });
