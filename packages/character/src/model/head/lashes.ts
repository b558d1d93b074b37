import { MathUtils, Vector3 } from "three";
import { FORWARD, profile, tube } from "../geometry/curves.ts";
import { along, type MorphingLoops, morphingLoft, type Part, type Shape, withTwins } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { lidEdge } from "./eye-shape.ts";

const LINE_THICKNESS = profile(0.2, 1.2, 1.9, 2.4, 2.9, 3.1, 2.5, 0.5);

/** The dark line along the upper lid, from the inner corner to the outer. */
function lashLine(shape: Shape): Vector3[][] {
  const path = along(22, (t) => {
    const angle = Math.PI * (1 - t);
    const outward = new Vector3(Math.cos(angle), Math.sin(angle) * (shape === "eyeBlinkLeft" ? 0.3 : 1), 0.8);
    return lidEdge(angle, shape).addScaledVector(outward, 0.45 * LINE_THICKNESS(t));
  });
  return tube(path, { sides: 6, radii: (t) => [LINE_THICKNESS(t), 0.8 * LINE_THICKNESS(t)], facing: () => FORWARD });
}

/** A fine line under the outer part of the eye. */
function lowerLine(shape: Shape): Vector3[][] {
  const path = along(10, (t) => lidEdge(-1.9 * t, shape));
  return tube(path, { sides: 4, radii: (t) => [0.9 * (1 - t) + 0.05, 0.5 * (1 - t)], facing: () => FORWARD });
}

/** One lash that curls from the lid at `angle`. It points up and out, or down and out on a closed eye. */
function flick(angle: number, length: number): MorphingLoops {
  return (shape) => {
    const isClosed = shape === "eyeBlinkLeft";
    const root = lidEdge(angle, shape).add(new Vector3(0, isClosed ? 0 : 0.6, 1));
    const [from, to] = isClosed ? [0.25 - 1.9 * angle, 0.55 - 1.8 * angle] : [0.4 * angle - 0.1, 0.4 + 0.5 * angle];
    const path = along(6, (t) => {
      const heading = MathUtils.lerp(from, to, t);
      return new Vector3(Math.cos(heading), Math.sin(heading), 0.1).multiplyScalar(length * t).add(root);
    });
    return tube(path, { sides: 4, radii: (t) => [2 * (1 - t) + 0.05, 1.2 * (1 - t) + 0.05], facing: () => FORWARD });
  };
}

export function lashes(): Part[] {
  return withTwins(
    [lashLine, lowerLine, flick(0.33, 11), flick(0.66, 10.5)].map((loops) => morphingLoft(loops, () => PALETTE.lashes)),
  );
}
