// Draws and names a card from its text: number, colour, shading, shape and perhaps a border, as in "2GSDL".
// index.html has the shapes and the shadings.

import { h } from "./dom.js";

const PITCH = 60, MARGIN = 22, HEIGHT = 120;

/** For each feature, its letters and their words. */
const WORDS = [
  "1one,2two,3three,4four",
  "Rred,Ggreen,Ppurple,Bblue",
  "Ffilled,Sstriped,Ooutline,Ddotted",
  "Ooval,Ssquiggle,Ddiamond,Ttriangle",
  "N with no border,L with a line border,D with a border of dots",
];

/** A card in words, such as "two green striped diamonds". @param {Card} card */
export function nameOf(card) {
  const [number, colour, shading, shape, border = ""] = [...card]
    .map((letter, i) => WORDS[i].split(",").find((word) => word[0] === letter)?.slice(1));
  return `${number} ${colour} ${shading} ${shape}${number === "one" ? "" : "s"}${border}`;
}

/** @param {Card[]} cards */
export const namesOf = (cards) => cards.map(nameOf).join(", ");

/** How many symbols must fit on each of these cards, for all to be of one size. @param {Card[]} cards */
export const roomOn = (cards) => cards.some((card) => card[0] === "4") ? 4 : 3;

/** @param {Card} card @param {number} room how many symbols must fit */
export function face(card, room) {
  const [number, colour, shading, shape, border] = card, count = Number(number), rim = border ? 18 : 0;
  const width = room * PITCH + MARGIN + rim, height = HEIGHT + rim;
  const fill = { F: "currentColor", O: "none" }[shading] ?? `url(#${shading}${colour})`;
  return h(`span.card.ink-${colour}.border-${border}`, { "data-cue": colour },
    h("svg", { viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, fill, "aria-hidden": true },
      Array.from({ length: count }, (_, i) =>
        h("use", { href: `#shape-${shape}`, x: (i - (count - 1) / 2) * PITCH }))));
}

/** A row of small cards that cannot be picked. @param {Card[] | undefined} cards @param {string} [kind] */
export const picture = (cards, kind = "") => cards?.length && h(`span.cards.${kind}`,
  { role: "img", "aria-label": namesOf(cards), style: `--count:${cards.length}` },
  cards.map((card) => face(card, roomOn(cards))));

/** A claim in pictures. Where pairs make it, each is shown with the card that it lacks. @param {Claim} claim */
export const claimPicture = ({ cards, missing }) => !missing ? picture(cards) : h("span.pairs",
  missing.map((ghost, i) =>
    h("span.pair", picture(cards?.slice(2 * i, 2 * i + 2)), "need", picture([ghost], "ghost"))));
