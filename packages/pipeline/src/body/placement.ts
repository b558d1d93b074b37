import { type Body, headingOf, JOINT, storePosition, storeRotation } from "@mien/core";
import type { BodyMemory } from "@mien/events";
import { MathUtils, Quaternion, Vector3 } from "three";

/** Further than this from one frame to the next, in metres and metres a second, is the tracker moving, not the body. */
const LEAP = 0.4;
const LEAP_SPEED = 5;

/** A camera sees no further to its side than this, so a performer out there means that the phone has been turned. */
const HALF_VIEW = MathUtils.degToRad(45);
const LEAST_CAMERA_DISTANCE = 1;

const UP = new Vector3(0, 1, 0);
const PELVIS = 4 * JOINT.pelvis;
const position = new Vector3();
const rotation = new Quaternion();

type Place = Pick<BodyMemory, "origin" | "heading" | "position">;

/** Moves a source's world, whose origin is wherever the phone was when its app started, onto the stage. */
export class Placement {
  readonly #origin = new Vector3();
  readonly #turn = new Quaternion();
  readonly #previous = new Vector3();
  #heading = 0;

  /** Puts this body at the origin, and turns the world so that `heading` faces the audience. */
  start(body: Body, heading: number): void {
    const position = [...body.position];
    this.recall({ origin: position, heading, position });
  }

  remember(): Place {
    return { origin: this.#origin.toArray(), heading: this.#heading, position: this.#previous.toArray() };
  }

  recall({ origin, heading, position }: Place): void {
    this.#origin.fromArray(origin);
    this.#previous.fromArray(position);
    this.#heading = heading;
    this.#turn.setFromAxisAngle(UP, -heading);
  }

  /** Takes a leap of the anchor (a junk frame, another person, a world found again) as a move of the origin. */
  absorbLeap(body: Body, dt: number): void {
    position.fromArray(body.position).sub(this.#previous);
    if (position.length() > LEAP + LEAP_SPEED * dt) this.#origin.add(position);
  }

  apply(body: Body): void {
    this.#previous.fromArray(body.position);
    storePosition(body.position, 0, position.subVectors(this.#previous, this.#origin).applyQuaternion(this.#turn));
    storeRotation(body.rotations, PELVIS, rotation.fromArray(body.rotations, PELVIS).premultiply(this.#turn));
  }
}

/**
 * The heading that faces an ARKit phone: 0, unless it was turned after its app started. The performer's own first
 * heading would be a poor guess, since people start the app and then walk away from it.
 */
export function headingToPhone({ position: [x, , z], rotations }: Body): number {
  const bearing = Math.atan2(-x, -z);
  if (Math.hypot(x, z) < LEAST_CAMERA_DISTANCE || Math.abs(bearing) < HALF_VIEW) return 0;
  const heading = headingOf(rotations, PELVIS);
  return Math.cos(heading - bearing) > Math.cos(heading) ? bearing : 0;
}
