// The one way in for every touch, click and key. A press does what the player saw, once:
//
// - A control is one element for as long as it means one thing, so an element stands for its meaning.
// - Before the page changes, the place of every control is noted. A press counts only if its control
//   has been under it for as long as a person takes to notice a change, from the frame that showed it.
// - Each finger is followed by itself, and the click that a browser makes up after it does nothing.
//
// A control may have data-quick, to act as the finger lands, data-wait for its own SEEN, and aria-keyshortcuts.

import { believed } from "./clock.js";
import { acts } from "./dom.js";

/** A control must have been in its place for SEEN ms. Until SETTLED, a press on it is hasty. */
const SEEN = 300, SETTLED = 700;
/** Nothing here looks back further than this many ms. */
const MEMORY = 1000;
const CONTROLS = "button, a, input, [tabindex]";
const upright = matchMedia("(orientation: portrait)");

/** Where the controls were, until which frame. @type {{until: number, places: Map<Element, DOMRect>}[]} */
let past = [];
/** The control that each finger has landed on. @type {Map<number, HTMLElement>} */
const fingers = new Map();
/** The latest finger to lift, and the control that it pressed. @type {{at: number, control?: HTMLElement}} */
let lifted = { at: -Infinity };
let pressed = () => {};

/** The controls that can be reached: those of the dialog, while one is open. */
function controls() {
  const layer = document.querySelector("dialog[open]") ?? document;
  return /** @type {HTMLElement[]} */ ([...layer.querySelectorAll(CONTROLS)]).filter((node) => node.offsetWidth);
}

/** @param {EventTarget | null} target */
const controlAt = (target) =>
  /** @type {HTMLElement | undefined} */ (/** @type {Element} */ (target)?.closest?.(CONTROLS));

/** Call before anything on the page changes. */
export function notePlaces() {
  if (past.some(({ until }) => until === Infinity)) return; // nobody has seen the last change
  const noted = { until: Infinity, places: new Map(controls().map((node) => [node, node.getBoundingClientRect()])) };
  past = [...past.filter(({ until }) => until > performance.now() - 2 * MEMORY), noted];
  requestAnimationFrame(() => noted.until = performance.now());
}

/**
 * Whether a control has been there for a while, and under the pointer if it is one that presses it.
 * @param {HTMLElement} control @param {Event} event @param {number} ms
 */
export function steady(control, event, ms = Number(control.dataset.wait ?? SEEN)) {
  const { x, y, isTrusted, type } = /** @type {PointerEvent} */ (event), pointed = isTrusted && type === "pointerdown";
  // A browser moves a touch onto a control that is near, as from the gap that a card has just left.
  const under = (/** @type {DOMRect | undefined} */ box) =>
    box && (!pointed || box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  return under(control.getBoundingClientRect())
    && past.every(({ until, places }) => until <= believed(event.timeStamp) - ms || under(places.get(control)));
}

/** @param {HTMLElement} control @param {Event} event */
function press(control, event) {
  acts.get(control)?.(believed(event.timeStamp), !steady(control, event, SETTLED));
  pressed();
}

/** @param {PointerEvent} event */
function land(event) {
  const control = controlAt(event.target);
  fingers.delete(event.pointerId);
  if (!control || event.button || !steady(control, event)) return;
  if ("quick" in control.dataset) press(control, event);
  else fingers.set(event.pointerId, control);
}

/** A finger that scrolls is cancelled, and never lifts. @param {PointerEvent} event */
function lift(event) {
  const control = controlAt(document.elementFromPoint(event.x, event.y));
  lifted = { at: performance.now() };
  if (!control || control !== fingers.get(event.pointerId)) return;
  lifted.control = control;
  press(control, event);
}

/** A keyboard or a screen reader clicks with no finger. @param {MouseEvent} event */
function click(event) {
  // An echo has its finger's stamp, however late a busy phone gets to it.
  const echo = event.detail > 0 && (event.timeStamp || performance.now()) - lifted.at < MEMORY;
  const control = controlAt(event.target);
  // Links and forms act by themselves, unless they are stopped here.
  if (echo && control && control !== lifted.control) event.preventDefault();
  if (!echo && control && steady(control, event)) press(control, event);
}

/**
 * The names that a key may go by, the likeliest first. A Latin letter is what it types, whatever the layout.
 * A key of another script is the letter that such keyboards print beside it, and so is a digit that needs Shift.
 * @param {KeyboardEvent} event
 */
function namesOf({ key, code, shiftKey }) {
  const latin = /^[a-z]$/i.test(key), letter = latin ? key.toUpperCase() : code.replace(/^(Key|Digit)/, "");
  return [{ " ": "Space", "=": "+" }[key] ?? key, shiftKey && `Shift+${letter}`, letter].slice(latin ? 1 : 0);
}

/** @param {KeyboardEvent} event */
function key(event) {
  const focused = controlAt(event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || focused instanceof HTMLInputElement) return;
  document.documentElement.classList.add("keys");
  // Enter belongs to a button that has the focus. Space does only while it is no control's own key.
  const own = event.key === "Enter" && focused?.matches("button, a"), all = own ? [] : controls();
  const control = namesOf(event)
    .map((name) => all.find((node) => node.getAttribute("aria-keyshortcuts") === name)).find(Boolean);
  if (control || event.repeat && focused && acts.get(focused) && event.key === "Enter") event.preventDefault();
  if (control && event.type === "keydown" && !event.repeat && steady(control, event)) press(control, event);
}

/** Takes over the page's input. @param {() => void} after runs after each press */
export function listen(after) {
  pressed = after;
  addEventListener("pointerdown", land, true);
  addEventListener("pointerup", lift, true);
  addEventListener("click", click, true);
  addEventListener("keydown", key);
  addEventListener("keyup", key);
  // Only the keyboard gives a button the focus, and a long touch opens no menu.
  for (const type of ["mousedown", "contextmenu"]) {
    addEventListener(type, (event) => controlAt(event.target)?.matches("button") && event.preventDefault());
  }
  // After a turn of the phone, nothing is where it was.
  upright.onchange = () => past.push({ until: performance.now(), places: new Map() });
}
