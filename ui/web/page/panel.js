// What stands in place of the board: the lobby, a countdown, a pause, a reveal, the results, or trouble.

import { claimPicture, picture } from "./cards.js";
import { h } from "./dom.js";
import { after, before, countdown, redraw } from "./frame.js";
import { crowd, mark, podium, ranking } from "./players.js";

/** A way to play, with a winning claim. @param {Way} way @param {boolean} [whole] with all of its rule */
export const wayTile = (way, whole) =>
  h("div.tile.way", h("h3", way.name), claimPicture(way), h("p", whole ? way.rule : way.line));

/** Until when a code that did not load is left out, to be asked for again. */
let codeRests = 0;
addEventListener("error", ({ target }) => {
  if (!(target instanceof HTMLImageElement)) return;
  codeRests = after(1000);
  redraw();
}, true);

/** The code that brings others to this page. @param {string} url */
export const invitation = (url) => !url ? h("p.address", "This table lets no more phones in.") : [
  !before(codeRests) && h("img.qr", { key: url, src: "/qr.svg", alt: "A QR code of this address" }),
  h("p.address", h("span", "Scan to play"), h("b", url.replace(/^http:\/\/|\/?(#.*)?$/g, ""))),
  h("small.tips", "Join this Wi-Fi first. If nothing loads on Android, turn mobile data off. "
    + "On an iPhone, scan with the Camera app."),
];

/** @param {Feat} feat @param {number} i */
const featTile = ({ label, text, sets, player, percent }, i) => h("div.tile.feat", { style: `--i:${i}` },
  h("h3", player && mark(player), h("bdi", label)), sets?.map((set) => picture(set)), text && h("p", text),
  percent !== undefined && h("progress", { max: 100, value: percent, "aria-label": label }));

/** @param {Grid} grid */
const gridTile = ({ head, rows }) => h("div.tile", h("table",
  h("tr", head.map((text) => h("th", text))),
  rows.map((cells) => h("tr", cells.map((text) => h("td", h("bdi", text)))))));

/** Each player's score over the game, as a line. @param {Racer[]} race */
function raceChart(race) {
  const all = race.flatMap(({ points }) => points), scores = all.map(([, score]) => score);
  const end = Math.max(1, ...all.map(([ms]) => ms)), low = Math.min(0, ...scores), high = Math.max(1, ...scores);
  const y = (/** @type {number} */ score) => (high - score) / (high - low) * 110;
  return h("div.tile", h("h3", "The race"),
    h("svg.race", { viewBox: "-2 -8 322 126", role: "img", "aria-label": "The scores over time" },
      race.map(({ hue, mark, points }) => h(`g.hue-${hue}`,
        h("path", { d: `M0 ${y(0)}${points.map(([ms, score]) => `H${ms / end * 290}V${y(score)}`).join("")}H300` }),
        h("text", { x: 305, y: y(points.at(-1)?.[1] ?? 0) + 4 }, `${mark}\ufe0e`)))));
}

/** All that a panel or a sheet may hold under its title. @param {Details} content */
export const details = ({ top, feats, race, grids }) => [
  top && podium(top),
  feats && h(`div.feats.${crowd(feats)}`, feats.map(featTile)),
  race && raceChart(race),
  grids?.map(gridTile),
];

/** @param {View} view @param {Panel} panel @param {import("./dom.js").Child} offers what the guest might do next */
export const panelBody = ({ players, teams, way }, panel, offers) => [
  h("div.headline", { key: panel.title, style: `--letters:${panel.title.length}` },
    countdown(panel.until), h("h2", panel.title), panel.text && h("p", panel.text)),
  h("div.this", { key: panel.kind },
    details(panel),
    ["lobby", "reveal"].includes(panel.kind) && ranking([...teams ?? [], ...players]),
    panel.top && teams && ranking(players)),
  panel.evening && h("div.evening", h("h2", "The evening"), details(panel.evening)),
  ["lobby", "countdown"].includes(panel.kind) && wayTile(way),
  offers,
];
