// The way in: from a name to a seat, and back to that seat whenever the link returns.

import { ask, drawing } from "./clock.js";
import { fromHex, randomKey, sha256, toHex } from "./crypto.js";
import { connect, follow, send } from "./link.js";
import { shelf } from "./storage.js";

/** @typedef {{name: string, secret: string, next: string}} Keys secret opens a seat, and next's hash will lock it */

/** So many earlier guests on this device can still get their seats back. */
const EARLIER = 8;

/** Only a tab that sits writes this. Its role is "sit" until the guest leaves, and table is where they last sat. */
const seat = shelf("seat", {
  name: "", secret: "", next: "", role: "", table: "", earlier: /** @type {Keys[]} */ ([]),
});
const door = shelf("door", { password: "" });

/** @type {Front} */
let front;
/** What this tab is doing. One that is "displaced" takes its seat back when it is looked at. */
let role = "";
/**
 * What a guest has said at the door. Without it only an old seat is taken.
 * @type {{name?: string, reclaim?: boolean}}
 */
let wish = {};
/** The secret that this tab last knew to open its seat. */
let known = "";
/** Whether the laptop has yet to answer, and has yet to lock the seat with this tab's next secret. */
let knocking = false, unspent = false;
let sheet = "", table = "";

const newSecret = () => toHex(randomKey());

export const remembered = () => ({ name: seat.read().name, ...door.read() });

function knock() {
  const { secret, next } = seat.read(), common = { page: true, awake: !document.hidden, ...door.read() };
  if (role === "watch") knocking = send({ do: "watch", ...common });
  if (role === "sit") {
    known = secret;
    unspent = knocking = send({ do: "sit", secret, commit: toHex(sha256(fromHex(next))), ...wish, ...common });
  }
  if (sheet) look(sheet);
}

/** Moves on from a secret that has been shown. */
function spend() {
  [known, unspent] = [seat.read().next, false];
  seat.write({ secret: known, next: newSecret() });
}

/** The address says whether this tab watches, so that it still does after a reload. @param {string} wanted */
function become(wanted) {
  [role, knocking] = [wanted, false];
  history.replaceState(null, "", location.pathname + (role === "watch" ? "?watch" : ""));
  knock();
}

/** @param {string} name @param {string} password */
export function sit(name, password) {
  if (knocking) return;
  // Another name is another person, with secrets of their own.
  const { earlier, ...last } = seat.read(), all = [last, ...earlier].filter((keys) => keys.name && keys.secret);
  const own = all.find((keys) => !keys.name.localeCompare(name.trim(), "en", { sensitivity: "accent" }));
  const others = all.filter((keys) => keys !== own).slice(0, EARLIER);
  seat.write({ name: name.trim(), secret: newSecret(), next: newSecret(), ...own, role: "sit", earlier: others });
  door.write({ password });
  wish = { name };
  front.waiting("Taking a seat…");
  become("sit");
}

/** Answers "Is that you?". @param {boolean} yes */
export function reclaim(yes) {
  wish.reclaim = yes;
  become("sit");
}

/** @param {string} password */
export function watch(password) {
  door.write({ password });
  become("watch");
}

/** @param {string} note */
function turnBack(note) {
  become("");
  front.door(note);
}

export function leave() {
  send({ do: "leave" });
  if (role === "sit") seat.write({ role: "" });
  turnBack("");
}

/** Says which sheet is open, for a view that sends its details only then. @param {string} at */
export function look(at) {
  sheet = at;
  send({ do: "look", at });
}

/** @param {Refusal} refusal */
function refused({ reason, message }) {
  const expected = reason === "unknown" || reason === "password" && !door.read().password;
  const was = role;
  turnBack(expected ? "" : message);
  if (reason === "namesake") front.namesake(wish.name ?? "");
  if (reason === "unknown" && table && table === seat.read().table) {
    wish = { name: seat.read().name };
    front.namesake(seat.read().name);
    front.waiting("Your seat has been taken up on another device.");
  }
  if (reason === "closed") role = was; // it may open again
  if (reason === "moved") role = "displaced";
}

/** @param {SocketLine} line */
function receive(line) {
  switch (line.type) {
    case "hello":
      table = line.id;
      front.hello(line);
      // A tab that slept must not take the seat from the one in use.
      if (role === "sit" && document.hidden && known && known !== seat.read().secret) role = "displaced";
      return knock();
    case "seat":
      if (role !== "sit") return;
      if (line.locked && unspent) spend();
      wish = {};
      return line.name && seat.write({ name: line.name, table });
    case "spent": // the seat was taken, but the page never heard so
      if (unspent) spend();
      return knock();
    case "refused":
      return refused(line);
    case "page":
      if (role !== "sit" && role !== "watch") return;
      follow(line);
      drawing(line, knocking);
      front.show(line, knocking);
      return void (knocking = false);
    case "ask":
      return ask(line);
    case "ping":
      return void send({ do: "awake", awake: !document.hidden });
    case "error":
      return knocking ? turnBack(line.message) : front.error(line.message);
  }
}

/** @param {Front} page @param {boolean} bigScreen which only watches */
export function begin(page, bigScreen = false) {
  front = page;
  role = bigScreen || location.search === "?watch" ? "watch" : seat.read().role;
  document.addEventListener("visibilitychange", () => {
    if (role === "displaced" && !document.hidden && seat.read().role) become("sit");
    send({ do: "awake", awake: !document.hidden });
  });
  connect(receive, () => {
    knocking = false;
    front.lost();
  });
}
