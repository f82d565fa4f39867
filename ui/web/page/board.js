// The cards that can be picked: the board, and the strip that holds a hand or a chain's last set.

import { face, picture, symbolAspect, widest } from "./cards.js";
import { byId, fill, h, onPress } from "./dom.js";
import { layOut, place } from "./layout.js";
import { animate } from "./senses.js";

/** The keys by their place on the keyboard, whatever its layout. */
const KEYS = ["QWERTYU", "ASDFGHJ", "ZXCVBNM"];
/** For this many ms after a slot changes, a touch may have been meant for the card that was there. */
const SETTLING = 700;

/** @typedef {{node: HTMLButtonElement, card: Card | null, look: string, changed: number, code: string}} Slot */

/** @type {Slot[]} */
const boardSlots = [];
/** @type {Slot[]} */
const stripSlots = [];
const stripCards = h("div", "row"), stripSets = h("div", "sets"), stripLabel = h("span", "label");
byId("strip").append(stripLabel, stripCards, stripSets);

/** @type {(card: Card, at: number, hasty: boolean) => void} */
let pressed = () => {};

/** @param {typeof pressed} run */
export function onCard(run) {
  pressed = run;
}

/** @param {Slot} slot @param {number} at */
const press = (slot, at) => slot.card && pressed(slot.card, at, at - slot.changed < SETTLING);

/** @param {Slot[]} slots @param {HTMLElement} parent @param {number} count */
function resize(slots, parent, count) {
  for (const gone of slots.splice(count)) gone.node.remove();
  while (slots.length < count) {
    /** @type {Slot} */
    const slot = { node: h("button", "card"), card: null, look: "", changed: -Infinity, code: "" };
    onPress(slot.node, (at) => press(slot, at));
    parent.append(slot.node);
    slots.push(slot);
  }
}

/** @typedef {{picks: string[], pending: string[]}} Marks */

/** @param {Slot} slot @param {Card | null} card @param {string} key @param {boolean} upright @param {Marks} marks */
function draw(slot, card, key, upright, { picks, pending }) {
  const { node } = slot, id = card?.id ?? "";
  const picked = picks.includes(id), sent = pending.includes(id), down = Boolean(card?.down) && !picked && !sent;
  if (card && id !== slot.card?.id) {
    if (slot.look) slot.changed = performance.now();
    animate(node, [{ transform: "scale(.86)" }, {}], 160);
  }
  slot.card = card;
  slot.code = key && (/\d/.test(key) ? "Digit" : "Key") + key;
  node.hidden = !card;
  node.classList.toggle("down", down);
  node.classList.toggle("sent", sent);
  node.classList.toggle("hint", Boolean(card?.hint));
  node.setAttribute("aria-pressed", String(picked));
  const look = [id, down, key, upright, widest, card?.hint].join();
  if (look === slot.look) return;
  slot.look = look;
  if (card && !down) node.dataset.card = id;
  else delete node.dataset.card;
  node.setAttribute("aria-label", down ? `face-down card ${key}` : card?.name ?? "");
  node.setAttribute("aria-keyshortcuts", key);
  node.title = card?.hint ? "hinted" : "";
  node.replaceChildren(card && !down ? face(id, upright) : "", h("kbd", "", key));
}

/** @param {View} view @param {Marks} marks */
export function drawCards(view, marks) {
  const { strip } = view, held = strip?.cards ?? [];
  byId("strip").hidden = !strip;
  byId("table").classList.toggle("stripped", Boolean(strip));
  byId("strip").setAttribute("aria-label", strip?.label ?? "");
  stripLabel.textContent = strip?.label ?? "";
  fill(stripSets, [strip?.sets, strip?.note], () => [strip?.note, ...(strip?.sets ?? []).map(picture).reverse()]);
  resize(stripSlots, stripCards, held.length);
  held.forEach((card, i) => draw(stripSlots[i], card, i < 9 ? String(i + 1) : "", false, marks));

  const board = byId("board");
  resize(boardSlots, board, view.board.length);
  const { boxes, upright } = layOut(view.board.length, view.size, board.clientWidth, board.clientHeight, symbolAspect());
  board.style.setProperty("--card", `${Math.min(boxes[0].width, boxes[0].height)}px`);
  view.board.forEach((card, i) => {
    const slot = boardSlots[i], { x, y, width, height } = boxes[i], [column, row] = place(i, view.size);
    const { style } = slot.node, before = style.left + style.top;
    Object.assign(style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    if (before && before !== style.left + style.top) slot.changed = performance.now();
    draw(slot, card, view.board.length <= 21 ? KEYS[row][column] : "", upright, marks);
  });
}

/** Picks with a card's key, or moves the focus with an arrow. @param {KeyboardEvent} event @returns {boolean} whether the key was one of those */
export function cardKey(event) {
  const slots = [...boardSlots, ...stripSlots].filter((slot) => slot.card);
  const keyed = slots.find((slot) => slot.code && slot.code === event.code);
  if (keyed && !event.repeat) press(keyed, event.timeStamp);
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [0, 0];
  if (keyed || !dx && !dy) return Boolean(keyed);

  const from = slots.find((slot) => slot.node === document.activeElement)?.node.getBoundingClientRect();
  const ahead = slots.map(({ node }) => {
    const to = node.getBoundingClientRect(), x = to.x - (from?.x ?? 0), y = to.y - (from?.y ?? 0);
    return { node, along: from ? x * dx + y * dy : 9, across: Math.abs(x * dy + y * dx) };
  }).filter(({ along }) => along > 8);
  ahead.sort((a, b) => a.along + 3 * a.across - b.along - 3 * b.across)[0]?.node.focus();
  return true;
}

/** Sends copies of won cards flying to their winner. @param {Card[]} cards @param {Element | null} winner */
export function flyTo(cards, winner) {
  const to = winner?.getBoundingClientRect();
  for (const { node, card } of boardSlots) {
    if (!to || !cards.some(({ id }) => id === card?.id)) continue;
    const from = node.getBoundingClientRect(), copy = h("span", "card flying", node.firstChild?.cloneNode(true));
    Object.assign(copy.style, { left: `${from.x}px`, top: `${from.y}px`, width: `${from.width}px`, height: `${from.height}px` });
    const x = to.x + to.width / 2 - from.x - from.width / 2, y = to.y + to.height / 2 - from.y - from.height / 2;
    const flight = animate(copy, [{}, { transform: `translate(${x}px, ${y}px) scale(.15)`, opacity: 0.3 }], 380);
    if (!flight) return;
    flight.onfinish = flight.oncancel = () => copy.remove();
    document.body.append(copy);
  }
}

/** @param {string[]} ids */
export function shake(ids) {
  for (const { node, card } of [...boardSlots, ...stripSlots]) {
    if (card && ids.includes(card.id)) animate(node, [0, -2.5, 2.5, -1.5, 0].map((deg) => ({ transform: `rotate(${deg}deg)` })), 260);
  }
}
