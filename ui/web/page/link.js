// The socket to this page's peer. When that peer goes silent, the page moves to another.

import { moveTo } from "./stored.js";

/** A peer speaks twice a second, so this many ms of silence mean that it is gone. */
const SILENCE = 1500;
/** How long our own peer has to answer once another has, since a hand cannot follow a move. */
const HEAD_START = 500;
/** How long our peer may have no majority before we look for one that has. */
const CUT_OFF = 2000;
const TICK = 200, RETRY = 1000;

/** @type {WebSocket | null} */
let socket = null;
/** @type {WebSocket[]} */
let probes = [];
/** @type {string[]} */
let peers = [];
let heard = 0, tried = -Infinity, probed = -Infinity, cutOffSince = Infinity, greeted = false, moving = false;

/** @param {Order} order @returns {boolean} whether there is a link to send it on */
export function send(order) {
  if (greeted) socket?.send(JSON.stringify(order));
  return greeted;
}

/** @param {View} view */
export function follow(view) {
  peers = view.peers.filter((host) => host !== location.host);
  cutOffSince = view.cut_off ? Math.min(cutOffSince, performance.now()) : Infinity;
}

const stranded = () => !greeted || performance.now() - cutOffSince > CUT_OFF;

/** @param {MessageEvent<string>} event @returns {Message} */
const read = (event) => JSON.parse(event.data);

/** Calls a few of the other peers, and moves to the first that answers. */
function probe() {
  for (const old of probes) old.close();
  const shuffled = peers.map((host) => ({ host, order: Math.random() })).sort((a, b) => a.order - b.order);
  probes = shuffled.slice(0, 4).map(({ host }) => {
    const other = new WebSocket(`ws://${host}/socket`);
    other.onmessage = (event) => {
      const hello = read(event);
      other.close();
      if (hello.type !== "hello" || greeted && hello.cut_off) return;
      setTimeout(() => {
        if (moving || !stranded()) return;
        moving = true;
        moveTo(host);
      }, HEAD_START);
    };
    return other;
  });
}

/** Drops the socket. A new one follows by itself. */
export function hangUp() {
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = null;
  greeted = false;
}

/** Keeps a socket open for as long as the page lives. @param {(message: Message) => void} receive @param {() => void} lost */
export function connect(receive, lost) {
  const drop = () => {
    hangUp();
    lost();
  };
  const tick = () => {
    const now = performance.now();
    if (socket && now - heard > SILENCE) drop();
    if (!socket && now - tried > RETRY) {
      heard = tried = now;
      socket = new WebSocket(`ws://${location.host}/socket`);
      socket.onclose = drop;
      socket.onmessage = (event) => {
        heard = performance.now();
        greeted = true;
        receive(read(event));
      };
    }
    if (stranded() && now - probed > RETRY) {
      probed = now;
      probe();
    }
  };
  tick();
  setInterval(tick, TICK);
}
