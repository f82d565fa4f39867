// The menu, and the sheets that it leads to.

import { picture } from "./cards.js";
import { button, byId, h } from "./dom.js";
import { openLesson } from "./lesson.js";
import { wayCard } from "./panel.js";
import { act, refuse } from "./play.js";
import { playerRow } from "./players.js";
import { chooser, openRules } from "./rules.js";
import { applyLook } from "./senses.js";
import { closeSheet, openSheet } from "./sheet.js";
import { log, logEntry } from "./status.js";
import { save, stored } from "./stored.js";

const SURE = "Sure? Press again";

/** @param {Command} command @param {(order: Order) => void} run */
function commandButton({ label, send, why, sure }, run = act) {
  const node = button("", () => {
    if (why) return refuse(why);
    if (sure && node.textContent === label) return node.replaceChildren(sure);
    run(send);
    closeSheet();
  }, label);
  node.setAttribute("aria-disabled", String(Boolean(why)));
  return node;
}

/** The code that brings others to this page. @param {string} url */
export function invitation(url) {
  const code = Object.assign(h("img", "qr"), { src: "/qr.svg", alt: "A QR code of this address" });
  code.onerror = () => setTimeout(() => code.isConnected && code.setAttribute("src", "/qr.svg"), 1000);
  return [code, h("p", "address", h("span", "quiet", "Scan to play"), h("b", "", url.replace(/^http:\/\/|\/$/g, "")))];
}

export function openChat() {
  byId("open-chat").classList.remove("unread");
  openSheet({
    title: "Chat and log",
    data: (view) => [log.length, log.at(-1), view.no_chat],
    draw: (view) => [h("ol", "log", ...log.map(logEntry).reverse()), view.no_chat && h("p", "quiet", view.no_chat)],
    input: { label: "Say something", action: "Send", send: (text) => act({ do: "chat", text }) },
    closed: () => byId("open-chat").classList.remove("unread"),
  });
}

export const openPlayers = () => openSheet({
  title: "Players",
  data: (view) => view.players,
  draw: (view) => view.players.map((p) => h("div", "tile",
    h("ol", "ranking", playerRow({ ...p, hand: undefined })),
    p.hand && h("p", "", "Hand ", picture(p.hand)),
    p.pile && h("p", "sets", "Sets ", ...p.pile.map(picture)),
    p.handicap && chooser("Handicap", "a delay on each claim", p.handicap, ["0s", "1s", "2s", "3s", "5s", "10s"], (delay) => act({ do: "handicap", player: p.name, delay })),
    p.remove && commandButton({ label: "Remove this bot", send: { do: "remove-bot", player: p.name } }),
    p.kick && commandButton({ label: "Vote out", send: { do: "kick", player: p.name }, sure: SURE }))),
});

export const openHelp = () => openSheet({
  title: "How to play",
  data: (view) => [view.way, view.summary],
  draw: (view) => [
    wayCard(view.way, view.summary),
    ...view.lessons.map((id, i) => button("primary", () => openLesson(id), `Learn ${i ? view.way.name : "Set"} in a minute`)),
    h("p", "small quiet", "With a keyboard, each card and button shows its key. The arrows and Enter also pick, Backspace clears, / chats and Esc opens the menu."),
  ],
});

const openRename = () => openSheet({
  title: "Your name",
  data: () => null,
  draw: () => [],
  input: { label: "Your name", action: "Change", value: stored.name, send: (name) => {
    act({ do: "rename", name });
    stored.name = name;
    save();
    closeSheet();
  } },
});

/** @param {Partial<typeof stored>} choice */
function choose(choice) {
  Object.assign(stored, choice);
  save();
  applyLook();
}

/** @param {"sound" | "vibration" | "cue" | "motion"} name @param {string} label */
function toggle(name, label) {
  const box = Object.assign(h("input", ""), { type: "checkbox", checked: stored[name] });
  box.addEventListener("change", () => choose({ [name]: box.checked }));
  return h("label", "setting", h("b", "", label), box);
}

/** @param {() => void} leave gives up the seat, or stops watching */
export const openMenu = (leave) => openSheet({
  title: "Menu",
  data: (view) => [view.menu, view.seated, Boolean(view.rules), view.url],
  draw: (view) => [
    h("div", "buttons", ...view.menu.map((command) => commandButton(command)),
      view.rules && button("", openRules, "Change the rules"),
      button("", openPlayers, "Players"),
      button("", openHelp, "How to play"),
      view.seated && button("", openRename, "Change your name"),
      view.url && button("", () => openSheet({ title: "Invite somebody", data: () => null, draw: () => invitation(view.url) }), "Invite somebody")),
    toggle("sound", "Sound"),
    toggle("vibration", "Vibration"),
    toggle("motion", "Motion"),
    toggle("cue", "Write each card's colour on it"),
    chooser("Theme", "", stored.theme, ["auto", "light", "dark"], (theme) => choose({ theme })),
    commandButton({ label: view.seated ? "Leave the table" : "Stop watching", send: { do: "leave" }, sure: view.seated ? SURE : "" }, leave),
  ],
});
