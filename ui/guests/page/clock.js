// The guest's reaction clock, which starts with the frame that paints a race, and the game clock.

import { send } from "./link.js";

// Times are in ms.
/** A race that is older than this when it is painted was there to be seen sooner. */
const FRESH = 250;
/** A touch is usually handled within TOUCH_LAG of being made, and never as late as STALE. */
const TOUCH_LAG = 8, STALE = 1000;

const NO_RACE = { race: -1, zero: 0, painted: 0 };

/** The race on the screen, and the one before it. */
let shown = NO_RACE, before = NO_RACE;
/** The table, and its race that the next frame will paint. */
let table = "", coming = -1;
/** The times that the laptop waits for this clock to pass, earliest first. @type {Stamp[]} */
let asked = [];
let timer = 0, gameZero = 0;

export const gameClock = () => performance.now() - gameZero;

/** Call as a line is drawn. @param {PageLine} line @param {boolean} first on its socket */
export function drawing(line, first) {
  const received = performance.now(), { race } = line;
  gameZero = received - line.clock_ms;
  if (first || line.table !== table) [table, shown, coming, asked] = [line.table, NO_RACE, -1, []];
  if (race === coming) return;
  coming = race;
  requestAnimationFrame(() => {
    // A message is handled once the frame has been painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      const painted = performance.now();
      [before, shown] = [shown, { race, painted, zero: Math.min(painted, received - line.age_ms + FRESH) }];
      // This tells the laptop how far behind the page is, and so how long to wait for it.
      asked.unshift({ race, ms: -1 });
      answer();
    };
    port2.postMessage(null);
  });
}

/** @param {typeof shown} clock @param {number} at @returns {Stamp} */
const read = ({ race, zero }, at) => ({ race, ms: Math.max(0, at - zero) });

/** The time of a touch, unless that cannot be believed: iOS may give 0. @param {number} at an event's timeStamp */
export function believed(at) {
  const now = performance.now();
  return at > 0 && at > now - STALE && at <= now ? at : now;
}

/** The race that was on the screen at a touch, and the reaction time. @param {number} at an event's timeStamp */
export function stamp(at) {
  at = believed(at);
  return read(at < shown.painted ? before : shown, at);
}

/** The laptop asks to be told when this clock has passed a rival's move. @param {Stamp} time */
export function ask(time) {
  asked.push(time);
  answer();
}

function answer() {
  clearTimeout(timer);
  const passed = read(shown, performance.now() - TOUCH_LAG), { race, ms } = passed;
  const ahead = asked.filter((time) => time.race > race || time.race === race && time.ms >= ms);
  if (ahead.length < asked.length) send({ do: "passed", ...passed });
  asked = ahead;
  if (ahead.length && ahead[0].race === race) timer = setTimeout(answer, ahead[0].ms - ms + 1);
}
