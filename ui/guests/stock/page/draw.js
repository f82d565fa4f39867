// Draws a game's view. A game may bring a draw.js of its own.

import { h } from "./dom.js";

const SUITS = new Map([["S", "♠"], ["H", "♥"], ["D", "♦"], ["C", "♣"]]);

/** A word such as 10H is a playing card. @param {string} text */
function dress(text) {
  const [, rank, suit, rest] = /^(10|[2-9AJQK])([SHDC])( .*)?$/.exec(text) ?? [];
  return rank ? [h(`span.card.suit-${suit}`, rank + SUITS.get(suit)), rest] : text;
}

/**
 * A press on any button with a data-move plays that move.
 * @param {View} state @returns {import("./dom.js").Child}
 */
export const draw = ({ view, moves }) => [
  h("dl", view.rows?.map(({ label, items }) =>
    h("div", h("dt", label), h("dd", items?.map((item) => h("b", dress(item))))))),
  h("p.text", { role: "status" }, view.text),
  h("nav.moves", { "aria-label": "Moves" },
    moves.map((move) => h("button", { key: move, "data-move": move }, dress(move)))),
];
