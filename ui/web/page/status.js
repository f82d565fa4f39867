// What has just happened, what is being waited for, and the log.

import { namesOf, picture } from "./cards.js";
import { h, speak } from "./dom.js";
import { after, before, countdown } from "./frame.js";

const LOG = 200;
/** How many ms the guest's own verdict or refusal stays, whatever the others do. */
const OWN = 6000;

/** @type {Line[]} */
export const log = [];
/** The latest line of the table's, and the latest that is for the guest alone. @type {Record<"news" | "own", Shown>} */
const shown = { news: { until: 0 }, own: { until: 0 } };
/** @typedef {{line?: Line, until: number}} Shown */

/** @param {keyof typeof shown} which */
export const latest = (which) => before(shown[which].until) ? shown[which].line : undefined;

export function forgetOwn() {
  shown.own.until = 0;
}

/** Shows a line for a few seconds. @param {Line} line */
export function flash(line) {
  speak(`${line.who ?? ""}${line.text} ${namesOf(line.cards ?? [])}`);
  const urgent = line.urgency >= (latest("news")?.urgency ?? 0);
  if (line.own) shown.own = { line, until: after(OWN) };
  else if (line.lasts && urgent) shown.news = { line, until: after(line.lasts / 1e6) };
}

/** @param {string} text */
export const refuse = (text) => flash({ text, tone: "warn", own: true, urgency: 0 });

/** @param {Line} line */
export function record(line) {
  log.push(line.fleeting ? { ...line, cards: undefined } : line);
  log.splice(0, log.length - LOG);
}

/** @param {Line | undefined} line @param {string} [tag] */
export const sentence = (line, tag = "p") =>
  line && h(`${tag}.line.${line.tone}.hue-${line.hue}.${line.won && "won"}`, { key: line.text },
    h("span", line.who && h("b", h("bdi", line.who)), line.text), picture(line.cards));

/** @param {Notice} notice */
export const notice = ({ who, badge, until, text, tone, yours }) =>
  h(`p.notice.${tone}.${yours && "due"}.${!badge && "bare"}`,
    (badge || until) && h("span.badge", h("span", who && h("bdi", who), badge), countdown(until)),
    text && h("span", text));
