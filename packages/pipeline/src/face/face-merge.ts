import {
  allocateFloats,
  type Extras,
  FACE_REGIONS,
  FACE_UNIT_COUNT,
  faceMask,
  interpolateExtras,
  lerpValues,
  slerpRotations,
} from "@mien/core";
import { type Moment, Part, type PartRules } from "../part.ts";
import type { Source } from "../source.ts";
import type { FaceSample, PerformedFrame } from "../steps.ts";
import { EASE_IN } from "../timing.ts";
import { addIdleMotion } from "./idle.ts";

const STRAIGHT = Float32Array.of(0, 0, 0, 1);
const CENTRE = new Float32Array(3);

/** The units are in alphabetical order, so each region is one run of them. */
const REGIONS = FACE_REGIONS.map((name) => {
  const mask = faceMask([name]);
  return { name, start: mask.indexOf(1), end: mask.lastIndexOf(1) + 1 };
});

const UNITS: PartRules<FaceSample, Float32Array> = {
  easeIn: EASE_IN,
  rest: new Float32Array(FACE_UNIT_COUNT),
  read: ({ smoothed }) => smoothed,
  mix(from, to, amount) {
    const units = allocateFloats(FACE_UNIT_COUNT);
    lerpValues(units, from, to, amount);
    return units;
  },
};

interface Head extends Pick<FaceSample, "head" | "headPosition"> {
  /** How far the face tracker owns the neck. */
  share: number;
}

const HEAD: PartRules<FaceSample, Head> = {
  easeIn: EASE_IN,
  rest: { head: null, headPosition: null, share: 0 },
  has: ({ head, headPosition }) => head !== null || headPosition !== null,
  read: ({ head, headPosition }) => ({ head, headPosition, share: head ? 1 : 0 }),
  mix(from, to, amount) {
    const head = from.head || to.head ? new Float32Array(4) : null;
    const headPosition = from.headPosition || to.headPosition ? new Float32Array(3) : null;
    if (head) slerpRotations(head, from.head ?? STRAIGHT, to.head ?? STRAIGHT, amount);
    if (headPosition) lerpValues(headPosition, from.headPosition ?? CENTRE, to.headPosition ?? CENTRE, amount);
    return { head, headPosition, share: from.share + (to.share - from.share) * amount };
  },
};

const EXTRAS: PartRules<FaceSample, Extras | null> = {
  easeIn: EASE_IN,
  rest: null,
  has: ({ extras }) => extras !== null,
  read: ({ extras }) => extras,
  mix: interpolateExtras,
};

/** The face's regions, the head and the extras, each from its own source. */
export class FaceMerge {
  /** Whether eyes that nothing drives blink and glance. */
  idles: boolean;
  readonly parts: Part<FaceSample, unknown>[];
  readonly #regions: Part<FaceSample, Float32Array>[];
  readonly #head: Part<FaceSample, Head>;
  readonly #extras: Part<FaceSample, Extras | null>;

  constructor(private readonly raw: boolean) {
    const idle = (seconds: number): Float32Array => {
      const units = allocateFloats(FACE_UNIT_COUNT);
      if (this.idles && seconds > 0) addIdleMotion(units, seconds);
      return units;
    };
    this.idles = !raw;
    this.#regions = REGIONS.map(({ name }) => new Part(name, name === "eye" ? { ...UNITS, idle } : UNITS, raw));
    this.#head = new Part("head", HEAD, raw);
    this.#extras = new Part("extras", EXTRAS, raw);
    this.parts = [...this.#regions, this.#head, this.#extras];
  }

  /**
   * A body's own neck gives way to a face tracker, unless the user chose it. A voice tells only of the mouth and makes
   * up the rest, so that gives way to any neck, and counts as idle motion.
   */
  accept(sample: FaceSample, neck: Source | undefined): void {
    const { channel, tracked } = sample;
    const { isAssigned, description } = channel.source;
    const isMadeUp = description.kind === "voice" && !isAssigned;
    const mayIdle = !isMadeUp || this.idles || this.raw;
    if (tracked) channel.history.add(sample);
    for (const region of this.#regions)
      region.offer(sample, tracked, mayIdle || region.name === "jaw" || region.name === "mouth");
    this.#head.offer(sample, tracked, mayIdle && (!neck || isAssigned || !(neck.isAssigned || isMadeUp)));
    this.#extras.offer(sample);
  }

  /** Fills in a new frame's face, and gives how far the face tracker owns the neck. */
  write(frame: PerformedFrame, moment: Moment): number {
    const { now } = moment;
    const { face } = frame;
    for (let i = 0; i < REGIONS.length; i++) {
      const units = this.#regions[i].show(moment);
      for (let unit = REGIONS[i].start; unit < REGIONS[i].end; unit++) face[unit] = units[unit];
    }
    const { head, headPosition, share } = this.#head.show(moment);
    frame.head = head;
    frame.headPosition = headPosition;
    frame.extras = this.#extras.show(moment);

    if (this.parts.some((part) => part.isLive(now))) {
      frame.tracking.face = "live";
      frame.source = this.#gather("units", now);
      frame.calibrated = this.#gather("calibrated", now);
      frame.smoothed = this.#gather("smoothed", now);
    } else if (this.parts.some(({ isHeard }) => isHeard)) frame.tracking.face = "lost";
    return share;
  }

  /** The live regions as they were at one step of the pipeline. */
  #gather(step: "units" | "calibrated" | "smoothed", now: number): Float32Array {
    const first = this.#regions[0].sample;
    if (first && this.#regions.every((region) => region.sample === first && region.isLive(now))) return first[step];
    const units = allocateFloats(FACE_UNIT_COUNT);
    for (const [i, region] of this.#regions.entries()) {
      const { start, end } = REGIONS[i];
      if (region.sample && region.isLive(now)) units.set(region.sample[step].subarray(start, end), start);
    }
    return units;
  }
}
