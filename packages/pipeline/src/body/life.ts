import { approach, compileMask, ease, JOINT, LIFE_CHANNELS, UNIT } from "@mien/core";
import { type LayerEvent, layerKey, type ReleaseEvent, type SettingsEvent } from "@mien/events";
import { Euler, Quaternion } from "three";
import { scatter } from "../scatter.ts";
import type { PerformedFrame } from "../steps.ts";

/** Seconds that each channel takes to follow. All are short, since a take brings only two seconds of its past. */
const LAGS = [0.25, 0.22, 0.16, 0.14, 0.17, 0.22];
const JAW_LAG = 0.15;
const SPEECH_LAG = 0.2;
/** How far the jaw is from its recent mean in lively speech. */
const LIVELY_JAW = 0.05;
/** Radians of the head that count as a full turn, nod and tilt. */
const FULL = { turn: 0.35, nod: 0.4, tilt: 0.2 };
const KNEES = ["knee_left", "knee_right"] as const;

const rotation = new Quaternion();
const head = new Euler();

/** Rests at a new place within -1 to 1 in each `span` of seconds, and takes `travel` to get there. It starts at 0. */
function wander(seconds: number, stream: number, span: number, travel: number): number {
  const index = Math.floor(seconds / span);
  const place = (step: number): number => (step < 0 ? 0 : Math.sin(2 * Math.PI * scatter(8 * step + stream, 0)));
  const start = span * index + (span - travel) * scatter(8 * index + stream, 1);
  return place(index - 1) + (place(index) - place(index - 1)) * ease(seconds, start, start + travel);
}

/** Works out a frame's `life` from its face and head, the frames before it, and its time. */
export class Life {
  #amount = 1;
  /** The wandering counts from the last settings, which a take keeps with their time, and so it comes out the same. */
  #origin: number | undefined;
  #t: number | undefined;
  #meanJaw = 0;
  #speech = 0;
  /** Each channel after one lag, and after two, which also starts gently. */
  readonly #halfway = new Float32Array(LIFE_CHANNELS.length);
  readonly #channels = new Float32Array(LIFE_CHANNELS.length);
  /** For each layer that has values for a knee, whether they show. */
  readonly #legLayers = new Map<string, boolean>();

  follow(event: SettingsEvent | LayerEvent | ReleaseEvent): void {
    if (event.type === "settings") {
      this.#amount = event.settings.body.life;
      this.#origin = event.at;
    } else if (event.type === "release") this.#legLayers.delete(layerKey(event));
    else {
      const { layer } = event;
      const key = layerKey(layer);
      const hasKnee = (id: (typeof KNEES)[number]): boolean =>
        layer.kind === "clip"
          ? (layer.clip?.tracks.some(({ part, name }) => part === "joint" && name === id) ?? this.#legLayers.has(key))
          : layer.kind === "pose" && id in layer.pose.joints;
      const mask = compileMask(layer.mask ?? ["WHOLE"]).body;
      if (KNEES.some(hasKnee)) this.#legLayers.set(key, layer.weight > 0 && KNEES.some((id) => mask[JOINT[id]]));
      else this.#legLayers.delete(key);
    }
  }

  /** Undefined where there is none: with no face, with a tracked trunk or legs, or at an amount of 0. */
  next(frame: PerformedFrame): Float32Array | undefined {
    const { t, tracking, drivers } = frame;
    const seconds = Math.max(0, t - (this.#t ?? t));
    this.#origin ??= t;
    this.#t = t;
    const amount = tracking.face === "none" || drivers.trunk || drivers.legs ? 0 : this.#amount;
    const channels = this.#channels;
    if (amount === 0 && channels.every((value) => Math.abs(value) < 1e-3)) return undefined;

    const wanted = this.#wanted(frame, t - this.#origin, seconds);
    for (let i = 0; i < channels.length; i++) {
      const share = approach(seconds, LAGS[i]);
      this.#halfway[i] += (amount * wanted[i] - this.#halfway[i]) * share;
      channels[i] += (this.#halfway[i] - channels[i]) * share;
    }
    return channels.slice();
  }

  #wanted({ face, head: turned }: PerformedFrame, time: number, seconds: number): number[] {
    const jaw = face[UNIT.jawOpen];
    this.#meanJaw += (jaw - this.#meanJaw) * approach(seconds, JAW_LAG);
    this.#speech += (Math.abs(jaw - this.#meanJaw) / LIVELY_JAW - this.#speech) * approach(seconds, SPEECH_LAG);
    const brows = (2 * face[UNIT.browInnerUp] + face[UNIT.browOuterUpLeft] + face[UNIT.browOuterUpRight]) / 4;
    const energy = Math.tanh(this.#speech + brows);
    // People favour one hand for a while, and then the other.
    const favoured = 0.35 * wander(time, 0, 3.7, 1.2);
    head.setFromQuaternion(turned ? rotation.fromArray(turned) : rotation.identity(), "YXZ");

    // The pelvis stays put over legs that a layer holds, or their feet would slide.
    let standing = 1;
    for (const shows of this.#legLayers.values()) if (shows) standing = 0;
    return [
      standing * (0.85 * wander(time, 1, 6.1, 2) + 0.15 * wander(time, 2, 2.3, 2)),
      standing * (0.5 * wander(time, 3, 3.1, 2.6) + 0.5 * Math.tanh(head.x / FULL.nod)),
      standing * (0.2 * wander(time, 4, 4.7, 2.5) + 0.8 * Math.tanh(head.y / FULL.turn)),
      Math.tanh(-head.z / FULL.tilt),
      energy * (0.65 + favoured),
      energy * (0.65 - favoured),
    ];
  }
}
