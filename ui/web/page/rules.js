// Changes the rules of the next game. The table checks each change, and sends back the result.

import { picture } from "./cards.js";
import { button, byId, h } from "./dom.js";
import { withGuide } from "./lesson.js";
import { act } from "./play.js";
import { drawSheet, openSheet } from "./sheet.js";

/** Counts changes, so that a refused one is drawn as it was before. */
let changes = 0;

/** @param {Record<string, string>} rules */
function change(rules) {
  byId("sheet-note").textContent = "";
  act({ do: "rules", rules });
  setTimeout(() => {
    changes++;
    drawSheet();
  }, 800);
}

/** @param {Way} way @param {string} chosen */
function wayButton(way, chosen) {
  const node = button("choice", () => change(way.changes), h("span", "", h("b", "", way.name), h("span", "small quiet", way.line)), picture(way.example));
  node.setAttribute("aria-pressed", String(way.id === chosen));
  return node;
}

/** @param {string} label @param {string} help @param {string} value @param {string[]} choices @param {(value: string) => void} set */
export function chooser(label, help, value, choices, set) {
  const select = h("select", "", ...[...new Set([...choices, value])].map((choice) => new Option(choice, choice, false, choice === value)));
  select.addEventListener("change", () => set(select.value));
  return h("label", "setting", h("span", "", h("b", "", label), help && h("span", "small quiet", help)), select);
}

export const openRules = () => withGuide(({ ways }) => {
  let all = false;
  const showAll = () => {
    all = true;
    drawSheet();
  };
  openSheet({
    title: "The next game",
    data: (view) => [view.way.id, view.rules, all, changes],
    draw: ({ way, rules }) => !rules ? [h("p", "", "The rules can be changed only between games.")] : [
      ...ways.filter(({ id, usual }) => all || usual || id === way.id).map((each) => wayButton(each, way.id)),
      !all && button("", showAll, "More ways to play"),
      ...rules.map(({ name, help, value, choices }) => chooser(name, help, value, choices, (choice) => change({ [name]: choice }))),
    ],
  });
});
