// The guest's reaction clock, which starts with the frame that paints a race, and the game clock.

import { h } from "./dom.js";
import { send } from "./link.js";

/** Cards that are older than this many ms when they are painted were there to be seen sooner. */
const FRESH = 250;
/** A touch may be handled this many ms after it was made. */
const TOUCH_LAG = 8;

/** The race on the screen, and the time at which it was painted. */
let race = -1, zero = 0;
/** The race that the next frame will paint. */
let coming = -1;
/** The times that the peer waits for this clock to pass, earliest first. @type {{race: number, ms: number}[]} */
let asked = [];
let timer = 0, gameZero = 0;

/** Forgets the race, for a page that has come to another table. */
export function restart() {
  race = coming = -1;
  asked = [];
}

/** Call as a view is drawn. @param {number} shown its race @param {number} age how long ago that opened @param {number} clock */
export function drawing(shown, age, clock) {
  const received = performance.now();
  gameZero = received - clock;
  if (shown === coming) return;
  coming = shown;
  requestAnimationFrame(() => {
    // A message is handled once the frame has been painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      const now = performance.now(), missed = age + now - received;
      race = shown;
      zero = missed > FRESH ? now - missed + FRESH : now;
      // This tells the peer how far behind the page is, and so how long to wait for it.
      asked.unshift({ race, ms: -1 });
      answer();
    };
    port2.postMessage(null);
  });
}

/** The reaction time of a touch. @param {number} at */
export const stamp = (at) => ({ race, ms: Math.max(0, at - zero) });

/** The peer asks to be told when this clock has passed a rival's claim. @param {{race: number, ms: number}} time */
export function ask(time) {
  asked.push(time);
  answer();
}

function answer() {
  clearTimeout(timer);
  const passed = stamp(performance.now() - TOUCH_LAG);
  const ahead = asked.filter((time) => time.race > race || time.race === race && time.ms >= passed.ms);
  if (ahead.length < asked.length) send({ do: "passed", ...passed });
  asked = ahead;
  if (ahead[0]?.race === race) timer = setTimeout(answer, ahead[0].ms - passed.ms + 1);
}

/** @param {HTMLElement} node */
function count(node) {
  const left = String(Math.max(0, Math.ceil((Number(node.dataset.until) + gameZero - performance.now()) / 1000)));
  if (node.textContent !== left) node.textContent = left;
}

/** The seconds left until a time on the game clock. @param {number} until */
export function countdown(until) {
  const node = h("span", "seconds");
  node.setAttribute("role", "timer");
  node.dataset.until = String(until);
  count(node);
  return node;
}

setInterval(() => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".seconds")).forEach(count), 100);
