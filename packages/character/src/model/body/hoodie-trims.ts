import { CatmullRomCurve3, type Color, Vector3 } from "three";
import { FORWARD, profile, tube } from "../geometry/curves.ts";
import { along, around, loft, type Paint, type Part, skinned, withTwins } from "../geometry/part.ts";
import { castOutward } from "../geometry/solids.ts";
import { PALETTE, wash } from "../palette.ts";
import { JOINT_AT } from "../skeleton.ts";
import { garment, hoodieInfluences } from "./hoodie-shape.ts";
import { trunkInfluences } from "./influences.ts";

const shaded = (amount: number): Color => wash(PALETTE.top, [PALETTE.topShade, amount]);
const ribbing: Paint = (_point, _row, column) => shaded(column % 2 ? 0.75 : 0.3);
const onTrunk = (part: Part): Part => skinned(part, ({ y }) => trunkInfluences(y));

/** The front of the hoodie at a place in the front view. */
function onFront(x: number, y: number, lift: number): Vector3 {
  return castOutward(garment, new Vector3(x, y, 0), FORWARD).addScaledVector(FORWARD, lift);
}

function hem(): Part {
  // biome-ignore format: height and size
  const rows = [[828, 0.8], [822, 0.99], [827, 1.02], [852, 0.98], [885, 0.9]];
  const loops = rows.map(([y, size]) =>
    around(72, (angle) => new Vector3(121 * size * Math.sin(angle), y, 86 * size * Math.cos(angle))),
  );
  return onTrunk(loft(loops, ribbing));
}

function cuff(): Part {
  // biome-ignore format: distance short of the wrist, and radius
  const rows = [[55, 31], [30, 28], [6, 27], [1, 25], [4, 15]];
  const [x, y, z] = JOINT_AT.wrist_left;
  const loops = rows.map(([short, radius]) =>
    around(28, (angle) => new Vector3(x - short, y + 0.9 * radius * Math.cos(angle), z + radius * Math.sin(angle))),
  );
  return skinned(loft(loops, ribbing), () => ({ elbow_left: 1 }));
}

function drawstring(): Part[] {
  const course = (t: number): Vector3 => onFront(27 + 7 * Math.sin(2.2 * t), 1180 - 115 * t, 4 + 6 * (1 - t) ** 3);
  const cord = tube(along(9, course), { sides: 6, radii: () => [3.4, 3], facing: () => FORWARD });
  const tipRadius = profile(1, 4.6, 4.6, 4.6, 4.4, 0.1);
  const tipPath = along(6, (t) => course(0.96 + 0.2 * t));
  const tip = tube(tipPath, { sides: 6, radii: (t) => [tipRadius(t), tipRadius(t)], facing: () => FORWARD });
  const parts = [loft(cord, () => PALETTE.cream), loft(tip, () => PALETTE.accent)];
  return parts.map((part) => skinned(part, hoodieInfluences));
}

// biome-ignore format: the left half of its outline, from the bottom
const POCKET = [[45, 884], [80, 887], [85, 905], [72, 935], [60, 968], [48, 976], [20, 977]];

/** A pouch on the belly, as a low cushion with slanted openings. */
function pocket(): Part {
  const corners = [...POCKET, ...POCKET.toReversed().map(([x, y]) => [-x, y])].map(([x, y]) => new Vector3(x, y, 0));
  const outline = new CatmullRomCurve3(corners, true).getPoints(42).slice(1);
  const centre = new Vector3(0, 930, 0);
  // biome-ignore format: size, lift and shade
  const rows = [[1.03, -2, 1], [1, 3, 0.8], [0.94, 4.5, 0], [0.65, 5, 0], [0.33, 5, 0], [0, 5, 0]];
  const loops = rows.map(([size, lift]) =>
    outline.map((point) => centre.clone().lerp(point, size)).map(({ x, y }) => onFront(x, y, lift)),
  );
  return onTrunk(loft(loops, (_, row) => shaded(rows[row][2])));
}

export function hoodieTrims(): Part[] {
  return [hem(), pocket(), ...withTwins([cuff(), ...drawstring()])];
}
