// The one-minute lessons. The peer has judged every possible answer beforehand.

import { face } from "./cards.js";
import { button, h, onPress, speak } from "./dom.js";
import { cue } from "./senses.js";
import { closeSheet, drawSheet, openSheet } from "./sheet.js";
import { learn } from "./stored.js";

/** @type {Guide | undefined} */
let fetched;

/** Opens a sheet that needs the lessons or the list of modes. @param {(guide: Guide) => void} open */
export function withGuide(open) {
  if (fetched) return open(fetched);
  fetch("/guide.json").then((answer) => answer.json()).then((guide) => open(fetched = guide), () =>
    openSheet({ title: "No link", data: () => null, draw: () => [h("p", "", "The table cannot be reached. Try again in a moment.")] }));
}

/** @param {string} id */
export const openLesson = (id) => withGuide(({ lessons }) => {
  const { title, steps, end } = lessons[id];
  let index = 0, verdict = "", solved = false;
  /** @type {string[]} */
  let picks = [];
  const given = () => steps[index]?.cards.slice(0, steps[index].given).map((card) => card?.id ?? "") ?? [];

  /** @param {number} next */
  function begin(next) {
    [index, verdict, solved] = [next, "", false];
    picks = given();
    speak(steps[index]?.text ?? end);
    drawSheet();
  }

  /** @param {Card} card */
  function pick({ id }) {
    if (solved || given().includes(id)) return;
    picks = picks.includes(id) ? picks.filter((other) => other !== id) : [...picks, id];
    verdict = "";
    if (picks.length === steps[index].pick) {
      const why = steps[index].verdicts[[...picks].sort().join(" ")];
      solved = why === "";
      verdict = solved ? steps[index].praise : `${why} Try again.`;
      if (!solved) picks = given();
      speak(verdict);
    }
    cue(solved ? "won" : verdict ? "wrong" : "pick");
    drawSheet();
  }

  /** @param {Card | null} card */
  function slot(card) {
    if (!card) return h("span", "");
    const node = h("button", "card", face(card.id, false, 3));
    node.setAttribute("aria-label", card.name);
    node.setAttribute("aria-pressed", String(picks.includes(card.id)));
    onPress(node, () => pick(card));
    return node;
  }

  learn(id);
  openSheet({
    title: `Learn ${title}`,
    data: () => [index, picks, verdict],
    draw: () => index === steps.length ? [h("p", "", end), button("primary", closeSheet, "Done")] : [
      h("p", "lesson-text", h("b", "", `${index + 1} of ${steps.length}. `), steps[index].text),
      h("div", "lesson", ...steps[index].cards.map(slot)),
      steps[index].strip && h("p", "small quiet", steps[index].strip?.label),
      h("div", "lesson", ...(steps[index].strip?.cards ?? []).map(slot)),
      h("p", solved ? "verdict good" : "verdict bad", verdict),
      button(solved ? "primary" : "", () => begin(index + 1), solved ? "Next" : "Skip this step"),
    ],
  });
  begin(0);
});
