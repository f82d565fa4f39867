// The menu, and the sheets that it leads to.

import { KEYBOARDS } from "./board.js";
import { claimPicture } from "./cards.js";
import { button, byId, field, h } from "./dom.js";
import { after, before, redraw } from "./frame.js";
import { openLesson } from "./lesson.js";
import { details, invitation, wayTile } from "./panel.js";
import { act, action, view } from "./play.js";
import { mark } from "./players.js";
import { leave } from "./seat.js";
import { applyLook, canVibrate } from "./senses.js";
import { closeSheet, openSheet, sheet } from "./sheet.js";
import { log, sentence } from "./status.js";
import { choices, choose } from "./stored.js";

/** Asks before doing something. @param {string} title @param {string} text @param {() => void} yes */
const confirm = (title, text, yes) => openSheet({
  title,
  draw: () => [h("p", text), h("div.buttons", button("Cancel", closeSheet), button(title, () => {
    closeSheet();
    yes();
  }, "primary", { "data-wait": 700 }))],
});

/** Does what a button says, or opens the sheet that it needs. @param {Command} command @param {number} [at] */
export function run(command, at) {
  const { label, sure, send } = command;
  if (send.do === "rules" && !send.rules) return openRules();
  if (send.do === "rename") return openRename();
  if (command.choices) return openSheet({ title: label, draw: () => setting(command, run) });
  if (sure) return confirm(label, sure, () => act(send));
  act(send, at);
  closeSheet();
}

/**
 * A row of things to choose among, or a switch if they are off and on.
 * @template {Omit<Command, "send">} T
 * @param {{label: string, help?: string, choices?: T[]}} row @param {(choice: T) => void} take
 */
function setting({ label, help, choices = [] }, take) {
  const about = h("span.about", h("b", label), help && h("small", help));
  const on = choices.find((choice) => choice.label === "on"), off = choices.find((choice) => choice.label === "off");
  if (on && off) {
    const checked = Boolean(on.chosen);
    return h("button.switch",
      { key: label, role: "switch", "aria-checked": checked, act: () => take(checked ? off : on) }, about);
  }
  return h("div.setting", { key: label, role: "group", "aria-label": label }, about, h("div.choices",
    choices.map((choice) => h(`button.choice.${choice.example && "tall"}`,
      { key: choice.label, "aria-pressed": Boolean(choice.chosen), act: () => take(choice) },
      choice.example && claimPicture({ cards: choice.example }),
      h("b", choice.label), choice.help && h("small", choice.help)))));
}

/** @param {Command} command */
export const commandButton = (command) => action(command, undefined, (at) => run(command, at));

/**
 * Opens a sheet whose content the peer sends only while it is open.
 * @param {string} title @param {string} at @param {import("./dom.js").Child} [more] @param {boolean} [busy]
 */
export const inspect = (title, at, more, busy) => openSheet({
  title, at, busy,
  draw: () => view.sheet?.at === at && h("div.stack", { key: at },
    details(view.sheet),
    view.sheet.commands?.map((command) => command.choices && !command.why
      ? setting(command, (choice) => act(choice.send)) : commandButton(command)),
    more),
});

export const openRules = () =>
  inspect("The next game", "rules", button("More", () => inspect("All the rules", "more", null, true)), true);

export const openPlayers = () => openSheet({
  title: "Players",
  // In the order of their seats, so that no score moves a button.
  draw: () => [...view.players].sort((a, b) => a.seat - b.seat).map((p) =>
    h("button.seat", { key: p.name, act: () => inspect(p.name, `player ${p.seat}`) },
      mark(p), h("span.about", h("bdi", p.name), h("small", p.tags)), h("b", `${p.score}`))),
});

export const openHelp = () => openSheet({
  title: "How to play",
  busy: true,
  draw: () => [
    wayTile(view.way, true),
    view.lessons.map(({ id, name }) => button(`Learn ${name} in a minute`, () => openLesson(id, name), "primary")),
    h("small", "With a keyboard, each card and button shows its key. The arrows and Enter also pick, "
      + "Backspace clears, / chats and Esc opens the menu."),
  ],
});

const chat = field("text"), newName = field("rename");
/** The chat that is on its way, and until when a second Enter does not repeat it. */
let said = { text: "", until: 0 };

export const openChat = () => openSheet({
  title: "Chat and log",
  form: "chat",
  draw: () => [h("ol.log", { tabindex: 0, "aria-label": "The log" }, log.map((line) => sentence(line, "li")).reverse()),
    view.no_chat && h("small", view.no_chat)],
});

/** The field keeps its text until the table has repeated it. */
export function heardOwnChat() {
  if (chat.value === said.text) choose({ draft: chat.value = "" });
}

function openRename() {
  const own = () => view.players.find(({ seat }) => seat === view.you)?.name ?? "";
  newName.value = own();
  openSheet({
    title: "Your name",
    form: "rename",
    draw: () => h("p", "The table knows you as ", h("b", h("bdi", own())), "."),
  });
}

chat.value = choices.draft;
chat.oninput = () => choose({ draft: chat.value });
byId("sheet").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = chat.value, again = text === said.text && before(said.until);
  if (sheet?.form === "rename") act({ do: "rename", name: newName.value });
  else if (text.trim() && !again && act({ do: "chat", text })) said = { text, until: after(2000) };
  redraw();
});

/** @param {keyof typeof choices} name @param {string} label @param {string[]} [words] */
const option = (name, label, words) => setting({
  label,
  choices: (words ?? [false, true]).map((value) =>
    ({ value, label: words ? `${value}` : value ? "on" : "off", chosen: value === choices[name] })),
}, ({ value }) => {
  choose({ [name]: value });
  applyLook();
});

const openSettings = () => openSheet({
  title: "Settings",
  draw: () => [
    option("sound", "Sound"),
    canVibrate && option("vibration", "Vibration"),
    option("motion", "Motion"),
    option("awake", "Keep the screen awake"),
    option("cue", "Write each card's colour on it"),
    option("theme", "Theme", ["auto", "light", "dark"]),
    option("keyboard", "Keyboard", Object.keys(KEYBOARDS)),
  ],
});

export const openMenu = () => openSheet({
  title: "Menu",
  draw: () => h("div.buttons",
    button("Players", openPlayers),
    button("How to play", openHelp),
    button("Settings", openSettings),
    button("Invite somebody", () => openSheet({ title: "Invite somebody", draw: () => invitation(view.url) })),
    view.you < 0 ? button("Stop watching", leave) : button("Leave the table", () =>
      confirm("Leave the table", "The others play on without you.", leave)),
    view.menu?.map(commandButton)),
});
