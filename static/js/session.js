// What a tab remembers through a reload. Storage can be refused or full: it then lasts as long as the page.
const memory = new Map();

export function recall(key) {
  try {
    return memory.get(key) ?? JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

/** `null` forgets it. */
export function remember(key, value) {
  memory.set(key, value);
  try {
    if (value) sessionStorage.setItem(key, JSON.stringify(value));
    else sessionStorage.removeItem(key);
  } catch {
    // `memory` has it.
  }
}
