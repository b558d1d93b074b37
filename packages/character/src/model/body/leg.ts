import { type Color, Vector3 } from "three";
import { blob, profile, ramp, tube, UP } from "../geometry/curves.ts";
import { along, around, type Influences, loft, type Part, skinned } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { JOINT_AT } from "../skeleton.ts";
import { chain, mixInfluences } from "./influences.ts";

const LEG_X = JOINT_AT.hip_left[0];
const KNEE_Y = JOINT_AT.knee_left[1];
const [TURN_UP_Y, WAIST_Y] = [160, 860];

// From the turn-up to the waist, where each leg widens into half of the seat.
const CENTRE_X = profile(76, 76, 76, 76, 75, 73, 68, 56, 36);
const HALF_WIDTH = profile(40, 45, 50, 49, 54, 61, 66, 72, 72);
const HALF_DEPTH = profile(42, 48, 54, 52, 58, 66, 75, 82, 72);

function ring(x: number, y: number, halfWidth: number, halfDepth: number): Vector3[] {
  return around(20, (angle) => new Vector3(x + halfWidth * Math.sin(angle), y, halfDepth * Math.cos(angle)));
}

function legInfluences({ x, y, z }: Vector3): Influences {
  const leg = chain(y, "hip_left", ["knee_left", KNEE_Y + 50, KNEE_Y - 50], ["ankle_left", 125, 70]);
  // The seat stays with the pelvis for longer than the front does, and so keeps its shape in a squat.
  const seat = ramp(y - 0.35 * z, 720, 860);
  return mixInfluences(leg, { pelvis: 1 }, Math.max(seat, ramp(x, 40, 0) * ramp(y, 660, 760)));
}

function trouserLeg(): Part {
  const loops = along(27, (t) =>
    ring(CENTRE_X(t), TURN_UP_Y + (WAIST_Y - TURN_UP_Y) * t, HALF_WIDTH(t), HALF_DEPTH(t)),
  );
  return loft(loops, ({ x, y, z }) =>
    wash(PALETTE.trousers, [PALETTE.trousersLight, 0.3 * blob((x - LEG_X) / 60, (y - 560) / 300) * ramp(z, 0, 50)]),
  );
}

/** A round band, from rows of height and radius. */
function band(color: Color, ...rows: [y: number, radius: number][]): Part {
  return loft(
    rows.map(([y, radius]) => ring(LEG_X, y, radius, radius + 2)),
    () => color,
  );
}

// From the heel to the toe.
const [HEEL_Z, TOE_Z] = [-56, 172];
const SHOE_HALF_WIDTH = profile(37, 40, 43, 48, 48, 43);
const SHOE_HEIGHT = profile(104, 112, 102, 76, 62, 56);
const SOLE_HEIGHT = 26;

/** The shoe's outline on the floor, drawn in to `size` toward its middle line. */
function footprint(angle: number, grow: number): { x: number; z: number; t: number } {
  const round = (value: number, power: number): number => Math.sign(value) * Math.abs(value) ** power;
  const t = (1 + Math.cos(angle)) / 2;
  return {
    x: (SHOE_HALF_WIDTH(t) + grow) * round(Math.sin(angle), 0.62),
    z: HEEL_Z - grow + (TOE_Z - HEEL_Z + 2 * grow) * t,
    t,
  };
}

function shoe(): Part[] {
  const outline = (place: (angle: number) => Vector3): Vector3[] =>
    around(28, (angle) => place(angle - 0.2 * Math.sin(2 * angle)).add(new Vector3(LEG_X, 0, 0)));
  // biome-ignore format: height, and growth of the outline
  const sole = [[0, -36], [0, -1], [4, 3], [SOLE_HEIGHT - 4, 3], [SOLE_HEIGHT, 1], [SOLE_HEIGHT, -6]].map(([y, grow]) =>
    outline((angle) => {
      const { x, z } = footprint(angle, grow);
      return new Vector3(x, y, z);
    }),
  );
  const upper = along(8, (rise) =>
    outline((angle) => {
      const { x, z, t } = footprint(angle, -1);
      const [inward, up] = [Math.cos((rise * Math.PI) / 2) ** 0.7, Math.sin((rise * Math.PI) / 2)];
      const ridgeZ = HEEL_Z + 22 + (TOE_Z - HEEL_Z - 60) * t;
      return new Vector3(
        x * inward,
        SOLE_HEIGHT - 2 + (SHOE_HEIGHT(t) - SOLE_HEIGHT) * up,
        ridgeZ + (z - ridgeZ) * inward,
      );
    }),
  );
  const laces = [0.44, 0.54, 0.64].map((t) => {
    const path = along(7, (step) => {
      const x = 44 * (step - 0.5);
      return new Vector3(LEG_X + x, SHOE_HEIGHT(t) - 1 - x ** 2 / 75, HEEL_Z + 22 + (TOE_Z - HEEL_Z - 60) * t);
    });
    return loft(tube(path, { sides: 5, radii: () => [4.5, 3], facing: () => UP }), () => PALETTE.cream);
  });
  return [loft(sole, () => PALETTE.cream), loft(upper, () => PALETTE.accent), ...laces];
}

export function leftLeg(): Part[] {
  const turnUp = band(PALETTE.trousersLight, [150, 25], [142, 41], [147, 45], [178, 46], [183, 43], [182, 36]);
  const sock = band(PALETTE.cream, [80, 32], [105, 29], [130, 29], [165, 31]);
  return [
    ...[trouserLeg(), turnUp, sock].map((part) => skinned(part, legInfluences)),
    ...shoe().map((part) => skinned(part, ({ z }) => chain(z, "ankle_left", ["toe_left", 80, 130]))),
  ];
}
