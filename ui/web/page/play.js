// What the guest has picked, and the moves that come of it.

import { keyCap } from "./board.js";
import { nameOf } from "./cards.js";
import { stamp } from "./clock.js";
import { h, speak } from "./dom.js";
import { after, before } from "./frame.js";
import { send } from "./link.js";
import { cue } from "./senses.js";
import { forgetOwn, refuse } from "./status.js";
import { choices, choose } from "./stored.js";

/** How many ms cards look claimed before the table lists them as pending, and how many wrong ones are marked. */
const ECHO = 600, WRONG = 1800;
/** How many ms a call waits to be confirmed. */
const CONFIRM = 6000;

/** @type {Record<string, string>} */
const KEYS = { call: "Space", "no-set": "+", pass: "+", "add-bot": "+", hint: "!", discard: "-" };

/** @type {View} */
export let view;

/** @param {string} moment */
const afresh = (moment) => ({
  moment,
  /** @type {Card[]} */
  picks: [],
  /** The picks that were touched just as they came. @type {Card[]} */
  hasty: [],
  /** The cards that were last sent or judged wrong, and until when they look it. */
  marked: { as: "sent", cards: /** @type {Card[]} */ ([]), until: 0 },
  discarding: false,
  /** Until when a call waits for the guest's second word. */
  unsure: 0,
});

/** All that the guest has begun. None of it outlives its moment. */
let hand = { ...afresh(choices.turned[0]), picks: choices.turned.slice(1) };

/** @param {View} next */
export function follow(next) {
  if (next.moment !== hand.moment) hand = afresh(next.moment);
  if (next.race !== view?.race) hand.unsure = 0;
  view = next;
  const lying = [...view.board ?? [], ...view.strip?.cards ?? []];
  if (view.board) hand.picks = hand.picks.filter((card) => lying.includes(card));
  hand.discarding &&= view.actions.some(({ send, why }) => send.do === "discard" && !why);
}

/** @param {Order} order @param {number} at the time of the touch @returns {boolean} whether it went */
export function act(order, at = performance.now()) {
  const sent = send({ ...order, ...stamp(at) });
  if (!sent) refuse("There is no link to the table just now.");
  return sent;
}

/** @param {Card[]} picks */
function setPicks(picks) {
  hand.picks = picks;
  if (view.keep_picks) choose({ turned: [hand.moment, ...picks] });
}

/** @param {Order} order @param {Card[]} cards @param {number} at */
function play(order, cards, at) {
  forgetOwn();
  if (!act(order, at)) return;
  setPicks([]);
  Object.assign(hand, { hasty: [], discarding: false, marked: { as: "sent", cards, until: after(ECHO) } });
}

const full = () => hand.picks.length > 0 && hand.picks.length >= view.pick;

/** @param {number} at */
function claim(at) {
  const cards = hand.picks, hasty = cards.some((card) => hand.hasty.includes(card));
  play({ do: "claim", cards, hasty }, cards, at);
}

/** @param {Card} card @param {number} at @param {boolean} hasty */
function pick(card, at, hasty) {
  const picked = hand.picks.includes(card), others = (/** @type {Card[]} */ list) => list.filter((c) => c !== card);
  if (view.no_picking) return refuse(view.no_picking);
  if (view.warned) act({ do: "here" });
  if (hand.discarding) {
    if (!view.strip?.cards?.includes(card)) return refuse("Discard a card of your hand.");
    play({ do: "discard", card }, [card], at);
  } else if (picked) {
    if (view.keep_picks) return refuse("A card that you have turned up stays picked.");
    setPicks(others(hand.picks));
  } else {
    if (full()) return refuse("You have picked enough. Touch a card again to put it back.");
    hand.hasty = hasty ? [...hand.hasty, card] : others(hand.hasty);
    setPicks([...hand.picks, card]);
    if (view.down?.includes(card)) speak(nameOf(card));
    if (full() && !view.stakes && !view.no_claiming) claim(at);
  }
  cue("pick");
}

/** Takes back whatever can be. */
export function cancel() {
  if (!view.keep_picks) hand.picks = [];
  hand.discarding = false;
  hand.unsure = 0;
}

/** @param {Card[]} cards */
export function wasWrong(cards) {
  hand.marked = { as: "wrong", cards, until: after(WRONG) };
}

/** @returns {import("./board.js").Marks} */
export function marks() {
  const { as, cards, until } = hand.marked, { down, hint, pending, symbols } = view;
  return { picks: hand.picks, room: symbols, pick, classes: { down, hint, pending, [as]: before(until) ? cards : [] } };
}

const call = () => view.actions.find(({ send }) => send.do === "call");

/** What the guest is being asked, if anything. */
export function question() {
  if (before(hand.unsure)) return call()?.sure;
  if (hand.discarding) return "Touch the card of your hand that is to go.";
  return full() ? view.no_claiming ?? view.stakes : undefined;
}

/**
 * @param {Pick<Command, "label" | "why" | "primary">} command @param {string | undefined} key
 * @param {import("./dom.js").Act} run @param {import("./dom.js").Props} [props]
 */
export const action = ({ label, why, primary }, key, run, props) => h(`button.action.${primary && "primary"}`, {
  key: label,
  act: (at, hasty) => why ? refuse(why) : run(at, hasty),
  "aria-disabled": Boolean(why),
  "aria-keyshortcuts": key,
  ...props,
}, label, key && keyCap(key));

/** The buttons under the board. @param {(command: Command, at: number) => void} run does any but a move */
export function actions(run) {
  const calling = call();
  // "Cancel" lies where "Set!" did, so a double tap calls nothing.
  if (calling && before(hand.unsure)) {
    return [action({ label: "Yes, call it", primary: true }, "Enter", (at) => {
      hand.unsure = 0;
      act(calling.send, at);
    }), action({ label: "Cancel" }, "Backspace", cancel)];
  }
  return view.actions.map((command) => {
    const verb = command.send.do, key = KEYS[verb] ?? (command.primary ? "Enter" : undefined);
    if (verb === "call" && full()) {
      return action({ label: "Claim these", why: view.no_claiming, primary: true }, "Enter", claim);
    }
    if (verb === "call") {
      return action(command, key, (at) => {
        if (command.sure) hand.unsure = after(CONFIRM);
        else act(command.send, at);
      }, { "data-quick": "" });
    }
    if (verb === "discard") {
      return action(command, key, () => Object.assign(hand, { discarding: !hand.discarding, picks: [] }),
        { "aria-pressed": hand.discarding });
    }
    // A finger that was still playing, or a second Enter, must not start a game.
    return action(command, key, (at) => run(command, at), { "data-wait": command.primary ? 1000 : undefined });
  });
}
