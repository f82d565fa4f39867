// The line under the board, and the log of what has happened.

import { picture } from "./cards.js";
import { countdown } from "./clock.js";
import { byId, fill, h, speak } from "./dom.js";

const LOG = 200, FEED = 8;

/** @type {Line[]} */
export const log = [];
/** @type {View | undefined} */
let view;
/** @type {Line | null} */
let flashed = null;
let prompt = "", timer = 0;

/** @param {Line} line */
const sentence = (line) => [line.who && h("b", "", h("bdi", "", line.who)), line.text];

/** @param {Line} line */
export const logEntry = (line) => h("li", line.tone ?? "", h("span", "", ...sentence(line)), line.cards && picture(line.cards));

/** Shows a line for a few seconds. @param {Line} line */
export function flash(line) {
  speak((line.who ?? "") + line.text + (line.cards ? `: ${line.cards.map((card) => card.name).join(", ")}` : ""));
  if (line.tone === "warn") byId("sheet-note").textContent = line.text;
  // Small news does not hide a verdict or a refusal.
  if (!line.lasts_ms || flashed && !line.tone && !line.won && flashed.tone) return;
  flashed = line;
  clearTimeout(timer);
  timer = setTimeout(() => {
    flashed = null;
    drawStatus();
  }, line.lasts_ms);
  drawStatus();
}

/** @param {Line} line */
export function record(line) {
  log.push(line.fleeting ? { ...line, cards: undefined } : line);
  log.splice(0, log.length - LOG);
  fill(byId("feed"), log.slice(-FEED), () => log.slice(-FEED).map(logEntry).reverse());
}

/** Puts a question in place of the status, until it is set to "". @param {string} text */
export function setPrompt(text) {
  if (text === prompt) return;
  prompt = text;
  if (text) speak(text);
  drawStatus();
}

/** @param {View} [next] */
export function drawStatus(next) {
  if (next?.your_turn && !view?.your_turn && flashed?.tone !== "bad") flashed = null;
  view = next ?? view;
  if (!view) return;
  const { badge, task, until_ms: until, last, your_turn: yours } = view;
  /** @type {Line} */
  const line = prompt ? { text: prompt, tone: "warn" } : flashed ?? (badge || !last ? { text: task, tone: "quiet" } : last);
  fill(byId("status"), [line, badge, until, yours], () => [
    badge && h("span", yours ? "badge yours" : "badge", h("bdi", "", badge), until ? countdown(until) : null),
    h("p", line.tone ?? "", ...sentence(line)),
    line.cards && picture(line.cards),
  ]);
}
