// Sound, vibration, motion, the theme and a screen that stays awake, as the guest has chosen them.

import { byId } from "./dom.js";
import { choices } from "./stored.js";

/** Each cue's notes in Hz, and its vibration in ms. */
const CUES = {
  pick: [[660], [8]],
  won: [[523, 659, 784, 1047], [20, 40, 20]],
  taken: [[392, 330], []],
  wrong: [[196, 147], [120]],
  turn: [[587, 880], [40, 60, 40]],
  fanfare: [[523, 523, 659, 784, 659, 784, 1047, 1047], [60, 40, 60]],
};

/** Desktop browsers have the call, and no motor. */
export const canVibrate = "vibrate" in navigator && navigator.maxTouchPoints > 0;

/** @type {AudioContext | undefined} */
let audio;

// Plain HTTP has no Wake Lock, but a phone stays awake while a video plays. iOS is said to want a
// sound track, and no loop attribute. awake.mp4 is two silent seconds of black.
const video = /** @type {HTMLVideoElement} */ (byId("awake"));
video.ontimeupdate = () => {
  if (video.currentTime > 1) video.currentTime = 0;
};

// A browser allows sound only after a touch or a key.
for (const type of ["pointerup", "keyup"]) {
  addEventListener(type, () => {
    if (choices.sound) void (audio ??= new AudioContext()).resume();
    if (choices.awake && !byId("table").hidden) video.play().catch(() => {}); // the next touch tries again
    else video.pause();
  });
}
video.onplay = () => byId("untouched").hidden = true;

/** @param {keyof typeof CUES} name */
export function cue(name) {
  const [notes, buzz] = CUES[name];
  if (choices.vibration && canVibrate && navigator.userActivation?.hasBeenActive) navigator.vibrate(buzz);
  if (!choices.sound || audio?.state !== "running") return;
  for (const [i, frequency] of notes.entries()) {
    const start = audio.currentTime + i * 0.07;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency }), volume = new GainNode(audio);
    volume.gain.setValueAtTime(name === "pick" ? 0.05 : 0.14, start).exponentialRampToValueAtTime(0.001, start + 0.18);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.2);
  }
}

const still = matchMedia("(prefers-reduced-motion: reduce)"), dark = matchMedia("(prefers-color-scheme: dark)");
const moving = () => choices.motion && !still.matches;

/**
 * Plays a short motion, unless the guest wants none.
 * @param {Element} node @param {Keyframe[]} frames @param {number} duration
 */
export const animate = (node, frames, duration) => moving() && node.animate(frames, { duration, easing: "ease-out" });

export function applyLook() {
  const { classList } = document.documentElement;
  classList.toggle("dark", choices.theme === "auto" ? dark.matches : choices.theme === "dark");
  classList.toggle("cues", choices.cue);
  classList.toggle("still", !moving());
}

dark.onchange = still.onchange = applyLook;
