// The one-minute lessons. The peer judges each answer.

import { cardButton, locate, row } from "./board.js";
import { claimPicture, roomOn } from "./cards.js";
import { button, h, speak } from "./dom.js";
import { redraw } from "./frame.js";
import { cue } from "./senses.js";
import { closeSheet, openSheet } from "./sheet.js";
import { refuse } from "./status.js";
import { learn } from "./stored.js";

/** @template T @param {string} query @param {(answer: T) => void} use */
const ask = (query, use) => fetch(`/guide.json?${query}`).then((answer) => answer.json())
  .then(use, () => refuse("The table cannot be reached. Try again in a moment.")).then(redraw);

/** @param {string} id @param {string} name */
export function openLesson(id, name) {
  /** @type {Lesson | undefined} */
  let lesson;
  /** @type {Card[]} */
  let picks = [];
  /** @type {Verdict | undefined} */
  let verdict;
  let index = 0;
  const given = () => lesson?.steps[index]?.board.slice(0, lesson.steps[index].given) ?? [];

  /** @param {number} next */
  function begin(next) {
    [index, verdict] = [next, undefined];
    picks = given();
    speak(lesson?.steps[index]?.text ?? lesson?.text ?? "");
    if (index) learn(id);
  }

  /** @param {Card} card */
  function pick(card) {
    const wanted = lesson?.steps[index].pick;
    if (verdict?.right || given().includes(card)) return;
    picks = picks.includes(card) ? picks.filter((other) => other !== card) : [...picks, card].slice(0, wanted);
    cue("pick");
    const asked = picks;
    if (picks.length !== wanted) return;
    ask(`lesson=${id}&step=${index}&cards=${picks}`, (/** @type {Verdict} */ answer) => {
      if (asked !== picks) return;
      verdict = answer;
      if (!answer.right) picks = given();
      speak(answer.text);
      cue(answer.right ? "won" : "wrong");
    });
  }

  /** @param {Step} step */
  function exercise({ text, board, strip }) {
    const marks = { picks, pick, room: roomOn(board) };
    return [
      h("p.task", text),
      h("div.practice", { key: index },
        h("div.exercise", board.map((card, place) => cardButton(card, locate(place, 12, 3), marks))),
        strip && h("div.strip", h("span.label", strip.label), row(strip.cards ?? [], marks))),
      h(`div.verdict.${verdict?.right ? "good" : "bad"}`, verdict && [h("p", verdict.text), claimPicture(verdict)]),
    ];
  }

  function draw() {
    const step = lesson?.steps[index];
    // Each button has a place of its own, and none takes another's.
    return lesson && h("div.lesson",
      h("progress", { max: lesson.steps.length, value: index, "aria-label": "Steps done" }),
      step ? exercise(step) : h("p.task", lesson.text),
      h("div.steps",
        step && button("Skip", () => begin(index + 1), "skip"),
        button(step ? "Next" : "Done", () => step ? verdict?.right && begin(index + 1) : closeSheet(), "primary.next",
          { "aria-disabled": Boolean(step && !verdict?.right), "aria-keyshortcuts": "Enter" })));
  }

  openSheet({ title: `Learn ${name}`, busy: true, draw });
  ask(`lesson=${id}`, (/** @type {Lesson} */ answer) => {
    lesson = answer;
    begin(0);
  });
}
