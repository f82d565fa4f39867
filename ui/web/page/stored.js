// What the page remembers: the guest's name, the secrets of their seat, and their choices.

import { hex } from "./sha256.js";

const KEY = "lanset";

const newSecret = () => hex(crypto.getRandomValues(new Uint32Array(8)));

export const stored = {
  version: 1,
  name: "",
  password: "",
  /** What the guest was last doing, and goes back to after a reload. @type {"" | "sit" | "watch"} */
  role: "",
  /** The secret that opens the seat now, and the one whose hash will lock it next. */
  secret: newSecret(),
  next: newSecret(),
  /** The lessons and the ways to play that the guest has met. @type {string[]} */
  learnt: [],
  theme: "auto",
  sound: true,
  vibration: true,
  cue: false,
  motion: true,
};

/** Takes in the fields that have the right type. @param {() => string | null} read */
function merge(read) {
  try {
    const fields = /** @type {Record<string, unknown>} */ (JSON.parse(read() ?? "{}"));
    for (const [name, value] of Object.entries(stored)) {
      if (fields[name]?.constructor === value.constructor) Object.assign(stored, { [name]: fields[name] });
    }
  } catch {
    // Storage is turned off or damaged, so the page starts afresh.
  }
}

export function save() {
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    // The seat then lasts until the page is closed.
  }
}

/** Reads what is stored, which another tab may have changed. */
export const load = () => merge(() => localStorage.getItem(KEY));

/** Notes that a lesson, or a way to play, need not be offered again. @param {string} id */
export function learn(id) {
  if (stored.learnt.includes(id)) return;
  stored.learnt.push(id);
  save();
}

export const forgetSeat = () => Object.assign(stored, { secret: newSecret(), next: newSecret() });

/** Moves on from a secret that has been shown. */
export function spendSecret() {
  stored.secret = stored.next;
  stored.next = newSecret();
  save();
}

/**
 * Goes to the same page on another peer. Each peer is another origin with its own storage,
 * so all that is stored goes along in the fragment, which a browser never sends.
 * @param {string} host
 */
export function moveTo(host) {
  location.replace(`http://${host}${location.pathname}#${encodeURIComponent(JSON.stringify(stored))}`);
}

load();
if (location.hash) {
  merge(() => decodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname);
}
save();
