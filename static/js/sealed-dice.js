// The method of docs/sealed-dice.md, for the visitor's browser.
import { hmac, sha256 } from "./sha256.js";

const RANGE = 2n ** 256n;
const encoder = new TextEncoder();
const hex = (bytes) => bytes.reduce((text, byte) => text + byte.toString(16).padStart(2, "0"), "");

export const sealOf = (secret) => hex(sha256(encoder.encode(secret)));

export const digestOf = (dice) =>
  hex(sha256(encoder.encode(dice.map(({ address, sides, face }) => `${address} ${sides} ${face}\n`).join(""))));

/** Both `sides` and the result are BigInts. */
export function sealedFace(secret, address, sides) {
  const key = encoder.encode(secret);
  for (let block = encoder.encode(address); ; ) {
    block = hmac(key, block);
    const number = BigInt(`0x${hex(block)}`);
    if (number < RANGE - (RANGE % sides)) return number / (RANGE / sides) + 1n;
  }
}
