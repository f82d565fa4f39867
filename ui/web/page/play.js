// What the guest has picked, and the moves that come of it.

import { drawCards, onCard, shake } from "./board.js";
import { stamp } from "./clock.js";
import { byId, fill, h, onPress, speak } from "./dom.js";
import { send } from "./link.js";
import { cue } from "./senses.js";
import { flash, setPrompt } from "./status.js";

/** How many ms cards look claimed before the table lists them as pending. */
const ECHO = 600;
/** How many ms a press waits for the second that confirms it. */
const CONFIRM = 3000;

/** @type {View} */
let view;
/** @type {{id: string, hasty: boolean}[]} */
let picks = [];
/** @type {string[]} */
let sent = [];
let echoing = false, discarding = false;
/** The command that has been pressed once, and asks to be pressed again. @type {Command | null} */
let unsure = null;
let echoTimer = 0, unsureTimer = 0;

/** @param {string} why */
export const refuse = (why) => flash({ text: why, tone: "warn", lasts_ms: 4000 });

/** @param {Order} order @param {number} at the time of the touch */
export function act(order, at = performance.now()) {
  if (!send({ ...order, ...stamp(at) })) refuse("There is no link to the table just now.");
}

/** @param {Order} order @param {string[]} cards @param {number} at */
function play(order, cards, at) {
  act(order, at);
  [picks, sent, echoing] = [[], cards, true];
  clearTimeout(echoTimer);
  echoTimer = setTimeout(() => {
    echoing = false;
    redraw();
  }, ECHO);
}

const full = () => picks.length > 0 && picks.length >= view.pick;

/** @param {number} at */
function claim(at) {
  const cards = picks.map(({ id }) => id);
  play({ do: "claim", cards, hasty: picks.some(({ hasty }) => hasty) }, cards, at);
}

onCard((card, at, hasty) => {
  const picked = picks.some(({ id }) => id === card.id);
  if (view.no_picking) return refuse(view.no_picking);
  if (discarding && !view.strip?.cards?.includes(card)) return refuse("Discard a card of your hand.");
  if (picked && view.keep_picks) return refuse("A card that you have turned up stays picked.");
  if (!discarding && !picked && full()) return refuse("You have picked enough. Touch a card again to put it back.");
  if (view.warned) act({ do: "here" });
  if (discarding) {
    discarding = false;
    play({ do: "discard", card: card.id }, [card.id], at);
  } else if (picked) {
    picks = picks.filter(({ id }) => id !== card.id);
  } else {
    picks.push({ id: card.id, hasty });
    if (card.down) speak(card.name);
    if (full() && !view.stakes && !view.no_claiming) claim(at);
  }
  cue("pick");
  redraw();
});

/** Does what a button says. @param {Command} command @param {number} at @returns {boolean} whether it is done */
export function run(command, at) {
  const confirmed = unsure?.label === command.label;
  unsure = command.sure && !command.why && !confirmed ? command : null;
  clearTimeout(unsureTimer);
  if (command.why) refuse(command.why);
  else if (unsure) unsureTimer = setTimeout(() => redraw(unsure = null), CONFIRM);
  else if (command.send.do === "discard") [discarding, picks] = [!discarding, []];
  else if (command.send.do === "claim") claim(at);
  else act(command.send, at);
  redraw();
  return !command.why && !unsure;
}

/** The buttons under the board. Picks that wait to be confirmed take the place of the call. */
export function commands() {
  /** @type {Command} */
  const confirm = { label: "Claim these", send: { do: "claim" }, why: view.no_claiming, key: "Enter", primary: true };
  return full() ? [...view.actions.filter(({ send }) => send.do !== "call"), confirm] : view.actions;
}

export function clearPicks() {
  if (!view.keep_picks) picks = [];
  discarding = false;
  redraw();
}

export function wasWrong() {
  echoing = false;
  shake(sent);
}

/** @param {Command} command */
function actionButton(command) {
  const chosen = discarding && command.send.do === "discard";
  const label = unsure?.label === command.label ? "Sure? Press again" : chosen ? "Cancel" : command.label;
  const node = h("button", command.primary && !chosen ? "primary" : "", label, command.key && h("kbd", "", command.key === " " ? "Space" : command.key));
  node.lastElementChild?.setAttribute("aria-hidden", "true");
  node.setAttribute("aria-disabled", String(Boolean(command.why)));
  onPress(node, (at) => run(command, at));
  return node;
}

/** @param {View | null} [next] */
export function redraw(next) {
  view = next ?? view;
  const lying = [...view.board, ...view.strip?.cards ?? []].map((card) => card?.id);
  picks = picks.filter(({ id }) => lying.includes(id));
  discarding &&= view.actions.some(({ send, why }) => send.do === "discard" && !why);
  setPrompt(unsure?.sure ?? (discarding ? "Touch the card of your hand that is to go." : full() ? view.no_claiming ?? view.stakes ?? "" : ""));
  fill(byId("actions"), [commands(), discarding, unsure], () => commands().map(actionButton));
  byId("strip").classList.toggle("asking", discarding);
  drawCards(view, { picks: picks.map(({ id }) => id), pending: [...view.pending ?? [], ...echoing ? sent : []] });
}
