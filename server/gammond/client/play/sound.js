/** The table's sounds, made on the spot from short tones. */

import { preferences } from "../lib/preferences.js";

/** @typedef {[start: number, hertz: number, seconds: number, volume: number]} Tone */

/** @satisfies {Record<string, Tone[]>} */
const SOUNDS = {
  step: [
    [0, 330, 0.05, 0.3],
    [0, 1400, 0.02, 0.1],
  ],
  hit: [
    [0, 170, 0.13, 0.45],
    [0.01, 900, 0.04, 0.2],
  ],
  roll: [
    [0, 1250, 0.025, 0.12],
    [0.06, 950, 0.025, 0.14],
    [0.11, 1500, 0.02, 0.09],
    [0.19, 1050, 0.035, 0.12],
  ],
  notice: [
    [0, 587, 0.25, 0.13],
    [0.12, 880, 0.4, 0.13],
  ],
  win: [
    [0, 523, 0.3, 0.13],
    [0.11, 659, 0.3, 0.13],
    [0.22, 784, 0.6, 0.13],
  ],
  loss: [
    [0, 392, 0.3, 0.12],
    [0.16, 311, 0.55, 0.12],
  ],
};

/** @type {AudioContext | undefined} */
let context;

// Browsers allow sound only once the user has touched the page.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    if (preferences.sound) (context ??= new AudioContext()).resume();
  });
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!preferences.sound || context?.state !== "running") return;
  for (const [delay, frequency, seconds, gain] of SOUNDS[name]) {
    const start = context.currentTime + delay;
    const tone = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context, { gain });
    volume.gain.setValueAtTime(gain, start).exponentialRampToValueAtTime(0.001, start + seconds);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
}
