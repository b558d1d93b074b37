import { allocateBody, type Body, BodyMapper, headingOf, JOINT, mirrorBody } from "@mien/core";
import type { BodyMemory } from "@mien/events";
import { type BodyCalibration, type BodySettings, bodySettingsSchema } from "@mien/settings";
import { type MonoTypeOperatorFunction, tap } from "rxjs";
import { MathUtils, Quaternion } from "three";
import { type SourceDescription, statePer } from "../source.ts";
import type { BodySample, Step } from "../steps.ts";
import { EASE_OUT, HOLD, LEAST_STEP } from "../timing.ts";
import { BodySmoother } from "./body-smoother.ts";
import { Grounding } from "./grounding.ts";
import { LEGS } from "./legs.ts";
import { headingToPhone, Placement } from "./placement.ts";
import { StandingCorrection } from "./standing.ts";

interface TrackOptions {
  raw: boolean;
  smooth: boolean;
}

/** A tracker's first frames are often junk, so nothing is learnt from these first seconds. */
const SETTLING = 0.1;

/** Fills in each tracked body sample's canonical body. */
export function trackBody(options: TrackOptions): MonoTypeOperatorFunction<Step> {
  let settings = bodySettingsSchema.parse({});
  const stateOf = statePer(() => ({ track: null as BodyTrack | null }));
  return tap((step) => {
    if (step.type === "settings") settings = step.settings.body;
    if (step.type !== "body" || !step.tracked) return;
    const { description, bodyCalibration, memory } = step.channel.source;
    const state = stateOf(step.channel);
    if (!state.track?.follows(description)) {
      const recalled = !state.track && memory.body;
      state.track = new BodyTrack(description, options);
      if (recalled) state.track.recall(recalled, step.t);
    }
    state.track.configure(settings, bodyCalibration);
    state.track.process(step);
    step.tracked = step.body !== null;
    memory.body = state.track.remember();
  });
}

/** One source's body, from its own skeleton to a steady canonical body that stands on the stage. */
class BodyTrack {
  readonly #source: SourceDescription;
  readonly #options: TrackOptions;
  readonly #mapper: BodyMapper;
  readonly #ankles = new AnkleWatch();
  readonly #placement = new Placement();
  readonly #smoother = new BodySmoother();
  readonly #grounding: Grounding;
  #settings: BodySettings | null = null;
  #measured: BodyCalibration | null = null;
  #standing: StandingCorrection | null = null;
  #calibration: string | null = null;
  #previous: BodySample | null = null;
  /** Seconds since tracking last started. */
  #age = 0;
  #followsGap = true;
  #restarts = true;
  /** The heading that the performer had when calibrating, which holds for as long as the source's world. */
  #front: number | null = null;
  #toPlace: "facing phone" | "facing front" | null = "facing phone";

  constructor(source: SourceDescription, options: TrackOptions) {
    this.#source = source;
    this.#options = options;
    this.#mapper = new BodyMapper(source.skeleton);
    this.#grounding = new Grounding(this.#mapper.knowsFloor);
  }

  follows({ skeleton, swapSides }: SourceDescription): boolean {
    return skeleton === this.#source.skeleton && swapSides === this.#source.swapSides;
  }

  /** Undefined until the body has its place. */
  remember(): BodyMemory | undefined {
    if (!this.#previous || (this.#toPlace && !this.#mapper.knowsFloor)) return undefined;
    return {
      t: this.#previous.t,
      ...this.#placement.remember(),
      front: this.#front,
      drift: this.#grounding.drift.toArray(),
      ankleTrust: this.#ankles.trust,
    };
  }

  /** Carries on from an earlier run, with a sample that was captured at `t`. */
  recall(memory: BodyMemory, t: number): void {
    this.#front = memory.front;
    this.#ankles.trust = memory.ankleTrust;
    if (this.#returnsAtOrigin(t - memory.t) && !this.#mapper.knowsFloor) return;
    this.#placement.recall(memory);
    this.#grounding.drift.fromArray(memory.drift);
    this.#toPlace = null;
    this.#age = SETTLING;
  }

  configure(settings: BodySettings, calibration: BodyCalibration | null): void {
    if (settings === this.#settings && calibration === this.#measured) return;
    this.#settings = settings;
    this.#measured = calibration;
    const { smoothing, footLock } = settings;
    const { raw, smooth } = this.#options;
    const strength = smooth ? smoothing : 0;
    if (strength > 0 && this.#smoother.strength === 0) this.#restarts = true;
    this.#smoother.strength = strength;
    if (raw) return;
    if (footLock !== this.#grounding.locksFeet) this.#restarts = true;
    this.#grounding.locksFeet = footLock;

    // A crouch is one tracker's fault: a file played into the same performer does not have it.
    const joints = calibration?.skeleton === this.#mapper.skeleton.skeletonId ? calibration.joints : null;
    const text = JSON.stringify(joints);
    if (text === this.#calibration) return;
    if (joints && this.#calibration !== null) this.#toPlace = "facing front";
    this.#calibration = text;
    this.#standing = joints && new StandingCorrection(joints);
    this.#restarts = true;
  }

  /** Gives a tracked sample its body, unless it does not fit the skeleton. */
  process(sample: BodySample): void {
    const { frame } = sample;
    if (frame.rotations.length !== 4 * this.#mapper.jointCount) return;
    const { raw } = this.#options;
    const elapsed = this.#advance(sample);
    const isSettling = this.#age < SETTLING && !this.#mapper.knowsFloor;
    const restarts = this.#restarts || (isSettling && !raw);

    const body = allocateBody();
    this.#mapper.map(body, frame);
    if (this.#source.swapSides) mirrorBody(body);
    this.#ankles.update(body, elapsed);
    if (!this.#mapper.knowsFloor) this.#place(body, elapsed, isSettling);
    this.#standing?.apply(body);
    if (restarts) this.#smoother.start(body);
    else this.#smoother.apply(body, elapsed);
    this.#grounding.apply(body, frame.anchor !== null, this.#ankles.trust, restarts ? 0 : elapsed);

    sample.body = body;
    sample.phase = restarts ? "restarted" : "steady";
    if (isSettling && !raw) sample.phase = "settling";
    this.#restarts = sample.phase === "settling";
  }

  /** Gives the seconds since the last frame, by the sender's own clock where it has one, and notices a gap. */
  #advance(sample: BodySample): number {
    const previous = this.#previous;
    this.#previous = sample;
    if (!previous) return 0;
    const captured = sample.t - previous.t;
    const own = (sample.frame.t ?? Number.NaN) - (previous.frame.t ?? Number.NaN);
    const elapsed = Math.max(own > 0 ? own : captured, LEAST_STEP);
    this.#age += elapsed;
    const followsGap = this.#followsGap;
    this.#followsGap = elapsed > sample.channel.clock.gap || own < 0;
    if (this.#followsGap) {
      // A sender whose every step is a gap is merely slow, and would never be done settling.
      if (!followsGap) this.#age = 0;
      this.#restarts = true;
      if (this.#returnsAtOrigin(captured)) this.#toPlace = "facing phone";
    }
    return elapsed;
  }

  /** After so long, the body has eased back to the origin. */
  #returnsAtOrigin(secondsAway: number): boolean {
    return secondsAway > HOLD + EASE_OUT && !this.#options.raw;
  }

  #place(body: Body, elapsed: number, isSettling: boolean): void {
    const { raw } = this.#options;
    if (this.#toPlace) {
      this.#placement.start(body, this.#frontOf(body));
      this.#grounding.drift.set(0, 0, 0);
      if (raw || !isSettling) this.#toPlace = null;
    } else if (!raw || isSettling) this.#placement.absorbLeap(body, elapsed);
    this.#placement.apply(body);
  }

  #frontOf(body: Body): number {
    if (this.#toPlace === "facing front") this.#front = headingOf(body.rotations, 4 * JOINT.pelvis);
    const isPhone = this.#mapper.skeleton.source.startsWith("ARKit") && !this.#options.raw;
    return this.#front ?? (isPhone ? headingToPhone(body) : 0);
  }
}

const LEAST_MOTION = MathUtils.degToRad(3);
const TRUST_SECONDS = 0.25;

const rotation = new Quaternion();

/** Notices whether a source moves its ankles. ARKit never does, so its feet tilt into the floor with the shins. */
class AnkleWatch {
  /** 0 until an ankle has moved, and then soon 1. */
  trust = 0;
  #first: Quaternion[] | null = null;

  update({ rotations }: Body, elapsed: number): void {
    this.#first ??= LEGS.map(({ ankle }) => new Quaternion().fromArray(rotations, 4 * ankle));
    const hasMoved =
      this.trust > 0 ||
      this.#first.some(
        (first, side) => rotation.fromArray(rotations, 4 * LEGS[side].ankle).angleTo(first) > LEAST_MOTION,
      );
    if (hasMoved) this.trust = Math.min(this.trust + elapsed / TRUST_SECONDS, 1);
  }
}
