// Tells the server which posts were copied. A receipt waits in this browser until the server has answered,
// through a lost connection or a reload. Sending one twice does no harm.
import { csrfHeader } from "./csrf.js";

const PREFIX = "post-receipt:";
const RETRY = 5000;
const waiting = new Map(); // from a receipt, as JSON, to what to call with the outcome
let timer;

/** Storage can be refused or full: a receipt then lasts as long as the page. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

async function send(receipt) {
  const { url, ...fields } = JSON.parse(receipt);
  const headers = { "HX-Request": "true", ...csrfHeader() };
  const request = { method: "POST", headers, body: new URLSearchParams(fields), signal: AbortSignal.timeout(2 * RETRY) };
  const { status } = await fetch(url, request).catch(() => ({}));
  const outcome = status === 204 ? "recorded" : [400, 403, 404].includes(status) ? "refused" : "unrecorded";
  waiting.get(receipt)?.(outcome);
  if (outcome === "unrecorded") {
    clearTimeout(timer);
    timer = setTimeout(sendAll, RETRY);
  } else {
    waiting.delete(receipt);
    // 403: the GM is signed out. The receipt is sent again with the next page.
    if (status !== 403) stored((storage) => storage.removeItem(PREFIX + receipt));
  }
}

function sendAll() {
  for (const receipt of waiting.keys()) send(receipt);
}

/** `report` gets "recorded", "refused", or "unrecorded" for each attempt that will be made again. */
export function sendReceipt(fields, report) {
  const receipt = JSON.stringify(fields);
  waiting.set(receipt, report);
  stored((storage) => storage.setItem(PREFIX + receipt, ""));
  sendAll();
}

for (const key of stored(Object.keys) ?? []) if (key.startsWith(PREFIX)) waiting.set(key.slice(PREFIX.length), null);
sendAll();
