import { ease, type FaceUnit } from "@mien/core";
import type { Color, Vector3 } from "three";
import {
  around,
  type MorphingLoops,
  mirrorPart,
  morphingLoft,
  type Part,
  type Shape,
  withTwins,
} from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { EYE, eyeballAt, lidEdge } from "./eye-shape.ts";

/** A little toward the nose, or the eyes seem to look past the viewer. */
const IRIS = { x: EYE.x - 2, y: EYE.y + 3, radius: 17.5 };

const GAZE: Partial<Record<FaceUnit, [x: number, y: number]>> = {
  eyeLookInLeft: [-12, 0],
  eyeLookOutLeft: [13.5, 0],
  eyeLookUpLeft: [0, 10],
  eyeLookDownLeft: [0, -10],
};

/** The loops of a disc that lies on the eyeball and follows the gaze by `follow`. */
function disc(x: number, y: number, radii: number[], sides: number, lift: number, follow: number): MorphingLoops {
  return (shape) => {
    const [dx, dy] = (shape && GAZE[shape]) ?? [0, 0];
    return radii.map((radius) =>
      around(sides, (angle) =>
        eyeballAt(x + follow * dx + radius * Math.cos(angle), y + follow * dy + radius * Math.sin(angle), lift, shape),
      ),
    );
  };
}

function white(): Part {
  const loops = (shape: Shape): Vector3[][] =>
    [1.1, 0.95, 0.8, 0.6, 0.35, 0].map((size) =>
      around(24, (angle) => {
        const { x, y } = lidEdge(angle, "eyeWideLeft");
        return eyeballAt(EYE.x + (x - EYE.x) * size, EYE.y + (y - EYE.y) * size, -0.9, shape);
      }),
    );
  return morphingLoft(loops, ({ x, y }) => {
    const underLid = ease(Math.hypot((x - EYE.x) / 27, (y - EYE.y + 7) / 27), 0.65, 1.2);
    return wash(PALETTE.sclera, [PALETTE.scleraShade, 0.85 * underLid]);
  });
}

function iris(): Part {
  const { irisRim, iris, irisGlow, pupil } = PALETTE;
  // Each loop's share of the radius, its colour, and how much light collects at its foot.
  const bands: [size: number, color: Color, glow: number][] = [
    [1, irisRim, 0],
    [0.93, irisRim, 0],
    [0.85, iris, 0.45],
    [0.7, iris, 1],
    [0.55, iris, 0.35],
    [0.51, pupil, 0],
    [0, pupil, 0],
  ];
  const radii = bands.map(([size]) => size * IRIS.radius);
  return morphingLoft(disc(IRIS.x, IRIS.y, radii, 28, -0.2, 1), ({ y }, row) => {
    const [size, color, glow] = bands[row];
    const height = (y - IRIS.y) / IRIS.radius;
    return wash(
      color,
      [irisGlow, glow * ease(height, 0.2, -0.8)],
      [irisRim, size > 0.52 ? ease(height, -0.1, 0.9) : 0],
    );
  });
}

export function eyes(): Part[] {
  return withTwins([white(), iris()]);
}

/** Painted highlights, so that the eyes are alive under any lighting. Both catch a light on the same side. */
export function glints(): Part[] {
  const pair = (side: number): Part[] =>
    [
      disc(IRIS.x + side * 6.5, IRIS.y + 6, [3.9, 0], 14, 0.15, 0.8),
      disc(IRIS.x - side * 7, IRIS.y - 7, [1.6, 0], 10, 0.15, 0.8),
    ].map((loops) => morphingLoft(loops, () => PALETTE.white));
  return [...pair(1), ...pair(-1).map(mirrorPart)];
}
