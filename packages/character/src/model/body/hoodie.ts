import { type Color, MathUtils, Vector3 } from "three";
import { blob, FORWARD, profile, ramp, spline, tube } from "../geometry/curves.ts";
import { meshSolid } from "../geometry/mesh-solid.ts";
import { along, around, type Influences, loft, type Part, skinned, withTwins } from "../geometry/part.ts";
import { castOutward, ellipsoid, merge, paired, rod, type Solid, smoothMin } from "../geometry/solids.ts";
import { PALETTE, wash } from "../palette.ts";
import { JOINT_AT } from "../skeleton.ts";
import { chain, mixInfluences, trunkInfluences } from "./influences.ts";

/** The sleeves are cut at this slope and then raised into the T-pose, so that the shoulders look best near it. */
const DROOP = MathUtils.degToRad(52);
const SHOULDER = new Vector3(...JOINT_AT.shoulder_left);
const ARM = new Vector3(Math.cos(DROOP), -Math.sin(DROOP), 0);
const ELBOW = JOINT_AT.elbow_left[0] - SHOULDER.x;
const WRIST = JOINT_AT.wrist_left[0] - SHOULDER.x;
const HEM_Y = 858;

const downArm = (distance: number) => SHOULDER.clone().addScaledVector(ARM, distance).toArray();

const chestAndWaist = merge(
  70,
  ellipsoid([0, 1095, 4], [118, 118, 88]),
  ellipsoid([0, 915, 2], [120, 150, 88]),
  paired(rod([25, 1190, -10], [125, 1165, -6], 38, 36)),
);
const trunk: Solid = (x, y, z) => -smoothMin(-chestAndWaist(x, y, z), y - HEM_Y, 60);
const sleeve = paired(
  merge(30, rod(downArm(8), downArm(ELBOW), 43, 40), rod(downArm(ELBOW), downArm(WRIST - 85), 38, 44)),
);
const garment: Solid = (x, y, z) => smoothMin(trunk(x, y, z), sleeve(x, y, z), 18 + 14 * ramp(y, 1120, 1180));

function influencesAt(point: Vector3): Influences {
  const side = point.x < 0 ? "right" : "left";
  const x = Math.abs(point.x);
  const reach = point.clone().setX(x).sub(SHOULDER).dot(ARM);
  const arm = chain(reach, `shoulder_${side}`, [`elbow_${side}`, ELBOW - 40, ELBOW + 40]);
  const body = mixInfluences(
    trunkInfluences(point.y),
    { [`clavicle_${side}`]: 1 },
    ramp(x, 35, 130) * ramp(point.y, 1060, 1170),
  );
  return mixInfluences(body, arm, armShare(point));
}

function armShare({ x, y, z }: Vector3): number {
  const width = 22 + 22 * ramp(y, 1040, 1130);
  return ramp(trunk(x, y, z) - sleeve(x, y, z), -width, width);
}

function shade(point: Vector3): Color {
  const { x, y, z } = point;
  const armpit = blob(trunk(x, y, z) / 40, sleeve(x, y, z) / 40) * ramp(y, 1150, 1090);
  const underHood = blob(x / 135, (y - 1215) / 85);
  return wash(PALETTE.top, [
    PALETTE.topShade,
    0.6 * armpit + 0.8 * underHood + 0.5 * ramp(y, HEM_Y + 30, HEM_Y) * (1 - armShare(point)),
  ]);
}

function bodyAndSleeves(): Part {
  const cut = meshSolid(garment, { min: [-442.5, 790, -125], max: [442.5, 1270, 130], cell: 15 }, shade);
  const part = skinned(cut, influencesAt);
  part.points.forEach((point, index) => {
    // The inverse of the skinning that lowers the arm to `DROOP`, which therefore restores the cut exactly.
    const side = Math.sign(point.x);
    const share = armShare(point);
    const pivot = SHOULDER.clone().setX(side * SHOULDER.x);
    const [cosine, sine] = [1 - share + share * Math.cos(DROOP), share * Math.sin(DROOP)];
    const raise = side * Math.atan2(sine, cosine);
    const size = 1 / Math.hypot(cosine, sine);
    point
      .sub(pivot)
      .applyAxisAngle(FORWARD, raise)
      .multiply(new Vector3(size, size, 1))
      .add(pivot);
    part.normals?.[index].applyAxisAngle(FORWARD, raise);
  });
  return part;
}

const ribbing = (column: number): Color => wash(PALETTE.top, [PALETTE.topShade, column % 2 ? 0.75 : 0.3]);

function hem(): Part {
  // biome-ignore format: height and size
  const rows = [[822, 0.8], [816, 0.98], [822, 1.01], [850, 0.98], [880, 0.92]];
  const loops = rows.map(([y, size]) =>
    around(72, (angle) => new Vector3(119 * size * Math.sin(angle), y, 86 * size * Math.cos(angle))),
  );
  return skinned(
    loft(loops, (_, __, column) => ribbing(column)),
    ({ y }) => trunkInfluences(y),
  );
}

function cuff(): Part {
  // biome-ignore format: distance short of the wrist, and radius
  const rows = [[60, 32], [35, 28], [6, 27], [1, 25], [4, 15]];
  const [wristX, y, z] = JOINT_AT.wrist_left;
  const loops = rows.map(([short, radius]) =>
    around(
      28,
      (angle) => new Vector3(wristX - short, y + 0.9 * radius * Math.cos(angle), z + radius * Math.sin(angle)),
    ),
  );
  return skinned(
    loft(loops, (_, __, column) => ribbing(column)),
    () => ({ elbow_left: 1 }),
  );
}

/** The hood lies back, as a roll that crosses over at the throat and swells behind the neck. */
function hood(): Part {
  // biome-ignore format: a path
  const course = spline(
    [-14, 1168, 72], [30, 1192, 68], [70, 1226, 22], [70, 1236, -48], [0, 1218, -92],
    [-70, 1236, -48], [-70, 1226, 22], [-30, 1192, 70], [10, 1170, 78],
  );
  const fullness = profile(6, 21, 27, 36, 50, 36, 27, 21, 6);
  const sides = 12;
  const loops = tube(
    along(41, (t) => course.getPoint(t)),
    {
      sides,
      radii: (t) => [1.15 * fullness(t), 0.72 * fullness(t)],
      facing: ({ x, z }) => new Vector3(x, 55, z + 10),
    },
  );
  const paint = (_: Vector3, __: number, column: number): Color =>
    wash(PALETTE.top, [PALETTE.topShade, ramp(Math.sin((2 * Math.PI * column) / sides), 0.6, -0.6)]);
  return skinned(loft(loops, paint), () => ({ spine_upper: 1 }));
}

function drawstring(): Part[] {
  const onChest = (t: number): Vector3 =>
    castOutward(garment, new Vector3(27 + 7 * Math.sin(2.2 * t), 1180 - 115 * t, 0), FORWARD).addScaledVector(
      FORWARD,
      4 + 6 * (1 - t) ** 3,
    );
  const cord = tube(along(9, onChest), { sides: 6, radii: () => [3.4, 3], facing: () => FORWARD });
  const size = profile(1, 4.6, 4.6, 4.6, 4.4, 0.1);
  const tip = tube(
    along(6, (t) => onChest(0.96 + 0.2 * t)),
    { sides: 6, radii: (t) => [size(t), size(t)], facing: () => FORWARD },
  );
  return [loft(cord, () => PALETTE.cream), loft(tip, () => PALETTE.accent)].map((part) => skinned(part, influencesAt));
}

export function hoodie(): Part[] {
  return [bodyAndSleeves(), hem(), hood(), ...withTwins([cuff(), ...drawstring()])];
}
