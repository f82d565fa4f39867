// What the guest has chosen, and what they have learnt.

import { shelf } from "./storage.js";

const kept = shelf("choices", {
  /** The lessons, ways to play and tips that the guest has met. @type {string[]} */
  learnt: [],
  theme: "auto",
  keyboard: "QWERTY",
  sound: true,
  vibration: true,
  motion: true,
  awake: true,
  cue: false,
  /** Chat that the table has yet to repeat. */
  draft: "",
  /** A moment of Memory and the cards turned up in it, which a reload must not take back. */
  turned: [""],
});

export const choices = kept.read();

/** @param {Partial<typeof choices>} choice */
export function choose(choice) {
  Object.assign(choices, choice);
  kept.write(choice);
}

/** Notes that something need not be offered again, and reports whether it was new. @param {string} id */
export function learn(id) {
  const fresh = !choices.learnt.includes(id);
  if (fresh) choose({ learnt: [...choices.learnt, id] });
  return fresh;
}
