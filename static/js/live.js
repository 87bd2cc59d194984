// Keeps a combat's page up to date. The socket only pushes; whatever it misses is fetched.
import { place, showAges } from "./parts.js";
import { refreshPanel } from "./panel.js";

const SILENCE = 40_000; // the server gives a sign of life every 15 s or so
const ASK_AGAIN = 10_000; // a busy server's Retry-After
const WITHDRAWN = 4403;

const page = document.getElementById("live").dataset;
const connection = document.getElementById("connection").dataset;
const log = document.getElementById("log").dataset;
let socket, watchdog, retry, askAgain;
let failures = 0;
let catchingUp = null;
let again = false;

function apply(snapshot, { whole }) {
  place(snapshot, { whole });
  page.revision = snapshot.revision;
  page.round = snapshot.round;
  refreshPanel(snapshot.panels);
}

function withdraw() {
  connection.state = "withdrawn";
  hangUp();
}

function readmit() {
  connection.state = "connecting";
  connect();
}

async function fetchPresent() {
  for (let tries = 0; tries < 5; tries++) {
    const from = log.last ? page.round : log.first;
    const response = await fetch(`${page.url}now/?from=${from}`, {
      headers: { "HX-Request": "true", "Accept-Language": document.documentElement.lang },
      signal: AbortSignal.timeout(20_000),
    });
    if ([403, 404].includes(response.status)) return withdraw();
    if (!response.ok) throw new Error(response.statusText);
    const snapshot = await response.json();
    if (connection.state === "withdrawn") readmit();
    if (snapshot.revision >= Number(page.revision)) return apply(snapshot, { whole: true });
  }
  location.reload(); // the site went back in time: a backup was restored
}

function catchUp() {
  // An answer already on its way may be from before whatever was just missed.
  again = Boolean(catchingUp);
  clearTimeout(askAgain);
  catchingUp ??= fetchPresent()
    .catch(() => {
      // The socket brings only the last few rounds, and would not show that older ones are missing.
      askAgain = setTimeout(catchUp, ASK_AGAIN * (1 + Math.random()));
      if (connection.state === "live") drop();
    })
    .finally(() => {
      catchingUp = null;
      if (again) catchUp();
    });
}

function receive(snapshot, { first }) {
  const shown = Number(page.revision);
  if (snapshot.revision === shown) return snapshot.panels && refreshPanel(snapshot.panels);
  if (snapshot.revision < shown && !first) return;
  // A push holds what changed since its base, in the last few rounds only, and nothing if it was too large.
  const gap = snapshot.base !== shown || Math.abs(snapshot.round - page.round) > 1;
  if (snapshot.parts && snapshot.revision > shown) apply(snapshot, { whole: false });
  if (gap) catchUp();
}

function hangUp() {
  clearTimeout(watchdog);
  clearTimeout(retry);
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
}

function drop() {
  if (connection.state === "withdrawn") return;
  hangUp();
  connection.state = "offline";
  const delay = Math.min(500 * 2 ** failures++, 8000) * (0.5 + Math.random() / 2);
  retry = setTimeout(() => {
    if (failures > 1) catchUp(); // behind a proxy that lets no socket through, this is all there is
    connect();
  }, delay);
}

function connect() {
  if (connection.state === "withdrawn") return;
  hangUp();
  const scheme = location.protocol.replace("http", "ws");
  socket = new WebSocket(`${scheme}//${location.host}${page.url}socket/?language=${document.documentElement.lang}`);
  watchdog = setTimeout(drop, SILENCE);
  let first = true;
  socket.onmessage = ({ data }) => {
    connection.state = "live";
    document.dispatchEvent(new Event("server:reached"));
    failures = 0;
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENCE);
    receive(JSON.parse(data), { first });
    first = false;
  };
  socket.onclose = ({ code }) => {
    drop();
    if (code === WITHDRAWN) catchUp(); // this browser may have a new session: a change of password gives one
  };
}

document.addEventListener("combat:written", ({ detail }) => {
  setTimeout(() => detail.revision > Number(page.revision) && catchUp(), connection.state === "live" ? 500 : 0);
});
// A request that got no answer may have been carried out.
document.addEventListener("request:unanswered", catchUp);
document.addEventListener("combat:incomplete", catchUp);
addEventListener("offline", drop);
addEventListener("online", connect);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (connection.state === "offline") connect();
  if (connection.state === "withdrawn") catchUp(); // its GM may have signed in again in another tab
});
showAges();
setInterval(showAges, 30_000);
connect();
