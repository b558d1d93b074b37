import { ease } from "@mien/core";
import { type Color, Vector3 } from "three";
import { blob, profile } from "../geometry/curves.ts";
import { along, around, type Influences, loft, type Part, skinned } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { JOINT_AT } from "../skeleton.ts";
import { chain, mixInfluences } from "./influences.ts";

const LEG_X = JOINT_AT.hip_left[0];
const KNEE_Y = JOINT_AT.knee_left[1];
const [TURN_UP_Y, WAIST_Y] = [160, 860];

// From the turn-up to the waist, where each leg widens into half of the seat.
const CENTRE_X = profile(76, 76, 76, 76, 75, 73, 68, 56, 28);
const HALF_WIDTH = profile(40, 45, 50, 49, 54, 61, 67, 72, 68);
const HALF_DEPTH = profile(42, 48, 54, 52, 58, 66, 75, 80, 58);

function ring(x: number, y: number, halfWidth: number, halfDepth: number): Vector3[] {
  return around(20, (angle) => new Vector3(x + halfWidth * Math.sin(angle), y, halfDepth * Math.cos(angle)));
}

function legInfluences({ x, y, z }: Vector3): Influences {
  const leg = chain(y, "hip_left", ["knee_left", KNEE_Y + 50, KNEE_Y - 50], ["ankle_left", 140, 95]);
  // The seat stays with the pelvis for longer than the front does, and so keeps its shape in a squat.
  const seat = ease(y - 0.35 * z, 720, 860);
  return mixInfluences(leg, { pelvis: 1 }, Math.max(seat, ease(x, 40, 0) * ease(y, 660, 760)));
}

function trouserLeg(): Part {
  const loops = along(27, (t) =>
    ring(CENTRE_X(t), TURN_UP_Y + (WAIST_Y - TURN_UP_Y) * t, HALF_WIDTH(t), HALF_DEPTH(t)),
  );
  return loft(loops, ({ x, y, z }) =>
    wash(PALETTE.trousers, [PALETTE.trousersLight, 0.3 * blob((x - LEG_X) / 60, (y - 560) / 300) * ease(z, 0, 50)]),
  );
}

/** A round band, from rows of height and radius. */
function band(color: Color, ...rows: [y: number, radius: number][]): Part {
  return loft(
    rows.map(([y, radius]) => ring(LEG_X, y, radius, radius + 2)),
    () => color,
  );
}

/** Fills the fork of the trousers, where the legs part in a squat or a stride. */
export function seat(): Part {
  const loops = along(6, (t) => {
    const size = Math.sin((t * Math.PI) / 2);
    return ring(0, 820 - 100 * Math.cos((t * Math.PI) / 2), 95 * size, 58 * size);
  });
  return skinned(
    loft(loops, () => PALETTE.trousers),
    () => ({ pelvis: 1 }),
  );
}

export function leftLeg(): Part[] {
  const turnUp = band(PALETTE.trousersLight, [150, 25], [142, 41], [147, 45], [178, 46], [183, 43], [182, 36]);
  const sock = band(PALETTE.cream, [80, 27], [105, 27], [130, 28], [165, 31]);
  return [trouserLeg(), turnUp, sock].map((part) => skinned(part, legInfluences));
}
