// SHA-256 of 32 bytes, as FIPS 180-4 defines it. A page on plain HTTP has no crypto.subtle.

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p)) primes.push(n);

/** The first 32 bits of a number's fraction. @param {number} x */
const fraction = (x) => (x % 1) * 2 ** 32 | 0;
const START = primes.slice(0, 8).map((p) => fraction(Math.sqrt(p)));
const ROUNDS = primes.map((p) => fraction(Math.cbrt(p)));

/** @param {number} x @param {number} n */
const rotate = (x, n) => x >>> n | x << 32 - n;

/** @param {Iterable<number>} words */
export const hex = (words) => Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");

/** @param {string} secret 64 hex digits @returns {string} the same */
export function sha256(secret) {
  const w = new Int32Array(64);
  for (let i = 0; i < 8; i++) w[i] = parseInt(secret.slice(8 * i, 8 * i + 8), 16);
  w[8] = 1 << 31; // the padding, and then the length in bits
  w[15] = 256;
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >>> 3) + w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ y >>> 10);
  }
  let state = START;
  for (let i = 0; i < 64; i++) {
    const [a, b, c, d, e, f, g, h] = state;
    const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + ROUNDS[i] + w[i];
    const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c);
    state = [t1 + t2 | 0, a, b, c, d + t1 | 0, e, f, g];
  }
  return hex(state.map((word, i) => word + START[i]));
}
