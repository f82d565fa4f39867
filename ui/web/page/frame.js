// The page is drawn whole, from its state, whenever that may have changed.

import { gameClock } from "./clock.js";
import { h } from "./dom.js";
import { listen, notePlaces } from "./input.js";

let draw = () => {};
/** When the page must next be drawn, even if nothing happens. */
let due = Infinity, timer = 0;

export function redraw() {
  notePlaces();
  due = Infinity;
  draw();
  clearTimeout(timer);
  if (due < Infinity) timer = setTimeout(redraw, due - performance.now() + 1);
}

/** @param {() => void} page draws everything */
export function drawWith(page) {
  draw = page;
  listen(redraw);
  redraw();
}

/** The time some ms from now. @param {number} ms */
export const after = (ms) => performance.now() + ms;

/** Whether a time is still to come. If it is, the page is drawn again then. @param {number} time */
export function before(time) {
  const coming = time > performance.now();
  if (coming) due = Math.min(due, time);
  return coming;
}

/** The seconds left until a time on the game clock. @param {Duration | undefined} until */
export function countdown(until) {
  if (!until) return null;
  const ms = until / 1e6 - gameClock(), left = Math.max(0, Math.ceil(ms / 1000));
  if (left) before(after(ms % 1000 + 1));
  const text = left < 60 ? `${left}` : `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`;
  return h(`span.seconds.${left > 5 ? "" : "late"}`, { role: "timer" }, text);
}
