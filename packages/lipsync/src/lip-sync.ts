import { approach, ease, FACE_UNIT_COUNT, lerpValues, UNIT } from "@mien/core";
import type { SourceFace } from "@mien/events";
import { addIdleMotion } from "@mien/pipeline";
import { Features, FRAME_RATE, LOOK_AHEAD } from "./features.ts";
import { Network } from "./network.ts";
import { addVisemes, VISEME_NAMES, type Viseme } from "./visemes.ts";

/** Seconds of sound that must follow a moment before its frame comes. */
export const LIP_SYNC_DELAY = LOOK_AHEAD / FRAME_RATE;

const indicesOf = (...names: Viseme[]): number[] => names.map((name) => VISEME_NAMES.indexOf(name));

/** A missed shape is noticed sooner than a needless one, so in doubt these visemes are favoured. */
const FAVOUR: Partial<Record<Viseme, number>> = { p: 3, ah: 3.5, eh: 1.5, oh: 2, oo: 3.5 };
const FAVOURS = VISEME_NAMES.map((name) => FAVOUR[name] ?? 1);
/** Lips that are half shut or half round look like neither, so these shapes are made in full once they are likely. */
const DOMINANT = [
  { visemes: indicesOf("oh", "oo"), from: 0, until: 0.8 },
  { visemes: indicesOf("p"), from: 0.1, until: 0.85 },
];
const [REST, SHUT] = indicesOf("rest", "p");
/** Under this chance of speech the mouth is quite still, and over the second it moves in full. */
const [UNSPOKEN, SPOKEN] = [0.25, 0.9];
/** The share of the way to its next shape that the mouth goes in a frame. That keeps it from twitching, for 10 ms. */
const FOLLOW = 0.62;
const SHUTTING = 0.72;
const LEAST_WEIGHT = 1e-3;

/** Radians and weight at a full emphasis, and the seconds in which the head follows, and forgets a syllable. */
const NOD = 0.35;
const BROWS = 1.2;
const NOD_LAG = 0.09;
const EMPHASIS_LAG = 0.7;
/** Radians that the head turns and tilts while it talks, and the seconds in which that starts and settles. */
const SWAY = 0.05;
const SWAY_LAG = 0.8;

export type VoiceFace = SourceFace & { t: number };

/**
 * A talking face from a stream of mono sound at any rate and level: 60 frames a second, each with `t` as the moment in
 * the sound that it shows. The eyes blink and glance, and the head nods with the stressed syllables.
 */
export class LipSync {
  readonly #features: Features;
  readonly #network = new Network();
  readonly #weights = new Float32Array(VISEME_NAMES.length);
  readonly #shown = new Float32Array(VISEME_NAMES.length);
  readonly #faces: VoiceFace[] = [];
  #frame = -LOOK_AHEAD;
  #usualJaw = 0;
  #halfway = 0;
  #emphasis = 0;
  #talking = 0;

  constructor(sampleRate: number) {
    this.#features = new Features(sampleRate, (features) => {
      this.#network.step(this.#weights, features);
      if (++this.#frame >= 0) this.#faces.push(this.#faceAt(this.#frame / FRAME_RATE));
    });
  }

  /** Takes the next samples, and gives the frames that they complete. */
  push(samples: Float32Array): VoiceFace[] {
    this.#features.push(samples);
    return this.#faces.splice(0);
  }

  #faceAt(t: number): VoiceFace {
    const units = new Float32Array(FACE_UNIT_COUNT);
    const speech = weigh(this.#weights);
    // Lips that are shutting get there sooner, since a p may last only three frames.
    lerpValues(this.#shown, this.#shown, this.#weights, FOLLOW + (SHUTTING - FOLLOW) * this.#weights[SHUT]);
    for (let i = 0; i < this.#shown.length; i++) if (this.#shown[i] < LEAST_WEIGHT) this.#shown[i] = 0;
    addVisemes(units, this.#shown);
    addIdleMotion(units, t);

    const jaw = units[UNIT.jawOpen];
    const step = 1 / FRAME_RATE;
    this.#usualJaw += (jaw - this.#usualJaw) * approach(step, EMPHASIS_LAG);
    this.#halfway += (speech * (jaw - this.#usualJaw) - this.#halfway) * approach(step, NOD_LAG);
    this.#emphasis += (this.#halfway - this.#emphasis) * approach(step, NOD_LAG);
    this.#talking += (speech - this.#talking) * approach(step, SWAY_LAG);
    for (const brow of [UNIT.browInnerUp, UNIT.browOuterUpLeft, UNIT.browOuterUpRight])
      units[brow] = BROWS * Math.max(0, this.#emphasis);

    const sway = SWAY * this.#talking;
    const [x, y, z] = [NOD * this.#emphasis, sway * Math.sin(1.1 * t), 0.6 * sway * Math.sin(0.7 * t + 2)];
    const length = Math.hypot(x, y, z, 2);
    const head = Float32Array.of(x / length, y / length, z / length, 2 / length);
    return { t, tracked: true, units, head, headPosition: null };
  }
}

/** Turns the network's scores into the visemes' weights, in place, and gives how sure it is of speech. */
function weigh(weights: Float32Array): number {
  const best = Math.max(...weights);
  const resting = Math.exp(weights[REST] - best);
  let [spoken, favoured] = [0, Number.MIN_VALUE];
  for (let i = 0; i < weights.length; i++) {
    const odds = i === REST ? 0 : Math.exp(weights[i] - best);
    weights[i] = odds * FAVOURS[i];
    spoken += odds;
    favoured += weights[i];
  }
  const speech = ease(spoken / (spoken + resting), UNSPOKEN, SPOKEN);
  for (let i = 0; i < weights.length; i++) weights[i] /= favoured;
  for (const group of DOMINANT) dominate(weights, group);
  for (let i = 0; i < weights.length; i++) weights[i] *= speech;
  return speech;
}

/** Eases a group's share of the weights toward all or nothing. The weights still add up to 1. */
function dominate(weights: Float32Array, { visemes, from, until }: (typeof DOMINANT)[number]): void {
  const share = visemes.reduce((sum, viseme) => sum + weights[viseme], 0);
  const raised = ease(share, from, until);
  const inside = raised && raised / share;
  const outside = raised < 1 ? (1 - raised) / (1 - share) : 0;
  for (let i = 0; i < weights.length; i++) weights[i] *= visemes.includes(i) ? inside : outside;
}
