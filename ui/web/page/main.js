// The way in: the door, and the table behind it.

import { arrow } from "./board.js";
import { face } from "./cards.js";
import { acts, button, byId, field, fill, h } from "./dom.js";
import { drawWith, redraw } from "./frame.js";
import { openLesson } from "./lesson.js";
import { details } from "./panel.js";
import { begin, reclaim, remembered, sit, watch } from "./seat.js";
import { applyLook } from "./senses.js";
import { closeSheet, drawSheet } from "./sheet.js";
import { refuse } from "./status.js";
import { learn } from "./stored.js";
import { bigScreen, drawTable, show } from "./table.js";

/** A screen that goes dark this many ms after the last touch has locked by itself. */
const AUTO_LOCK = 20_000;
/** A table would cut a name to so many characters. */
const NAME = 24;

const name = field("name"), password = field("password");

const page = { inside: false, lost: false, note: "", namesake: "", lesson: false };
/** The latest podium, which is shown to whoever leaves or sees the table close. @type {Details | undefined} */
let evening;

/** @param {Partial<typeof page>} changes */
function change(changes) {
  Object.assign(page, changes);
  redraw();
}

/** Shows the door, with a note. @param {string} note */
function door(note) {
  if (page.inside) {
    closeSheet();
    name.value = remembered().name;
  }
  change({ inside: false, namesake: "", note });
  (password.hidden || !name.value && !bigScreen ? name : password).focus();
}

/** @param {boolean} seated whether a seat is wanted, or only to watch */
function enter(seated) {
  if (seated && !name.value.trim()) return door("Type a name first.");
  if (seated && [...name.value.trim().normalize()].length > NAME) return door(`A name holds ${NAME} characters.`);
  if (!password.hidden && !password.value) return door("This table is locked. Type its password.");
  if (seated) sit(name.value, password.value);
  else watch(password.value);
}

/** @param {boolean} yes */
function answer(yes) {
  page.namesake = "";
  reclaim(yes);
}

function draw() {
  const { inside, lost, note, namesake, lesson } = page;
  byId("door").hidden = inside;
  byId("table").hidden = !inside;
  byId("door-form").hidden = Boolean(namesake);
  fill("banner", lost && (lesson ? "The teacher is away. You will be back by yourself."
    : "The table cannot be reached. Trying again…"));
  fill("door-note", note);
  fill("door-ask", namesake && [
    h("p", h("b", h("bdi", namesake)), " has a seat here. Is that you?"),
    button("Yes, that is me", () => answer(true), "primary"),
    button("No, I am somebody else", () => answer(false)),
  ]);
  fill("fan", !evening && ["1RFD", "2GSS", "3POO"].map((card) => face(card, 3)));
  fill("farewell", !inside && evening && [h("h2", lesson ? "The class" : "The evening"), details(evening)]);
  if (inside) drawTable();
  drawSheet();
}

/** @param {Hello} hello */
function hello({ table, about, downloads, locked, class: lesson }) {
  fill("door-title", table);
  fill("door-about", about);
  byId("door-get").hidden = !downloads;
  byId("door-watch").hidden = lesson;
  password.hidden = !locked;
  change({ lost: false, lesson });
}

document.documentElement.classList.toggle("screen", bigScreen);
applyLook();
name.value ||= remembered().name;
password.value = remembered().password;
byId("door-form").onsubmit = (event) => {
  event.preventDefault();
  enter(!bigScreen);
};
acts.set(byId("door-watch"), () => enter(false)).set(byId("door-learn"), () => openLesson("set", "Set"));
addEventListener("keydown", arrow);

let touched = 0, locked = false;
onpointerdown = onkeydown = () => touched = performance.now();
document.addEventListener("visibilitychange", () => {
  if (document.hidden) locked = page.inside && navigator.maxTouchPoints > 0 && performance.now() - touched > AUTO_LOCK;
  else if (locked && learn("auto-lock")) {
    refuse("Did the screen lock? On an iPhone, set Display & Brightness, Auto-Lock to Never. "
      + "On Android, lengthen Display, Screen timeout.");
  }
  redraw();
});

drawWith(draw);
begin({
  hello,
  door,
  namesake: (namesake) => change({ namesake, note: "" }),
  waiting: (note) => change({ note }),
  lost: () => change({ lost: true }),
  error(text) {
    if (!page.inside) return door(text);
    refuse(text);
    redraw();
  },
  show(message, backlog) {
    show(message.view, message.news ?? [], backlog);
    const { panel } = message.view;
    evening = panel?.evening ?? (bigScreen && panel?.top ? panel : evening);
    change({ inside: true });
  },
}, bigScreen);
