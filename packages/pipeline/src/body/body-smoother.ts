import { approach, type Body, ease, JOINT, JOINT_COUNT, JOINTS, storeRotation } from "@mien/core";
import { Quaternion } from "three";
import { TwistSteadier } from "./twist-steadier.ts";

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
/** No limb covers this many snaps in a frame: 1,800° a second. */
const FASTEST = 2.5;
/** A twist of this many snaps, in radians, is a flip: 24° at 60 Hz. */
const FLIP = 4;
/** A snap is held back for two frames at 60 Hz. If it lasts, it was no glitch, and the joint glides there. */
const DOUBT_SECONDS = 0.03;
const GLIDE_SECONDS = 0.25;
/** Motion hides a glide, which runs this much faster again for each unit of speed. */
const GLIDE_BY_SPEED = 0.3;
/** How much each frame counts toward the usual time between frames. */
const INTERVAL_SHARE = 0.2;

const input = new Float64Array(4 * JOINT_COUNT);
const output = new Float64Array(4 * JOINT_COUNT);
const above = new Quaternion();
const local = new Quaternion();

/**
 * Steadies a body in quaternion space, by time: firmly at rest, lightly in motion, and without one-frame snaps. It works
 * on world rotations, so that a bone which flips about its own length does not fling the bones below it around.
 */
export class BodySmoother {
  /** 0 is none and 1 the default. After 0, `start` again. */
  strength = 1;
  readonly #accepted = new Float64Array(4 * JOINT_COUNT);
  readonly #velocity = new Float64Array(4 * JOINT_COUNT);
  readonly #smoothed = new Float64Array(4 * JOINT_COUNT);
  /** What is still to be glided of each joint's snaps. It rides on top, so that motion after a snap is not held up. */
  readonly #behind = new Float64Array(4 * JOINT_COUNT);
  readonly #lastStep = new Float64Array(JOINT_COUNT);
  readonly #doubted = new Float64Array(JOINT_COUNT);
  readonly #gliding = new Float64Array(JOINT_COUNT);
  readonly #twists = new TwistSteadier();
  #interval = 0;

  /** Forgets all but this body. */
  start(body: Body): void {
    if (this.strength === 0) return;
    read(body);
    this.#twists.start(input);
    this.#accepted.set(input);
    this.#smoothed.set(input);
    for (const state of [this.#velocity, this.#behind, this.#lastStep, this.#doubted, this.#gliding]) state.fill(0);
    this.#interval = 0;
  }

  /** Smooths the body in place. Allocates nothing. */
  apply(body: Body, elapsed: number): void {
    if (this.strength === 0) return;
    // What happened during a few missing frames is then a snap, and is glided over.
    const dt = this.#interval > 0 ? Math.min(elapsed, 2.5 * this.#interval) : elapsed;
    const snap = SNAP * Math.max(1, SNAP_RATE * (this.#interval || dt));
    this.#interval += (dt - this.#interval) * (this.#interval > 0 ? INTERVAL_SHARE : 1);
    const speedShare = approach(dt, SPEED_SECONDS);

    read(body);
    this.#twists.hide(input, FLIP * snap);
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const speed = this.#accept(joint, dt, snap, speedShare);
      this.#follow(joint, dt, speed);
    }
    this.#twists.reveal(output, dt);
    write(body);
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

    const isSnap = step > Math.min(snap + 2 * this.#lastStep[joint], FASTEST * snap);
    const isHeld = isSnap && this.#doubted[joint] < DOUBT_SECONDS;
    this.#doubted[joint] = isHeld ? this.#doubted[joint] + dt : 0;
    if (isSnap && !isHeld) this.#startGlide(joint, sign);
    if (!isHeld) this.#lastStep[joint] = isSnap ? snap / 2 : step;

    let speedSquared = 0;
    for (let i = start; i < start + 4; i++) {
      if (!isSnap) velocity[i] += ((sign * input[i] - accepted[i]) / dt - velocity[i]) * speedShare;
      if (!isHeld) accepted[i] = sign * input[i];
      speedSquared += velocity[i] * velocity[i];
    }
    return Math.sqrt(speedSquared);
  }

  #startGlide(joint: number, sign: number): void {
    const left = ease(this.#gliding[joint], 0, GLIDE_SECONDS);
    for (let i = 4 * joint; i < 4 * joint + 4; i++) {
      const jump = sign * input[i] - this.#accepted[i];
      this.#smoothed[i] += jump;
      this.#behind[i] = this.#behind[i] * left - jump;
    }
    this.#gliding[joint] = GLIDE_SECONDS;
  }

  #follow(joint: number, dt: number, speed: number): void {
    const accepted = this.#accepted;
    const smoothed = this.#smoothed;
    const behind = this.#behind;
    const share = dt / (dt + this.strength / (2 * Math.PI * (REST_CUTOFF + CUTOFF_BY_SPEED * speed)));
    this.#gliding[joint] = Math.max(this.#gliding[joint] - dt * (1 + GLIDE_BY_SPEED * speed), 0);
    const left = ease(this.#gliding[joint], 0, GLIDE_SECONDS);
    for (let i = 4 * joint; i < 4 * joint + 4; i++) {
      smoothed[i] += (accepted[i] - smoothed[i]) * share;
      output[i] = smoothed[i] + behind[i] * left;
    }
  }
}

function read({ position, rotations }: Body): void {
  input.set(position, 4 * POSITION);
  storeRotation(input, 4 * JOINT.pelvis, local.fromArray(rotations, 4 * JOINT.pelvis));
  for (let joint = JOINT.pelvis + 1; joint < JOINT_COUNT; joint++) {
    above.fromArray(input, 4 * JOINTS[joint].parent).multiply(local.fromArray(rotations, 4 * joint));
    storeRotation(input, 4 * joint, above);
  }
}

function write({ position, rotations }: Body): void {
  for (let axis = 0; axis < 3; axis++) position[axis] = output[4 * POSITION + axis];
  storeRotation(rotations, 4 * JOINT.pelvis, local.fromArray(output, 4 * JOINT.pelvis).normalize());
  for (let joint = JOINT.pelvis + 1; joint < JOINT_COUNT; joint++) {
    above.fromArray(output, 4 * JOINTS[joint].parent).conjugate();
    storeRotation(rotations, 4 * joint, above.multiply(local.fromArray(output, 4 * joint)).normalize());
  }
}
