// Draws a card from its text: number, colour, shading, shape and perhaps a border, as in "2GSDL".

import { h, svg } from "./dom.js";

/** Each shape fills about 48 by 100 units around the origin. @type {Record<string, string>} */
const SHAPES = {
  O: "M-23-26a23 23 0 0 1 46 0v52a23 23 0 0 1-46 0z",
  D: "M0-51 25 0 0 51-25 0z",
  S: "M-15-49C2-53 22-41 22-20 22-6 13 2 13 14c0 12 12 19 11 27-1 5-4 7-9 8C-2 53-22 41-22 20-22 6-13-2-13-14c0-12-12-19-11-27 1-5 4-7 9-8z",
  T: "M0-49 25 48h-50z",
};
const PITCH = 60, MARGIN = 22, HEIGHT = 120;

/** @type {Record<string, string>} */
const COLOURS = { R: "red", G: "green", P: "purple", B: "blue" };

/** Adds the stripes and dots that cards refer to. */
export function addPatterns() {
  const patterns = Object.keys(COLOURS).flatMap((colour) => [
    svg("pattern", { id: `S${colour}`, class: `ink-${colour}`, width: 10, height: 10, y: -1.75, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 10, height: 3.5 })),
    svg("pattern", { id: `D${colour}`, class: `ink-${colour}`, width: 18, height: 26, x: -4.5, y: -6.5, patternUnits: "userSpaceOnUse" },
      svg("circle", { cx: 4.5, cy: 6.5, r: 4.2 }), svg("circle", { cx: 13.5, cy: 19.5, r: 4.2 })),
  ]);
  document.body.append(svg("svg", { class: "unseen", "aria-hidden": "true" }, ...patterns));
}

/** The most symbols that a card of this game has, which sets the size of them all. */
export let widest = 3;

/** @param {(Card | null)[]} cards some cards of the game @param {boolean} [afresh] */
export function fitSymbols(cards, afresh) {
  if (afresh) widest = 3;
  if (cards.some((card) => card && /^4|^.B|^..D|^...T/.test(card.id))) widest = 4;
}

/** How much wider than high the symbols of a full card stand. */
export const symbolAspect = () => (widest * PITCH + MARGIN) / HEIGHT;

/** @param {string} id @param {boolean} upright whether the symbols are stacked @param {number} [room] how many must fit */
export function face(id, upright, room = widest) {
  const [number, colour, shading, shape, border] = id, count = Number(number);
  const long = Math.max(room, count) * PITCH + MARGIN + (border ? 18 : 0), short = HEIGHT + (border ? 18 : 0);
  const [width, height] = upright ? [short, long] : [long, short];
  const paint = shading === "F" ? "currentColor" : shading === "O" ? "none" : `url(#${shading}${colour})`;
  const symbols = Array.from({ length: count }, (_, i) =>
    svg("path", { d: SHAPES[shape], transform: `translate(${(i - (count - 1) / 2) * PITCH})` }));
  const picture = svg("svg", { viewBox: `${-width / 2} ${-height / 2} ${width} ${height}` },
    svg("g", { fill: paint, transform: upright ? "rotate(90)" : "" }, ...symbols));
  const node = h("span", `face ink-${colour} border-${border ?? "N"}`, picture, h("span", "cue", colour));
  node.setAttribute("aria-hidden", "true");
  return node;
}

/** A row of small cards that cannot be picked. @param {Card[]} cards */
export function picture(cards) {
  const room = Math.max(3, ...cards.map((card) => Number(card.id[0])));
  const node = h("span", "cards", ...cards.map((card) => h("span", "card", face(card.id, false, room))));
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", cards.map((card) => card.name).join(", "));
  return node;
}
