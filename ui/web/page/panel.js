// What stands in place of the board: the lobby, a countdown, a pause, the results, or trouble.

import { picture } from "./cards.js";
import { countdown } from "./clock.js";
import { button, byId, fill, h, speak, svg } from "./dom.js";
import { openLesson } from "./lesson.js";
import { playerRow } from "./players.js";
import { openRules } from "./rules.js";
import { animate } from "./senses.js";
import { stored } from "./stored.js";

/** A way to play, with its rule and a winning claim. @param {Way} way @param {string} [summary] */
export const wayCard = (way, summary) =>
  h("div", "tile way", h("h3", "", way.name), picture(way.example), h("p", "", way.rule), summary !== way.name && h("p", "small quiet", summary));

/** @param {Grid} grid */
const gridTile = ({ title, head, rows }) => h("div", "tile", h("h3", "", title), h("table", "",
  h("thead", "", h("tr", "", ...head.map((text) => h("th", "", text)))),
  h("tbody", "", ...rows.map((row) => h("tr", "", ...row.map((text) => h("td", "", h("bdi", "", text))))))));

/** Each player's score over the game, as a line. @param {Race[]} race */
function raceChart(race) {
  const all = race.flatMap(({ points }) => points), WIDTH = 300, HEIGHT = 110;
  const end = Math.max(1, ...all.map(([ms]) => ms)) * 1.04, scores = all.map(([, score]) => score);
  const low = Math.min(0, ...scores), high = Math.max(1, ...scores);
  const y = (/** @type {number} */ score) => HEIGHT - (score - low) / (high - low) * HEIGHT;
  const lines = race.map(({ colour, mark, points }) => svg("g", { class: `player-${colour}` },
    svg("path", { d: `M0 ${y(0)}${points.map(([ms, score]) => `H${ms / end * WIDTH}V${y(score)}`).join("")}H${WIDTH}` }),
    svg("text", { x: WIDTH + 5, y: y(points.at(-1)?.[1] ?? 0) + 4 }, `${mark}\ufe0e`)));
  return h("div", "tile", h("h3", "", "The race"),
    svg("svg", { class: "race", viewBox: `-2 -8 ${WIDTH + 22} ${HEIGHT + 16}`, role: "img", "aria-label": "The scores over time" }, ...lines.reverse()));
}

/** @param {View} view @param {Panel} panel */
function content(view, panel) {
  const { kind } = panel, between = kind === "lobby" || kind === "results";
  // Whoever has played a game knows what a set is.
  const lesson = between && view.seated && view.lessons.slice(kind === "lobby" ? 0 : 1).find((id) => !stored.learnt.includes(id));
  const way = wayCard(view.way, view.summary);
  if (kind === "results") way.prepend(h("p", "small quiet", "Next game"));
  if (view.rules) way.append(button("", openRules, "Change the rules"));
  return [
    h("div", "headline", panel.until_ms ? countdown(panel.until_ms) : null, h("h2", panel.tone ?? "", panel.title), panel.text && h("p", "quiet", panel.text)),
    lesson && button("tile offer", () => openLesson(lesson), h("b", "", `New to ${lesson === view.lessons[0] ? "Set" : view.way.name}?`), " Learn it in a minute"),
    between && h("ol", `tile ranking ${kind}`, ...view.players.map((p) => playerRow({ ...p, hand: undefined }))),
    (kind === "lobby" || kind === "countdown" && !panel.grids) && way,
    panel.race && raceChart(panel.race),
    ...(panel.feats ?? []).map(({ label, text, sets }) => h("div", "tile", h("h3", "", label), text && h("p", "", text), ...sets.map(picture))),
    ...(panel.grids ?? []).map(gridTile),
    kind === "results" && way,
  ];
}

let title = "";

/** @param {View} view */
export function drawPanel(view) {
  const { panel } = view, node = byId("panel");
  node.hidden = !panel;
  node.className = panel?.kind ?? "";
  byId("table").dataset.panel = panel?.kind ?? "";
  if (panel && panel.title !== title) {
    speak(`${panel.title} ${panel.text ?? ""}`);
    node.scrollTop = 0;
    animate(node, [{ opacity: 0, transform: "scale(.96)" }, {}], 250);
  }
  title = panel?.title ?? "";
  fill(node, panel && [panel, view.players, view.way, view.summary, Boolean(view.rules), view.seated, stored.learnt], () => panel ? content(view, panel) : []);
}
