// SHA-256 (FIPS 180-4) and its HMAC (RFC 2104), from bytes to bytes.
// Browsers have their own, `crypto.subtle`, but withhold it from the plain http of a local network.
const BLOCK = 64;

const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);

/** The first 32 bits after the point of a root. In integers, since `Math.cbrt` need not be exact. */
function rootBits(number, degree) {
  const scaled = BigInt(number) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= scaled) root |= bit;
  return Number(root & 0xffffffffn);
}

const START = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootBits(prime, 2n));
const CONSTANTS = Int32Array.from(PRIMES, (prime) => rootBits(prime, 3n));
const words = new Int32Array(64);
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

function absorb(state, message, offset) {
  for (let i = 0; i < 16; i++) words[i] = message.getInt32(offset + 4 * i);
  for (let i = 16; i < 64; i++) {
    const far = words[i - 15], near = words[i - 2];
    words[i] = words[i - 16] + words[i - 7]
      + (turn(far, 7) ^ turn(far, 18) ^ (far >>> 3)) + (turn(near, 17) ^ turn(near, 19) ^ (near >>> 10));
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + CONSTANTS[i] + words[i];
    const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = (d + first) | 0;
    d = c, c = b, b = a, a = (first + second) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
}

export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);
  const state = START.slice();
  for (let offset = 0; offset < padded.length; offset += BLOCK) absorb(state, message, offset);
  return new Uint8Array(32).map((_, i) => state[i >> 2] >>> (24 - 8 * (i % 4)));
}

export function hmac(key, bytes) {
  const short = key.length > BLOCK ? sha256(key) : key;
  function keyed(pad, content) {
    const joined = new Uint8Array(BLOCK + content.length);
    for (let i = 0; i < BLOCK; i++) joined[i] = pad ^ (short[i] ?? 0);
    joined.set(content, BLOCK);
    return sha256(joined);
  }
  return keyed(0x5c, keyed(0x36, bytes));
}
