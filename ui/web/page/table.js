// Draws a view of the table, and handles its keys.

import { cardKey, flyTo } from "./board.js";
import { fitSymbols } from "./cards.js";
import { drawing, restart } from "./clock.js";
import { byId, fill, icon, speak } from "./dom.js";
import { invitation, openChat, openHelp, openMenu, openPlayers } from "./menu.js";
import { drawPanel } from "./panel.js";
import { clearPicks, commands, redraw, run, wasWrong } from "./play.js";
import { drawScores, scoreOf } from "./players.js";
import { cue } from "./senses.js";
import { closeSheet, drawSheet, sheetIsOpen } from "./sheet.js";
import { drawStatus, flash, record } from "./status.js";
import { learn, stored } from "./stored.js";

export const bigScreen = location.pathname === "/screen";

/** @type {View | undefined} */
let view;

/** @param {Line} line @param {View} next */
function tell(line, next) {
  record(line);
  flash(line);
  if (line.tone === "talk" && line.who !== "You") byId("open-chat").classList.add("unread");
  if (line.won) {
    const winner = line.tone === "yours" ? next.players.find((p) => p.you)?.name : line.who;
    flyTo(line.cards ?? [], scoreOf(winner ?? ""));
    cue(line.tone === "yours" ? "won" : "taken");
  } else if (line.tone === "bad") {
    wasWrong();
    cue("wrong");
  }
}

/** Tells a screen reader of the cards that were not there before. @param {View} next */
function speakNewCards(next) {
  const fresh = next.board.filter((card) => card && !view?.board.some((old) => old?.id === card.id));
  if (fresh.length) speak(`New: ${fresh.map((card) => card?.name).join(", ")}.`);
}

/** @param {Extract<Message, {type: "page"}>} message @param {boolean} backlog whether its news is from before the page came */
export function show({ view: next, news = [], age_ms: age, clock_ms: clock }, backlog) {
  if (next.id !== view?.id) restart();
  drawing(next.race, age, clock);
  for (const line of news) {
    if (backlog) record(line);
    else tell(line, next);
  }
  if (next.your_turn && !view?.your_turn) {
    cue("turn");
    speak(`${next.badge}. ${next.task}`);
  }
  // Nobody should miss the first cards behind a menu.
  if (view && ["lobby", "results"].includes(view.panel?.kind ?? "") && (next.phase === "dealing" || next.phase === "playing")) closeSheet();
  fitSymbols([...next.way.example, ...next.board], next.way.id !== view?.way.id);
  speakNewCards(next);
  view = next;

  document.title = `${next.title} · lanset`;
  byId("title").textContent = next.title;
  byId("facts").textContent = next.facts.join(" · ");
  if (bigScreen) fill(byId("invite"), next.url, () => next.url ? invitation(next.url) : []);
  // Whoever has taken a set knows the rule. Until then it is a touch away.
  if (next.players.some((p) => p.you && p.score > 0)) learn(`way ${next.way.id}`);
  byId("open-help").hidden = !next.seated || stored.learnt.includes(`way ${next.way.id}`);
  drawScores(next.players);
  drawPanel(next);
  drawStatus(next);
  redraw(next);
  drawSheet(next);
}

/** @param {KeyboardEvent} event @param {() => void} leave @returns {boolean} whether the key has done something */
function key(event, leave) {
  // Enter and Space belong to a button that the keyboard has been moved to.
  const focused = document.activeElement?.matches("button:focus-visible");
  if (focused && (event.key === "Enter" || event.key === " " && !document.activeElement?.matches(".card"))) return false;
  const command = commands().find((each) => each.key === (event.key === "=" ? "+" : event.key));
  const other = { Backspace: clearPicks, Escape: () => openMenu(leave), "/": openChat, "?": openHelp }[event.key];
  if (!command && !other) return cardKey(event);
  if (event.repeat) return true;
  if (command) run(command, event.timeStamp);
  else other?.();
  return true;
}

/** @param {() => void} leave */
export function setUpTable(leave) {
  document.documentElement.classList.toggle("screen", bigScreen);
  byId("open-menu").append(icon("menu"));
  byId("open-chat").append(icon("chat"));
  byId("open-menu").addEventListener("click", () => openMenu(leave));
  byId("open-chat").addEventListener("click", openChat);
  byId("open-help").addEventListener("click", openHelp);
  byId("scores").addEventListener("click", openPlayers);
  byId("sheet").addEventListener("close", () => view && drawPanel(view));
  new ResizeObserver(() => view && redraw()).observe(byId("board"));
  addEventListener("keydown", (event) => {
    if (!view || byId("table").hidden || sheetIsOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
    document.documentElement.classList.add("keys");
    if (key(event, leave)) event.preventDefault();
  });
}
