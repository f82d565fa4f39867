// The sealed socket to this page's laptop. When that laptop is gone, the page moves to another.

import { handshake } from "./noise.js";
import { moveTo } from "./storage.js";

// Times are in ms.
/** A laptop speaks twice a second, so this much silence, beyond the link's own delay, means that it is gone. */
const SILENCE = 1500;
/** A connection takes two round trips, and may take this long. */
const CONNECTING = 10_000;
/** How long our laptop may have no majority before we look for one that has. */
const CUT_OFF = 2000;
/** How long we keep trying a laptop that the others can reach, while we can reach only them. */
const LOYALTY = 10_000;
const TICK = 200, POLL = 1000, POLL_LIMIT = 5000, LONGEST_TRIP = 3000;
const CHROMIUM = navigator.userAgent.includes("Chrome/");

/** @type {WebSocket | undefined} */
let socket;
/** @type {import("./noise.js").Channel | undefined} */
let channel;
/** The other laptops, to be tried in turn. @type {string[]} */
let peers = [];
/** The socket is given up if it is silent until then. */
let deadline = 0;
/** @type {Set<WebSocket>} */
const connecting = new Set();
/** How many polls of our laptop in a row have met only silence. */
let hung = 0;
let cutOffSince = Infinity, othersSince = Infinity, moving = false;

const now = () => performance.now();

/** @param {Order} order @returns {boolean} whether there is a link to send it on */
export function send(order) {
  if (channel) socket?.send(channel.seal(JSON.stringify(order)));
  return Boolean(channel);
}

/** @param {PageLine} line */
export function follow(line) {
  peers = line.peers.filter((host) => host !== location.host);
  cutOffSince = line.cut_off ? Math.min(cutOffSince, now()) : Infinity;
}

/**
 * Asks whether a laptop is there. Browsers hold back a new WebSocket after failures, but not a fetch.
 * @param {string} host @param {number} limit
 * @returns {Promise<{cut_off: boolean, sees_yours: boolean} | undefined>}
 */
function poll(host, limit = POLL_LIMIT) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), limit);
  return fetch(`http://${host}/alive`, { signal: abort.signal, cache: "no-store" })
    .then((answer) => answer.json()).catch(() => undefined);
}

/** Moves to a laptop if it can do better than ours. @param {string} host */
async function consider(host) {
  const began = now(), other = await poll(host);
  if (!other) return void (othersSince = Infinity);
  othersSince = Math.min(othersSince, now());
  if (other.sees_yours && now() - othersSince < LOYALTY) return;
  // It may be our own link that has just come back.
  const own = await poll(location.host, POLL + now() - began);
  const better = own || channel ? now() - cutOffSince > CUT_OFF && !other.cut_off : true;
  if (better && !moving) {
    moving = true;
    moveTo(host);
  }
}

/** @param {WebSocket} old */
function discard(old) {
  connecting.delete(old);
  old.onmessage = old.onclose = null;
  // Closing a socket that is still connecting can break all of Safari's.
  if (CHROMIUM || old.readyState) old.close();
  else old.onopen = () => old.close();
}

/** Keeps a socket open while the page lives. @param {(line: SocketLine) => void} receive @param {() => void} lost */
export function connect(receive, lost) {
  /** @param {WebSocket} old */
  function drop(old) {
    discard(old);
    if (old === socket) socket = channel = undefined;
    if (!socket) lost();
  }
  function open() {
    const { offer, finish } = handshake(), fresh = new WebSocket(`ws://${location.host}/socket?noise=${offer}`);
    const began = now();
    let delay = 0;
    connecting.add(fresh);
    setTimeout(() => connecting.has(fresh) && drop(fresh), CONNECTING);
    fresh.binaryType = "arraybuffer";
    fresh.onclose = () => drop(fresh);
    fresh.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data), text = channel?.open(bytes);
      if (connecting.delete(fresh)) {
        connecting.forEach(discard);
        [socket, channel, othersSince, hung] = [fresh, finish(bytes), Infinity, 0];
        delay = Math.min(now() - began, LONGEST_TRIP);
      }
      deadline = now() + SILENCE + delay;
      if (text) receive(JSON.parse(text));
    };
  }
  async function retry() {
    const began = now(), own = await poll(location.host);
    if (socket) return;
    hung = now() - began > POLL_LIMIT - TICK ? hung + 1 : 0;
    // Where packets vanish, Chromium keeps its first six connections trying, ever more rarely, and starts no
    // other for a fetch. It does for a socket, so a few of those wait in line.
    if (own ? !connecting.size : CHROMIUM && hung % 3 === 1) open();
  }
  open();
  let ticked = now();
  setInterval(() => {
    // After the page itself has stalled, messages may be waiting behind this timer.
    if (now() - ticked > 2 * TICK) deadline = Math.max(deadline, now() + TICK);
    else if (socket && now() > deadline) drop(socket);
    ticked = now();
  }, TICK);
  setInterval(() => {
    if (!socket) void retry();
    else if (now() - cutOffSince < CUT_OFF) return;
    const some = peers.splice(0, 3);
    peers.push(...some);
    some.forEach(consider);
  }, POLL);
}
