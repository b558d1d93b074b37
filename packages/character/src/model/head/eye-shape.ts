// The left eye. Its ball is a shallow paraboloid: on that surface, sliding up and sliding sideways add up
// exactly, so that any mix of morphs keeps the iris on the ball and under the lids.
import { ease, type FaceUnit } from "@mien/core";
import { MathUtils, Vector2, Vector3 } from "three";
import { around, type Shape } from "../geometry/part.ts";
import { frontOf, head, skull } from "./skull.ts";

export const EYE = { x: 46.5, y: 0, halfWidth: 26, above: 20.6, below: 16.6, cornerTilt: 2.6 };
const BALL = { z: frontOf(skull, EYE.x, EYE.y) - 2.3, slope: 0.4, radiusAcross: 68, radiusUp: 90 };
const LID_THICKNESS = 1.9;
/** A morph moves a lid along a chord of the ball. The ball sinks and the lid swells in a blink, to keep them apart. */
const BLINK = { sink: 2.8, swell: 2.2, lineBelowCentre: 7.5, overlap: 1.6 };
export const EYE_LOOP_POINTS = 36;

export function eyeballAt(x: number, y: number, lift: number, shape: Shape): Vector3 {
  const [dx, dy] = [x - EYE.x, y - EYE.y];
  const z = BALL.z - BALL.slope * dx - dx ** 2 / (2 * BALL.radiusAcross) - dy ** 2 / (2 * BALL.radiusUp);
  return new Vector3(x, y, z + lift - (shape === "eyeBlinkLeft" ? BLINK.sink : 0));
}

/** How far the skin at a place in the front view takes the eyeball's shape, 0..1. */
function lidness(x: number, y: number): number {
  return ease(Math.hypot((x - EYE.x) / (x < EYE.x ? 38 : 48), (y - EYE.y - 2) / 40), 1, 0.42);
}

/** The skin's depth at a place in the front view, given its depth without eyes. */
export function wrapEyes(x: number, y: number, z: number): number {
  return MathUtils.lerp(z, eyeballAt(Math.abs(x), y, LID_THICKNESS, null).z, lidness(Math.abs(x), y));
}

export function skinAt(x: number, y: number, lift = 0): Vector3 {
  return new Vector3(x, y, wrapEyes(x, y, frontOf(head, x, y)) + lift);
}

/** Millimetres that the middle of each lid rises; `slant` is added at the outer end and taken off at the inner. */
const LID_MOVES: Partial<Record<FaceUnit, { upper?: number; lower?: number; slant?: number }>> = {
  eyeWideLeft: { upper: 5.5, lower: -1.8 },
  eyeSquintLeft: { upper: -2.2, lower: 6 },
  eyeLookDownLeft: { upper: -4.5, lower: -1.5 },
  eyeLookUpLeft: { upper: 2, lower: 1.5 },
  cheekSquintLeft: { lower: 7 },
  mouthSmileLeft: { lower: 2 },
  browDownLeft: { upper: -3, slant: 3.5 },
  browInnerUp: { upper: -0.5, slant: -1.8 },
};

/** A point on the lids' edge. The angle runs from the outer corner over the upper lid, and back along the lower. */
export function lidEdge(angle: number, shape: Shape): Vector3 {
  const outward = Math.cos(angle);
  const arch = Math.abs(Math.sin(angle));
  const isUpper = Math.sin(angle) > 0;
  const corners = EYE.y - 1.5 + EYE.cornerTilt * outward;
  const rest = isUpper
    ? EYE.above * arch ** 1.05 * (1 - 0.08 * outward) + 1.5 * arch
    : -EYE.below * arch ** 1.1 * (1 + 0.12 * outward) + 1.5 * arch;
  const { upper = 0, lower = 0, slant = 0 } = (shape && LID_MOVES[shape]) ?? {};
  let height = rest + (isUpper ? (upper + slant * outward) * arch : lower * arch ** 2);
  let lift = LID_THICKNESS;
  if (shape === "eyeBlinkLeft") {
    height = -BLINK.lineBelowCentre * arch ** 1.7 + (isUpper ? -1 : 1) * BLINK.overlap * arch;
    lift += (isUpper ? BLINK.swell : -0.8) * arch;
  }
  return eyeballAt(EYE.x + EYE.halfWidth * outward, corners + height, lift, null);
}

/** Where the lids' loops end and the rest of the face begins. */
export function socketEdge(angle: number): Vector2 {
  return new Vector2(EYE.x + 33 * Math.cos(angle), EYE.y + 3.5 + 30 * Math.sin(angle));
}

/** How far each loop lies from the socket's edge (0) toward the lids' (1). */
export const LID_LOOPS = [0, 0.2, 0.38, 0.54, 0.7, 0.86, 1];

/** The skin from the socket's edge to the lids' edge, and a last loop that turns in to rest on the eyeball. */
export function lidLoops(shape: Shape): Vector3[][] {
  const loops = LID_LOOPS.map((inward) =>
    around(EYE_LOOP_POINTS, (angle) => {
      const edge = lidEdge(angle, shape);
      const { x, y } = socketEdge(angle).lerp(new Vector2(edge.x, edge.y), inward);
      return skinAt(x, y, (edge.z - skinAt(edge.x, edge.y).z) * ease(inward, 0, 1));
    }),
  );
  const tucked = around(EYE_LOOP_POINTS, (angle) => {
    const { x, y } = lidEdge(angle, shape);
    return eyeballAt(x - 0.6 * Math.cos(angle), y - 0.8 * Math.sin(angle), 0.3, shape);
  });
  return [...loops, tucked];
}
