import { type Body, JOINT_COUNT } from "@mien/core";
import { approach } from "./rates.ts";

// Distances are between quaternions, about half the angle in radians. The pelvis's position, in metres, behaves much
// alike, so it takes the place of `root`, which never turns.
const POSITION = 0;

/** Hertz: the cut-off at rest, and what each unit of speed adds to it. */
const REST_CUTOFF = 1.5;
const CUTOFF_BY_SPEED = 14;
/** Speed is averaged with its sign over this many seconds, so that noise cancels and motion does not. */
const SPEED_SECONDS = 0.04;

/** A step is a snap if it is this much longer than twice the one before: 12° or 10 cm, and more below 60 Hz. */
const SNAP = 0.105;
const SNAP_RATE = 60;
/** A snap is held back for two frames at 60 Hz. If it lasts, it was no glitch, and the joint glides there. */
const DOUBT_SECONDS = 0.03;
const GLIDE_SECONDS = 0.25;

const input = new Float32Array(4 * JOINT_COUNT);

/** Steadies a body in quaternion space, by time: firmly at rest, lightly in motion, and without one-frame snaps. */
export class BodySmoother {
  /** 0 is none and 1 the default. */
  strength = 1;
  readonly #accepted = new Float64Array(4 * JOINT_COUNT);
  readonly #velocity = new Float64Array(4 * JOINT_COUNT);
  readonly #output = new Float64Array(4 * JOINT_COUNT);
  readonly #lastStep = new Float64Array(JOINT_COUNT);
  readonly #doubted = new Float64Array(JOINT_COUNT);
  readonly #gliding = new Float64Array(JOINT_COUNT);
  #interval = 0;

  /** Forgets all but this body. */
  start(body: Body): void {
    read(body);
    this.#accepted.set(input);
    this.#output.set(input);
    for (const state of [this.#velocity, this.#lastStep, this.#doubted, this.#gliding]) state.fill(0);
    this.#interval = 0;
  }

  /** Smooths the body in place. Allocates nothing. */
  apply(body: Body, elapsed: number): void {
    if (this.strength === 0) {
      this.start(body);
      return;
    }
    // What happened during a few missing frames is then a snap, and is glided over.
    const dt = this.#interval > 0 ? Math.min(elapsed, 2.5 * this.#interval) : elapsed;
    this.#interval = Math.max(dt, 0.9 * this.#interval);
    const snap = SNAP * Math.max(1, SNAP_RATE * this.#interval);
    const speedShare = approach(dt, SPEED_SECONDS);

    read(body);
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const speed = this.#accept(joint, dt, snap, speedShare);
      this.#follow(joint, dt, speed);
    }
    const output = this.#output;
    for (let axis = 0; axis < 3; axis++) body.position[axis] = output[4 * POSITION + axis];
    for (let i = 4; i < output.length; i++) body.rotations[i] = output[i];
  }

  /** Takes a joint's new value unless it may be a glitch, and gives its speed. */
  #accept(joint: number, dt: number, snap: number, speedShare: number): number {
    const accepted = this.#accepted;
    const velocity = this.#velocity;
    const start = 4 * joint;
    let dot = 0;
    for (let i = start; i < start + 4; i++) dot += input[i] * accepted[i];
    const sign = dot < 0 && joint !== POSITION ? -1 : 1;
    let squared = 0;
    for (let i = start; i < start + 4; i++) squared += (sign * input[i] - accepted[i]) ** 2;
    const step = Math.sqrt(squared);

    const isSnap = step > snap + 2 * this.#lastStep[joint];
    const isHeld = isSnap && this.#doubted[joint] < DOUBT_SECONDS;
    this.#doubted[joint] = isHeld ? this.#doubted[joint] + dt : 0;
    if (isSnap && !isHeld) this.#gliding[joint] = GLIDE_SECONDS;
    if (!isHeld) this.#lastStep[joint] = isSnap ? snap / 2 : step;

    let speedSquared = 0;
    for (let i = start; i < start + 4; i++) {
      if (!isSnap) velocity[i] += ((sign * input[i] - accepted[i]) / dt - velocity[i]) * speedShare;
      if (!isHeld) accepted[i] = sign * input[i];
      speedSquared += velocity[i] * velocity[i];
    }
    return Math.sqrt(speedSquared);
  }

  #follow(joint: number, dt: number, speed: number): void {
    const accepted = this.#accepted;
    const output = this.#output;
    const gliding = this.#gliding[joint];
    const lag = this.strength / (2 * Math.PI * (REST_CUTOFF + CUTOFF_BY_SPEED * speed));
    // A lag of half the time that is left lands a glide gently and on time.
    const share = dt / (dt + Math.max(lag, gliding / 2));
    this.#gliding[joint] = Math.max(gliding - dt, 0);

    const start = 4 * joint;
    let squared = 0;
    for (let i = start; i < start + 4; i++) {
      output[i] += (accepted[i] - output[i]) * share;
      squared += output[i] * output[i];
    }
    if (joint === POSITION) return;
    const unit = 1 / Math.sqrt(squared);
    for (let i = start; i < start + 4; i++) output[i] = squared > 1e-6 ? output[i] * unit : accepted[i];
  }
}

function read({ position, rotations }: Body): void {
  input.set(rotations);
  input.set(position, 4 * POSITION);
  input[4 * POSITION + 3] = 0;
}
