// Hair is laid out on the scalp by bearing (degrees from the nose, toward the left ear) and elevation.
import { CatmullRomCurve3, type Color, MathUtils, Quaternion, Vector3 } from "three";
import { profile, ramp, spline, tube, UP } from "../geometry/curves.ts";
import { along, around, loft, type Part } from "../geometry/part.ts";
import { castOutward } from "../geometry/solids.ts";
import { PALETTE, wash } from "../palette.ts";
import { skull } from "./skull.ts";

const CENTRE = new Vector3(0, 26, -8);

function direction(bearing: number, elevation: number): Vector3 {
  return new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(90 - elevation), MathUtils.degToRad(bearing));
}

function onScalp(toward: Vector3, lift: number): Vector3 {
  const outward = toward.clone().normalize();
  return castOutward(skull, CENTRE, outward).addScaledVector(outward, lift);
}

/** `ridge` is 1 on the crest of a lock and 0 in the groove beside it. A band of light rings the head. */
function hairColor({ y }: Vector3, ridge: number): Color {
  const sheen = ramp(Math.abs(y - 100), 45, 0);
  return wash(
    PALETTE.hairShade,
    [PALETTE.hair, ramp(ridge, -0.15, 0.75)],
    [PALETTE.hairLight, 0.7 * sheen * ridge ** 2],
  );
}

const BUN = direction(180, 66);

// biome-ignore format: bearing and elevation, from the forehead past the left ear to the nape
const HAIRLINE = [[0, 44], [35, 38], [60, 20], [72, -2], [79, -22], [87, -11], [101, -13], [116, -34], [145, -52]];

/** The hair that is drawn up from the hairline into the bun, carved into locks. */
function upswept(): Part {
  const right = HAIRLINE.slice(1)
    .reverse()
    .map(([bearing, elevation]) => [-bearing, elevation]);
  const outline = [...HAIRLINE, [180, -56], ...right].map(([bearing, elevation]) => direction(bearing, elevation));
  const hairline = new CatmullRomCurve3(outline, true);
  const [locks, perLock] = [18, 5];
  const ridge = (column: number): number => Math.sin((Math.PI * (column % perLock)) / perLock) ** 0.8;
  const loops = along(13, (step) =>
    around(locks * perLock, (_, column) => {
      const t = 0.92 * step ** 1.6;
      const volume = Math.sqrt(1 - (1 - Math.min(t / 0.3, 1)) ** 2);
      const toward = hairline.getPoint(column / (locks * perLock)).lerp(BUN, t);
      return onScalp(toward, -1 + volume * (9 + 4.5 * ridge(column)));
    }),
  );
  return loft(loops, (point, _, column) => hairColor(point, ridge(column)));
}

function bun(): Part[] {
  const upright = new Quaternion().setFromUnitVectors(UP, BUN);
  const base = onScalp(BUN, 8);
  const place = (radius: number, angle: number, height: number): Vector3 =>
    new Vector3(radius * Math.sin(angle), height, radius * Math.cos(angle)).applyQuaternion(upright).add(base);
  const [locks, perLock] = [9, 5];
  const ridge = (column: number): number => Math.sin((Math.PI * (column % perLock)) / perLock) ** 0.8;
  const coils = along(13, (t) =>
    around(locks * perLock, (angle, column) => {
      const polar = MathUtils.lerp(0.45, Math.PI, t);
      const size = 0.88 + 0.12 * ridge(column);
      return place(
        58 * size * Math.sin(polar),
        angle + 1.7 * t,
        42 - 42 * size * Math.cos(polar) - 8 * ramp(t, 0.8, 1),
      );
    }),
  );
  const band = tube(
    along(25, (t) => place(35, 2 * Math.PI * t, 8)),
    { sides: 8, radii: () => [9, 9], facing: () => BUN },
  );
  return [
    loft(coils, (point, _, column) => hairColor(point.clone().setY(point.y - 85), ridge(column))),
    loft(band, () => PALETTE.accent),
  ];
}

/** A loose lock: its half width, and a path of bearing, elevation and millimetres off the scalp. */
type Lock = [halfWidth: number, ...path: [number, number, number][]];

// A side parting over the left brow, with the fringe swept to the right.
// biome-ignore format: a table
const LOCKS: Lock[] = [
  [22, [30, 44, 0], [14, 42, 13], [-12, 31, 12], [-40, 20, 9], [-62, 6, 7], [-73, -10, 6]],
  [25, [32, 50, 2], [10, 53, 21], [-24, 43, 21], [-54, 26, 18], [-74, 6, 15], [-88, -6, 15]],
  [25, [38, 60, 4], [5, 67, 22], [-42, 56, 24], [-70, 36, 21], [-90, 15, 17], [-106, 4, 12]],
  [22, [55, 72, 6], [0, 82, 19], [-70, 68, 20], [-95, 45, 18], [-115, 26, 10]],
  [19, [24, 45, 0], [38, 41, 13], [54, 27, 12], [67, 9, 9], [78, -8, 8]],
  [22, [26, 52, 2], [48, 52, 19], [68, 34, 19], [82, 14, 16], [98, 0, 13]],
  [21, [32, 64, 4], [64, 64, 19], [88, 45, 19], [108, 24, 11]],
  [8, [-62, 20, 2], [-70, 0, 8], [-73, -20, 9], [-70, -38, 10], [-66, -50, 20]],
  [7, [62, 20, 2], [70, 0, 7], [73, -18, 8], [71, -33, 9], [68, -44, 16]],
];

const LOCK_WIDTH = profile(0.45, 0.85, 1, 0.95, 0.75, 0.45, 0.02);

function lock([halfWidth, ...stops]: Lock): Part {
  const course = spline(...stops.map(([bearing, elevation]) => direction(bearing, elevation).toArray()));
  const lift = profile(...stops.map((stop) => stop[2]));
  const sides = 10;
  const loops = along(18, (t) => {
    const toward = course.getPoint(t);
    const across = toward.clone().cross(course.getTangent(t)).normalize();
    const width = halfWidth * LOCK_WIDTH(t);
    // The section bends around the head, so that a wide lock's edges lie down.
    return around(sides, (angle) =>
      onScalp(
        toward.clone().addScaledVector(across, (width / 120) * Math.cos(angle)),
        lift(t) - 2 + 0.36 * width * Math.sin(angle),
      ),
    );
  });
  return loft(loops, (point, _, column) => hairColor(point, 0.25 + 0.75 * Math.sin((2 * Math.PI * column) / sides)));
}

export function hair(): Part[] {
  return [upswept(), ...bun(), ...LOCKS.map(lock)];
}
