// The primitives of the sealed socket, since a page on plain HTTP has no crypto.subtle. BigInt does not take
// constant time, so each key is used for one connection only.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {(Bytes | number[])[]} parts */
export function join(...parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** @param {Bytes} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
export const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

export const randomKey = () => crypto.getRandomValues(new Uint8Array(32));

/** Reads a little-endian number. @param {Bytes} bytes */
const toNumber = (bytes) => BigInt("0x" + toHex(bytes.slice().reverse()));

/** Writes the low bytes of a number, little-endian. @param {bigint | number} n @param {number} length */
export const toBytes = (n, length) => fromHex(n.toString(16).padStart(2 * length, "0").slice(-2 * length)).reverse();

/** The zeros that bring a length to a multiple of size. @param {number} length @param {number} size a power of 2 */
const padding = (length, size) => new Uint8Array(-length & size - 1);

/** Rotates 32 bits to the right. @param {number} x @param {number} n */
const rotate = (x, n) => x >>> n | x << 32 - n;

// SHA-256, from FIPS 180-4.

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p)) primes.push(n);

/** The first 32 bits of a number's fraction. @param {number} x */
const fraction = (x) => x % 1 * 2 ** 32 | 0;
const START = primes.slice(0, 8).map(Math.sqrt).map(fraction), ROUNDS = primes.map(Math.cbrt).map(fraction);

/** @param {Bytes[]} parts */
export function sha256(...parts) {
  const data = join(...parts), bits = toBytes(8 * data.length, 8).reverse();
  const blocks = new DataView(join(data, [0x80], padding(data.length + 9, 64), bits).buffer), w = new Int32Array(64);
  let sum = START;
  for (let at = 0; at < blocks.byteLength; at += 64) {
    let state = sum;
    for (let i = 0; i < 64; i++) {
      const [a, b, c, d, e, f, g, h] = state, x = w[i - 15], y = w[i - 2];
      w[i] = i < 16 ? blocks.getInt32(at + 4 * i) :
        w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >>> 3) + w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ y >>> 10);
      const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + ROUNDS[i] + w[i];
      const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c);
      state = [t1 + t2 | 0, a, b, c, d + t1 | 0, e, f, g];
    }
    sum = sum.map((word, i) => word + state[i] >>> 0);
  }
  return join(...sum.map((word) => toBytes(word, 4).reverse()));
}

/** HMAC-SHA-256, from RFC 2104. @param {Bytes} key of 1 to 64 bytes @param {Bytes} data */
export function hmac(key, data) {
  const block = join(key, padding(key.length, 64));
  return sha256(block.map((byte) => byte ^ 0x5c), sha256(block.map((byte) => byte ^ 0x36), data));
}

// X25519, from RFC 7748.

const P = 2n ** 255n - 19n;

/** @param {Bytes} key @param {Bytes} point the base point if left out */
export function x25519(key, point = join([9])) {
  const k = BigInt.asUintN(254, toNumber(key)) & -8n | 1n << 254n, u = BigInt.asUintN(255, toNumber(point));
  let [x2, z2, x3, z3] = [1n, 0n, u, 1n];
  // The lowest bit is 0, so the ladder ends with no swap to undo.
  for (let bit = 254n; bit >= 0n; bit--) {
    if ((k >> bit ^ k >> bit + 1n) & 1n) [x2, z2, x3, z3] = [x3, z3, x2, z2];
    const a = x2 + z2, b = x2 - z2, aa = a * a % P, bb = b * b % P, e = aa - bb;
    const da = (x3 - z3) * a % P, cb = (x3 + z3) * b % P;
    [x2, z2, x3, z3] = [aa * bb % P, e * (aa + 121665n * e) % P, (da + cb) ** 2n % P, u * (da - cb) ** 2n % P];
  }
  // Dividing by z is multiplying by its power P - 2.
  for (let power = P - 2n; power; power >>= 1n, z2 = z2 * z2 % P) if (power & 1n) x2 = x2 * z2 % P;
  return toBytes((x2 + P) % P, 32);
}

// ChaCha20 and Poly1305, from RFC 8439. Typed arrays are little-endian wherever a browser runs.

/** @param {Bytes} key @param {Bytes} nonce @param {number} counter @param {Bytes} data */
function chacha20(key, nonce, counter, data) {
  const start = new Int32Array(join(utf8("expand 32-byte k"), key, [counter, 0, 0, 0], nonce).buffer);
  const x = new Int32Array(16), stream = new Uint8Array(x.buffer);
  /** A quarter of a quarter round. @param {number} a @param {number} b @param {number} d @param {number} left */
  const mix = (a, b, d, left) => x[d] = rotate(x[d] ^ (x[a] += x[b]), 32 - left);
  return data.map((byte, at) => {
    if (at % 64 === 0) {
      x.set(start);
      for (let quarter = 0; quarter < 80; quarter++) {
        const a = quarter & 3, slant = quarter >> 2 & 1; // columns, and then diagonals
        const b = 4 | a + slant & 3, c = 8 | a + 2 * slant & 3, d = 12 | a + 3 * slant & 3;
        mix(a, b, d, 16);
        mix(c, d, b, 12);
        mix(a, b, d, 8);
        mix(c, d, b, 7);
      }
      start.forEach((word, i) => x[i] += word);
      start[12]++;
    }
    return byte ^ stream[at % 64];
  });
}

/** @param {Bytes} key @param {Bytes} nonce @param {Bytes} extra @param {Bytes} text encrypted */
function tag(key, nonce, extra, text) {
  const once = chacha20(key, nonce, 0, new Uint8Array(32));
  const r = toNumber(once.slice(0, 16)) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  const words = new BigUint64Array(join(extra, padding(extra.length, 16), text, padding(text.length, 16),
    toBytes(extra.length, 8), toBytes(text.length, 8)).buffer);
  let sum = 0n;
  for (let i = 0; i < words.length; i += 2) {
    sum = (sum + words[i] + (words[i + 1] << 64n) + (1n << 128n)) * r % ((1n << 130n) - 5n);
  }
  return toBytes(sum + toNumber(once.slice(16)), 16);
}

/** @param {Bytes} key @param {Bytes} nonce @param {Bytes} plain @param {Bytes} extra is proved, but not sent */
export function seal(key, nonce, plain, extra = join()) {
  const text = chacha20(key, nonce, 1, plain);
  return join(text, tag(key, nonce, extra, text));
}

/** Undoes seal, or throws. @param {Bytes} key @param {Bytes} nonce @param {Bytes} sealed @param {Bytes} extra */
export function unseal(key, nonce, sealed, extra = join()) {
  const text = sealed.slice(0, -16);
  if (toHex(tag(key, nonce, extra, text)) !== toHex(sealed.slice(-16))) throw new Error("a message was altered");
  return chacha20(key, nonce, 1, text);
}
