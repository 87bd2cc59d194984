// Requests that our scripts make without htmx.
import { csrfHeader } from "./csrf.js";

/** The header has us told, rather than redirected, when signed out. */
export const ask = (url, options = {}) => fetch(url, { ...options, headers: { "HX-Request": "true", ...csrfHeader() } });

/** Our error pages mark their explanation with data-reason. */
export async function reasonOf(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return page.querySelector("[data-reason]")?.textContent;
}

export async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}
