import { Vector3 } from "three";
import { morphingLoft, type Part, type Shape } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { lipLoops, MOUTH, MOUTH_Z } from "./mouth-shape.ts";
import { skinMove } from "./skin-moves.ts";

// How far behind the lips' line, how tall and how wide each loop is.
// biome-ignore format: a table
const LOOPS = [
  { behind: 0,  tall: 0,  wide: 1 },
  { behind: 3,    tall: 11,  wide: 1.1 },
  { behind: 26,   tall: 13,  wide: 1.15 },
];

const THROAT = new Vector3(0, MOUTH.y - 6, MOUTH_Z - 50);

/** The dark bag behind the lips. Each line of it that runs inward follows the point of the lip at which it starts. */
export function mouthLining(): Part {
  const [lipLine] = lipLoops().slice(-1);
  const loops = (shape: Shape): Vector3[][] => [
    ...LOOPS.map(({ behind, tall, wide }) =>
      lipLine.map((lip) => {
        const point = new Vector3(lip.at.x * wide, lip.at.y + tall * lip.above, lip.at.z - behind);
        return shape ? point.add(skinMove(lip, shape)) : point;
      }),
    ),
    lipLine.map(() => THROAT),
  ];
  return morphingLoft(loops, () => PALETTE.mouth);
}
