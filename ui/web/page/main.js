// The way in: from the name field to a seat, and back to that seat whenever the link returns.

import { addPatterns, face } from "./cards.js";
import { ask, restart } from "./clock.js";
import { byId, field, h } from "./dom.js";
import { openLesson } from "./lesson.js";
import { connect, follow, hangUp, send } from "./link.js";
import { refuse } from "./play.js";
import { applyLook } from "./senses.js";
import { sha256 } from "./sha256.js";
import { closeSheet } from "./sheet.js";
import { log } from "./status.js";
import { forgetSeat, load, save, spendSecret, stored } from "./stored.js";
import { bigScreen, setUpTable, show } from "./table.js";

const name = field("door-form", "name"), password = field("door-form", "password");

/** What this tab is doing. @type {typeof stored.role} */
let role = bigScreen ? "watch" : stored.role;
/** Whether the guest has asked for a seat here, and so may be given a new one. */
let asked = false;
let backlog = true;

/** @param {string} text */
function banner(text) {
  byId("banner").textContent = text;
  byId("banner").hidden = !text;
}

/** Shows the name field. @param {string} note */
function door(note) {
  role = "";
  name.value = byId("table").hidden ? name.value : stored.name;
  closeSheet();
  byId("table").hidden = true;
  byId("door").hidden = false;
  byId("door-note").textContent = note;
  (password.hidden || !name.value && !bigScreen ? name : password).focus();
}

/** Tells the peer what this page wants. A class has no hash chain, and always takes the same secret. */
function knock() {
  if (!role) return;
  backlog = true;
  const common = { page: true, password: stored.password, awake: !document.hidden };
  if (role === "watch") send({ do: "watch", ...common });
  else send({ do: "sit", name: asked ? stored.name : "", secret: stored.secret, commit: sha256(stored.next), ...common });
}

/** @param {"sit" | "watch"} wanted */
function enter(wanted) {
  load();
  if (wanted === "sit" && !name.value.trim()) return door("Type a name first.");
  if (!password.hidden && !password.value) return door("This table is locked. Type its password.");
  if (role) return;
  if (wanted === "sit" && name.value.trim() !== stored.name) forgetSeat(); // somebody else has the device
  Object.assign(stored, { name: name.value.trim(), password: password.value }, bigScreen || { role: wanted });
  save();
  role = wanted;
  asked = true;
  byId("door-note").textContent = wanted === "sit" ? "Taking a seat…" : "";
  knock();
}

function leave() {
  send({ do: "leave" });
  hangUp();
  stored.role = "";
  save();
  door("");
}

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "hello":
      banner("");
      restart();
      byId("door-title").textContent = message.table;
      byId("door-about").textContent = message.about;
      byId("door-get").hidden = !message.downloads;
      byId("door-watch").hidden = byId("door-screen").hidden = message.class;
      password.hidden = !message.locked;
      return knock();
    case "seated":
      asked = false;
      return spendSecret();
    case "spent": // the seat was taken, but the page never heard so
      spendSecret();
      return knock();
    case "refused":
      if (message.reason === "password") password.value = "";
      return door(message.reason === "unknown" || message.reason === "password" && !stored.password ? "" : message.message);
    case "page":
      if (!role) return;
      byId("door").hidden = true;
      byId("table").hidden = false;
      if (backlog) log.length = 0;
      follow(message.view);
      show(message, backlog);
      backlog = false;
      return;
    case "ask":
      return ask(message);
    case "ping":
      return send({ do: "awake", awake: !document.hidden });
    case "error":
      return byId("table").hidden ? door(message.message) : refuse(message.message);
  }
}

applyLook();
addPatterns();
setUpTable(leave);
byId("fan").append(...["1RFD", "2GSS", "3POO"].map((id) => h("span", "card", face(id, true))));
name.value ||= stored.name;
name.hidden = bigScreen;
password.value = stored.password;
if (bigScreen) byId("door-sit").textContent = "Show the table";
byId("door-form").addEventListener("submit", (event) => {
  event.preventDefault();
  enter(bigScreen ? "watch" : "sit");
});
byId("door-watch").addEventListener("click", () => enter("watch"));
byId("door-learn").addEventListener("click", () => openLesson("set"));
document.addEventListener("visibilitychange", () => send({ do: "awake", awake: !document.hidden }));
connect(receive, () => banner("The table cannot be reached. Trying again, and trying its other laptops…"));
