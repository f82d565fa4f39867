// The cards that can be picked, their places and their keys.
//
// A board is a grid of lanes and lines. The cards of a line lie side by side on an upright phone, and one
// above another sideways. The stylesheet sizes the lines for the most cards that the board can grow to, and
// lends those that are empty to the scores. So a board grows and shrinks, and no card moves.

import { face, nameOf } from "./cards.js";
import { byId, h } from "./dom.js";
import { animate } from "./senses.js";
import { choices } from "./stored.js";

/** The keys of three lanes of seven cards, and then five more. The same keys with Shift come after those. */
export const KEYBOARDS = {
  QWERTY: "QWERTYUASDFGHJZXCVBNMIOPKL",
  QWERTZ: "QWERTZUASDFGHJYXCVBNMIOPKL",
  AZERTY: "AZERTYUQSDFGHJWXCVBNMIOPKL",
};
const LINES = 7;

/**
 * Gives cards their places. Each keeps the one that it had, and a new one takes the first gap.
 * @param {Card[]} places @param {Card[]} cards "" is a gap, in both
 */
export function keepPlaces(places, cards) {
  const fresh = cards.filter((card) => card && !places.includes(card));
  return [...places.map((card) => card && cards.includes(card) ? card : fresh.shift() ?? ""), ...fresh];
}

/**
 * The line, lane and key of a place. The first cards lie as on a terminal, and each few more add a line.
 * @param {number} place @param {number} size how many cards a board starts with @param {number} lanes
 */
export function locate(place, size, lanes) {
  const first = size > 9 ? 4 : 3, early = place < first * lanes;
  const line = early ? place % first : Math.floor(place / lanes);
  const lane = early ? Math.floor(place / first) : place % lanes;
  const keys = KEYBOARDS[/** @type {"QWERTY"} */ (choices.keyboard)] ?? KEYBOARDS.QWERTY;
  const i = line < LINES ? lane * LINES + line : place;
  return { line, lane, key: i < keys.length ? keys[i] : `Shift+${keys[i % keys.length]}` };
}

/** Shows a control's key, and is no part of its name. @param {string} key */
export const keyCap = (key) => h("kbd", { "aria-hidden": true, "data-key": key.replace("Shift+", "⇧") });

/**
 * @typedef {object} Marks
 * @property {Card[]} picks
 * @property {number} room how many symbols must fit
 * @property {(card: Card, at: number, hasty: boolean) => void} pick
 * @property {Record<string, Card[] | undefined>} [classes] the cards that are down, sent, wrong or a hint
 */

/** @param {Card} card @param {{line: number, lane: number, key: string}} where @param {Marks} marks */
export function cardButton(card, { line, lane, key }, { picks, room, pick, classes = {} }) {
  const marked = Object.keys(classes).filter((name) => classes[name]?.includes(card));
  const picked = picks.includes(card), down = marked.join() === "down" && !picked;
  return card && h(`button.slot.${marked.join(".")}`, {
    key: card,
    act: (at, hasty) => pick(card, at, hasty),
    style: `--line:${line + 1};--lane:${lane + 1}`,
    "data-quick": "",
    "data-card": down ? undefined : card,
    "aria-label": down ? `face-down card ${key}` : nameOf(card),
    "aria-pressed": picked,
    "aria-keyshortcuts": key,
    title: marked.includes("hint") ? "hinted" : undefined,
  }, down ? h("span.back.card") : face(card, room), keyCap(key));
}

/** The cards of a hand or a chain, on the digits. @param {Card[]} places @param {Marks} marks */
export const row = (places, marks) =>
  h("div.row", places.map((card, i) => cardButton(card, { line: i, lane: 0, key: `${i + 1}` }, marks)));

/** Moves the focus among the cards with an arrow. With no cards in view, arrows scroll. @param {KeyboardEvent} event */
export function arrow(event) {
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  const slots = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button.slot")];
  if (dx === undefined || !slots.length) return;
  event.preventDefault();
  const from = slots.find((slot) => slot === event.target)?.getBoundingClientRect();
  const ahead = slots.map((slot) => {
    const to = slot.getBoundingClientRect(), x = to.x - (from?.x ?? 0), y = to.y - (from?.y ?? 0);
    const along = from ? x * dx + y * dy : 9;
    return { slot: /** @type {HTMLElement} */ (slot), along, far: along + 3 * Math.abs(x * dy + y * dx) };
  });
  ahead.filter(({ along }) => along > 8).sort((a, b) => a.far - b.far)[0]?.slot.focus();
}

/** Sends copies of won cards flying to their winner's score. @param {Line} line */
export function fly({ cards = [], seat }) {
  const to = document.querySelector(`#scores [data-seat="${seat}"]`)?.getBoundingClientRect();
  for (const card of cards) {
    const slot = document.querySelector(`#board [data-card="${card}"]`);
    if (!slot || !to) continue;
    const { x, y, width, height } = slot.getBoundingClientRect();
    const copy = /** @type {HTMLElement} */ (slot.children[0].cloneNode(true));
    copy.style.cssText = `left:${x}px;top:${y}px;--w:${width}px;--h:${height}px`;
    const transform = `translate(${to.x - x}px, ${to.y - y}px) scale(.2)`;
    const flight = animate(copy, [{}, { transform, opacity: 0.4 }], 380);
    if (!flight) return;
    flight.onfinish = flight.oncancel = () => copy.remove();
    byId("flights").append(copy);
  }
}
