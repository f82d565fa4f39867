// Draws a view of the table, and marks its moments.

import { cardButton, fly, keepPlaces, locate, row } from "./board.js";
import { namesOf, picture } from "./cards.js";
import { acts, button, byId, fill, h, speak } from "./dom.js";
import { after, before, countdown } from "./frame.js";
import { openLesson } from "./lesson.js";
import { commandButton, heardOwnChat, inspect, openChat, openHelp, openMenu, openPlayers, run } from "./menu.js";
import { invitation, panelBody } from "./panel.js";
import { action, actions, cancel, follow, marks, question, view, wasWrong } from "./play.js";
import { crowd, playerRow } from "./players.js";
import { cue } from "./senses.js";
import { closeSheet, sheet, tellBusy } from "./sheet.js";
import { flash, latest, log, notice, record, sentence } from "./status.js";
import { choices, learn } from "./stored.js";

export const bigScreen = location.pathname === "/screen";

/** For how many ms the big screen shows a game's podium, and then the evening's. */
const TURN = 10_000;

/** Where the cards of the board and of the strip lie. @type {Card[][]} */
let [places, held] = [[], []];
/** The latest won set or lead, which colours the edge of the screen. */
let moment = { hue: 0, text: "", until: 0 };
let ended = 0, leader = "", unread = false, asked = "";

/** @param {View | undefined} shown */
const between = (shown) => ["lobby", "results"].includes(shown?.panel?.kind ?? "");
/** @param {View | undefined} shown */
const duty = (shown) => shown?.notices.find(({ yours }) => yours);

/** @param {Line} line */
function tell(line) {
  flash(line);
  if (line.tone === "talk" && line.seat === view.you) heardOwnChat();
  else if (line.tone === "talk") unread = true;
  if (line.won && line.urgency) {
    fly(line);
    moment = { hue: line.hue ?? 0, text: "", until: after(900) };
    cue(line.tone === "yours" ? "won" : "taken");
  } else if (line.own && line.cards) {
    wasWrong(line.cards);
    cue("wrong");
  }
}

/** Tells of what differs from the view before. @param {View | undefined} old */
function compare(old) {
  const { panel, board = [] } = view, [first, second] = view.teams ?? view.players, due = duty(view);
  if (due && !duty(old)) {
    cue("turn");
    speak(`${due.badge ?? ""} ${due.text ?? ""}`);
  }
  if (view.asks && !old?.asks) speak(view.asks[0].help ?? "");
  if (panel && panel.title !== old?.panel?.title) {
    speak(`${panel.title} ${panel.text ?? ""}`);
    ended = performance.now();
    if (panel.kind === "results" && old?.board) cue("fanfare");
  }
  // Nobody should miss the first cards behind a sheet.
  if (between(old) && !between(view)) closeSheet();
  const fresh = board.filter((card) => card && !old?.board?.includes(card));
  if (fresh.length) speak(`New: ${namesOf(fresh)}.`);
  if (between(view)) leader = "";
  else if (first?.score > (second?.score ?? Infinity) && first.score > 0 && first.name !== leader) {
    const text = first.flags?.startsWith("you") ? "You take the lead!" : `${first.name} takes the lead`;
    if (old && !view.panel) moment = { hue: first.hue, text, until: after(2200) };
    leader = first.name;
  }
}

/** @param {View} next @param {Line[]} news @param {boolean} backlog whether that is from before the page came */
export function show(next, news, backlog) {
  const old = backlog ? undefined : view;
  follow(next);
  if (backlog) log.length = 0;
  news.forEach(record);
  if (!backlog) news.forEach(tell);
  compare(old);
  const board = view.board ?? [];
  places = view.sticky && !bigScreen ? keepPlaces(places, board) : board;
  held = keepPlaces(held, view.strip?.cards ?? []);
  // Whoever has taken a set knows the rule. Until then it is a touch away.
  if (view.players.some(({ seat, score }) => seat === view.you && score > 0)) {
    [`way ${view.way.id}`, ...view.lessons.map(({ id }) => id)].forEach(learn);
  }
  if (backlog) tellBusy(view.you >= 0 && between(view), true);
}

function drawCards() {
  const { strip, size, room } = view, lanes = room > 21 ? 4 : 3, shown = marks();
  const lineAfter = (/** @type {number} */ count) => Math.ceil(Math.max(count, size, 9) / lanes);
  const used = lineAfter(places.map(Boolean).lastIndexOf(true) + 1);
  const lines = Math.max(used, bigScreen ? 0 : lineAfter(room));
  byId("table").style.cssText = `--lanes:${lanes};--used:${used};--lines:${lines}`;
  byId("board").className = (bigScreen ? used > 4 || view.players.length > 8 : room > 15) ? "long" : "";
  const focused = document.activeElement, at = [...byId("board").children].findIndex((slot) => slot === focused);
  fill("board", view.board?.map((card) => cardButton(card, locate(places.indexOf(card), size, lanes), shown)));
  // The keyboard stays on the board when its card is taken.
  if (at >= 0 && document.activeElement !== focused) {
    /** @type {HTMLElement | null} */ (byId("board").children[at] ?? byId("board").firstChild)?.focus();
  }
  byId("strip").hidden = !strip;
  fill("strip", strip && [
    h("span.label", strip.label),
    strip.sets ? h("div.sets", { tabindex: 0 }, strip.sets.map((set) => picture(set)).reverse()) : row(held, shown),
  ]);
}

/** Whether it is the evening's turn on the big screen, and not the last game's. */
function later() {
  const turns = Math.floor((performance.now() - ended) / TURN);
  before(ended + (turns + 1) * TURN);
  return turns % 2 > 0;
}

/** What the guest might do between games. */
function offers() {
  const lesson = view.you >= 0 && view.lessons.find(({ id }) => !choices.learnt.includes(id));
  return h("div.offers",
    lesson && button(`New to ${lesson.name}? Learn it in a minute`, () => openLesson(lesson.id, lesson.name), "offer"),
    view.panel?.evening && button("The evening", () => inspect("The evening", "evening")),
    view.offers?.map(commandButton));
}

export function drawTable() {
  const { panel, players, teams = [], title, facts, notices, asks } = view;
  const text = question() ?? "";
  if (text !== asked && text) speak(text);
  asked = text;
  unread &&= sheet?.form !== "chat";
  tellBusy(view.you >= 0 && between(view), false);

  document.title = `${title} · lanset`;
  byId("table").className =
    `${panel?.kind ?? "playing"} ${crowd(players)} ${duty(view) && !panel && "due"} ${view.strip && "stripped"}`;
  fill("title", title);
  fill("facts", facts);
  fill("clock", countdown(view.ends));
  byId("open-chat").classList.toggle("unread", unread);
  byId("open-help").classList.toggle("offer", !choices.learnt.includes(`way ${view.way.id}`));
  byId("scores").className = crowd(players);
  fill("scores", teams.map(playerRow), players.map(playerRow));
  drawCards();
  byId("panel").hidden = !panel;
  byId("panel").className = bigScreen && panel?.evening && later() ? "later" : "";
  fill("panel", panel && panelBody(view, panel, between(view) && !bigScreen && offers()));
  fill("status",
    asks && h("div.ask.tile", { key: asks[0].help }, h("p", asks[0].help),
      asks.map((answer) => action(answer, undefined, (at) => run(answer, at), { "data-wait": 1000 }))),
    sentence(text ? { text, tone: "warn", urgency: 0 } : latest("own")),
    notices.map(notice),
    sentence(latest("news") ?? view.last));
  // "Details" does no harm, so it is what takes the place of "Set!".
  fill("actions", actions(run),
    panel?.kind === "results" && action({ label: "Details" }, "D", () => inspect("This game", "details")));
  fill("invite", bigScreen && invitation(view.url));
  fill("moment",
    before(moment.until) && [h(`div.glow.hue-${moment.hue}`, { key: moment.until }),
      moment.text && h(`p.cheer.hue-${moment.hue}`, moment.text)],
    panel?.top && h(`div.confetti.hue-${panel.top[0].hue}`,
      Array.from({ length: 24 }, (_, i) => h("i", { style: `--i:${i}` }))));
}

acts.set(byId("open-menu"), openMenu).set(byId("open-chat"), openChat).set(byId("open-help"), openHelp)
  .set(byId("scores"), openPlayers).set(byId("clear"), cancel);
