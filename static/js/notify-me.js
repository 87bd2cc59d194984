// The button "Notify me": it subscribes this browser to Web Push, or says why it cannot.
import { ask, reasonOf } from "./requests.js";

const PATIENCE = 30_000;
const block = document.getElementById("notify-me");
const state = block.dataset;
const { unreachable, failed } = document.getElementById("notices").dataset;
const [onButton, offButton] = block.querySelectorAll("[data-turn]");
const key = Uint8Array.from(atob(state.key.replaceAll("-", "+").replaceAll("_", "/")), (one) => one.charCodeAt());
let busy = false;

/** Its message is the server's, or ours for a server that did not answer. */
class Refusal extends Error {}

function show(what) {
  for (const line of block.querySelectorAll("[data-says]")) line.hidden = line.dataset.says !== what;
  const hadFocus = document.activeElement.matches("[data-turn]");
  onButton.hidden = Boolean(state.on);
  offButton.hidden = !state.follows;
  if (hadFocus) (state.on ? offButton : onButton).focus();
}

function obstacle() {
  if (!isSecureContext) return "insecure";
  if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window) return "";
  // An iPad says that it is a Mac.
  const isApple = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  return isApple && !navigator.standalone ? "uninstalled" : "unsupported";
}

async function post(url, fields = {}) {
  const options = { method: "POST", body: new URLSearchParams(fields), signal: AbortSignal.timeout(PATIENCE) };
  const response = await ask(url, options).catch(() => Promise.reject(new Refusal(unreachable)));
  if (!response.ok) throw new Refusal((await reasonOf(response)) ?? failed);
}

async function current() {
  const worker = obstacle() ? null : await navigator.serviceWorker.getRegistration();
  return worker?.pushManager.getSubscription();
}

/** Not once the site's secret key has changed: the push service then refuses our messages. */
const hasOurKey = (subscription) => `${new Uint8Array(subscription.options.applicationServerKey)}` === `${key}`;

async function subscribe() {
  await navigator.serviceWorker.register(state.worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that the server does not use may have expired, and one for another key cannot be kept.
  const former = await pushManager.getSubscription();
  if (former && !(state.follows && hasOurKey(former))) await former.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
}

function save(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  return post(state.subscribe, { endpoint, ...keys, member: state.member });
}

async function turnOn() {
  if (obstacle()) return obstacle();
  show("working");
  // Before anything else is awaited: Safari asks only during the press.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return permission === "denied" ? "denied" : "unanswered";
  const tooLong = new Promise((_, reject) => setTimeout(reject, PATIENCE));
  const subscription = await Promise.race([subscribe(), tooLong]);
  try {
    await save(subscription);
  } catch (error) {
    // The server may have saved it. Without the answer's cookie, even signing out would not stop its notices.
    if (!state.follows) await subscription.unsubscribe().catch(() => {});
    throw error;
  }
  state.on = state.follows = "yes";
  return "on";
}

async function turnOff() {
  await post(state.unsubscribe);
  state.on = state.follows = "";
  await current().then((subscription) => subscription?.unsubscribe()).catch(() => {});
  return "stopped";
}

block.addEventListener("click", async ({ target, detail: clicks }) => {
  // The second click of a double click would land on the other button.
  if (!target.dataset.turn || busy || clicks > 1) return;
  busy = true;
  try {
    show(await (target === onButton ? turnOn() : turnOff()));
  } catch (error) {
    block.querySelector('[data-says="refused"]').textContent = error?.message;
    show(error instanceof Refusal ? "refused" : "failed");
  } finally {
    busy = false;
  }
});

// The server does not know that a permission was taken back, or that the reader has changed language.
if (state.on) {
  const subscription = await current().catch(() => null);
  if (!subscription || !hasOurKey(subscription) || Notification.permission !== "granted") {
    state.on = state.follows = "";
    show(window.Notification?.permission === "denied" ? "denied" : "off");
  } else if (state.language !== document.documentElement.lang) {
    await save(subscription).catch(() => {});
  }
}
