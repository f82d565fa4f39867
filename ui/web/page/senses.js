// Sound, vibration, motion and the theme, as the guest has chosen them.

import { stored } from "./stored.js";

/** Each cue's notes in Hz, and its vibration in ms. */
const CUES = {
  pick: { notes: [660], buzz: [8] },
  won: { notes: [523, 659, 784, 1047], buzz: [20, 40, 20] },
  taken: { notes: [392, 330], buzz: [] },
  wrong: { notes: [196, 147], buzz: [120] },
  turn: { notes: [587, 880], buzz: [40, 60, 40] },
};

/** @type {AudioContext | undefined} */
let audio;

// A browser allows sound only after a touch or a key, and starting it takes a few frames.
for (const type of ["click", "keyup"]) {
  addEventListener(type, () => {
    if (stored.sound) void (audio ??= new AudioContext()).resume();
  });
}

/** @param {keyof typeof CUES} name */
export function cue(name) {
  const { notes, buzz } = CUES[name];
  if (stored.vibration && buzz.length && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(buzz);
  if (!stored.sound || audio?.state !== "running") return;
  for (const [i, frequency] of notes.entries()) {
    const start = audio.currentTime + i * 0.07;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency }), volume = new GainNode(audio);
    volume.gain.setValueAtTime(name === "pick" ? 0.05 : 0.14, start).exponentialRampToValueAtTime(0.001, start + 0.18);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.2);
  }
}

const still = matchMedia("(prefers-reduced-motion: reduce)");

/** Plays a short motion, unless the guest wants none. @param {Element} node @param {Keyframe[]} frames @param {number} duration */
export function animate(node, frames, duration) {
  return stored.motion && !still.matches ? node.animate(frames, { duration, easing: "ease-out" }) : null;
}

export function applyLook() {
  const root = document.documentElement;
  const dark = stored.theme === "dark" || stored.theme !== "light" && darkSystem.matches;
  root.classList.toggle("dark", dark);
  root.classList.toggle("cues", stored.cue);
  root.classList.toggle("still", !stored.motion || still.matches);
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
darkSystem.addEventListener("change", applyLook);
still.addEventListener("change", applyLook);
