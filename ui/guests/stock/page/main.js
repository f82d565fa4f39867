// The stock page: a door, and a table at which draw.js draws the game.

import { gameClock, stamp } from "./clock.js";
import { acts, button, byId, field, fill, h } from "./dom.js";
import { draw } from "./draw.js";
import { send } from "./link.js";
import { begin, leave, reclaim, remembered, sit, watch } from "./seat.js";

const LOG_LINES = 6, TICK = 250; // ms
const name = field("name"), password = field("password"), bigScreen = location.pathname === "/screen";

/** The table, while the page is at it. @type {View | undefined} */
let state;
/** @type {string[]} */
let log = [];

/** @param {string} note */
const waiting = (note) => fill("note", note);

/** @param {string} note @param {import("./dom.js").Child} [question] in place of the form */
function door(note, question) {
  state = undefined;
  [byId("door").hidden, byId("table").hidden, byId("form").hidden] = [false, true, Boolean(question)];
  fill("question", question);
  waiting(note);
}

/** @param {string} text */
function tell(text) {
  log = [text, ...log].slice(0, LOG_LINES);
  fill("log", log.map((line) => h("li", line)));
}

/** @param {PageLine} line @param {boolean} first */
function show({ view, news }, first) {
  if (state?.over && !first) return; // the result stays, whoever leaves
  if (state && state.view.text !== view.view.text) tell(state.view.text);
  if (!first) news?.forEach(({ text }) => tell(text));
  state = view;
  [byId("door").hidden, byId("table").hidden, byId("invite").hidden] = [true, false, !view.url];
  fill("players", view.players.map(({ name, status }) =>
    h(`li.${status}${name === view.you ? ".you" : ""}`, name)));
  fill("game", draw(view));
  fill("notice", view.notice, view.you && [
    view.waiting && button("Carry on without them", () => send({ do: "carry-on" })),
    view.reclaims?.map((player) => h("p", { key: player }, `Somebody asks for ${player}'s seat.`,
      button("It is them", () => send({ do: "vouch", player })),
      button("Refuse", () => send({ do: "vouch", player, on: false })))),
  ]);
  fill("url", view.url);
  tick();
}

function tick() {
  fill("clock", state?.until_ms && `${Math.max(0, Math.ceil((state.until_ms - gameClock()) / 1000))} s`);
}

addEventListener("click", ({ target, timeStamp }) => {
  const pressed = /** @type {Element} */ (target).closest("button"), move = pressed?.dataset.move;
  if (move) send({ do: "move", move, ...stamp(timeStamp) });
  else if (pressed) acts.get(pressed)?.(timeStamp, false);
});
acts.set(byId("watch"), () => watch(password.value)).set(byId("leave"), leave);
byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (bigScreen) watch(password.value);
  else if (name.value.trim()) sit(name.value, password.value);
  else waiting("Type a name first.");
};
[name.value, password.value] = [remembered().name, remembered().password];
document.documentElement.classList.toggle("screen", bigScreen);
byId("invite").toggleAttribute("open", bigScreen);
setInterval(tick, TICK);

begin({
  door, waiting, show,
  hello({ table, about, locked }) {
    fill("title", document.title = `${table} · ${about}`);
    fill("banner");
    password.hidden = !locked;
  },
  namesake: (who) => door("", [
    h("p", `${who} has a seat here. Is that you?`),
    button("Yes, that is me", () => reclaim(true)),
    button("No, I am somebody else", () => reclaim(false)),
  ]),
  error: (text) => state ? tell(text) : door(text),
  lost: () => fill("banner", !state?.over && "The table cannot be reached. Trying again…"),
}, bigScreen);
