// The scores, and the podium.

import { picture } from "./cards.js";
import { h } from "./dom.js";

/** @param {Player} p */
export const mark = (p) => h(`span.mark.hue-${p.hue}`, { "aria-hidden": true }, `${p.mark}\ufe0e`); // not as an emoji

/**
 * A name in two parts. Short of room, what it has in common with another's gives way first.
 * @param {Player} p @param {Player[]} others
 */
function name(p, others) {
  const letters = [...p.name];
  const common = Math.max(...others.map((other) => [...other.name].findIndex((letter, i) => letter !== letters[i])));
  return h("bdi.name", { style: `--letters:${letters.length}` },
    [letters.splice(0, common > 3 ? common - 1 : 0), letters].map((part) => h("span", part.join(""))));
}

/** @param {Player} p @param {number} _ @param {Player[]} others */
export const playerRow = (p, _, others) => h(`li.player.hue-${p.hue}.${p.flags}`, { key: p.name, "data-seat": p.seat },
  h("span.place", `${p.place || ""}`),
  mark(p),
  name(p, others),
  h("span.tags", p.tags),
  picture(p.hand),
  p.gain && h("span.gain", { key: p.gain }, p.gain),
  h("b.score", { key: p.score }, `${p.score}`));

/** How the stylesheet tells a crowd from a few. @param {{length: number}} list */
export const crowd = ({ length }) => length > 16 ? "crowd" : length > 8 ? "many" : length > 4 ? "some" : "few";

/** @param {Player[]} players */
export const ranking = (players) => players.length && h(`ol.ranking.${crowd(players)}`, players.map(playerRow));

/** The first three on their steps, and then the rest. @param {Player[]} players */
export const podium = (players) => [h("ol.podium", players.slice(0, 3).map((p) =>
  h(`li.step.hue-${p.hue}.place-${p.place}.${p.flags?.startsWith("you") && "you"}`, { key: p.name },
    mark(p), h("bdi.name", p.name), h("span.block", h("b", `${p.place}`), h("span", p.tags ?? `${p.score}`))))),
ranking(players.slice(3))];
