// The scores, and what is known of each player.

import { picture } from "./cards.js";
import { byId, fill, h } from "./dom.js";
import { animate } from "./senses.js";

/** @param {{colour: number, mark: string}} player */
export function mark({ colour, mark: text }) {
  const node = h("span", `mark player-${colour}`, `${text}\ufe0e`); // as a letter, not an emoji
  node.setAttribute("aria-hidden", "true");
  return node;
}

/** @param {Player} p @param {string} [detail] */
export const playerRow = (p, detail = (p.tags ?? []).join(" · ")) =>
  h("li", ["player", p.you && "you", p.away && "away", p.active && "active"].filter(Boolean).join(" "),
    mark(p),
    h("span", "who", h("bdi", "name", p.name), h("span", "tags", detail)),
    p.ready && h("span", "ready", "ready"),
    p.hand && picture(p.hand),
    h("b", "score", String(p.score)));

/** @type {Map<string, Element>} */
const rows = new Map();
/** @type {Map<string, number>} */
const scores = new Map();

/** The place on the screen that a player's won cards fly to. @param {string} name */
export const scoreOf = (name) => rows.get(name) ?? null;

/** @param {Player[]} players with the leader first */
export function drawScores(players) {
  const list = byId("scores");
  list.dataset.crowd = players.length > 16 ? "large" : players.length > 7 ? "some" : "few";
  fill(list, players, () => {
    rows.clear();
    return players.map((p) => {
      const row = playerRow(p);
      if (p.score > (scores.get(p.name) ?? Infinity)) animate(/** @type {Element} */ (row.lastElementChild), [{ transform: "scale(1.9)" }, {}], 450);
      scores.set(p.name, p.score);
      rows.set(p.name, row);
      return row;
    });
  });
}
