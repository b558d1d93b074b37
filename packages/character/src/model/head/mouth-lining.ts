import { Vector3 } from "three";
import { FORWARD } from "../geometry/curves.ts";
import { morphingLoft, type Part, type Shape } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { skinAt } from "./eye-shape.ts";
import { lipLoops, MOUTH, MOUTH_Z, type SkinPoint, skinPoint } from "./mouth-shape.ts";
import { skinMove } from "./skin-moves.ts";

const THROAT = new Vector3(0, MOUTH.y - 6, MOUTH_Z - 50);

/** The dark bag behind the lips. It keeps its distance from the skin in front of it, and so never shows through. */
export function mouthLining(): Part {
  const [lipLine] = lipLoops().slice(-1);
  const innerLip = lipLine.map(({ at, above }) => ({ at: at.clone().setY(at.y + 1.2 * above), above }));
  const gumLine = lipLine.map(({ at, above }) => skinPoint(skinAt(1.1 * at.x, at.y + 11 * above)));
  const loops = (shape: Shape): Vector3[][] => {
    const behind = (loop: SkinPoint[], depth: number): Vector3[] =>
      loop.map((point) => (shape ? skinMove(point, shape) : new Vector3()).add(point.at).sub(new Vector3(0, 0, depth)));
    return [
      behind(lipLine, 0),
      behind(innerLip, 2),
      behind(gumLine, 5),
      behind(gumLine, 26),
      lipLine.map(() => THROAT),
    ];
  };
  const part = morphingLoft(loops, () => PALETTE.mouth);
  // Lit as if flat, or lamps behind the head would shine on its walls.
  return { ...part, normals: part.points.map(() => FORWARD) };
}
