import { ease } from "@mien/core";
import Delaunator from "delaunator";
import { type Vector2, Vector3 } from "three";
import { around, loopTriangles, mirrorPoint, oppositeUnit, type Part, type Shape } from "../geometry/part.ts";
import { castOutward } from "../geometry/solids.ts";
import { PALETTE, wash } from "../palette.ts";
import { EYE_LOOP_POINTS, LID_LOOPS, lidLoops, socketEdge, wrapEyes } from "./eye-shape.ts";
import { lipLoops, MOUTH_LOOP_POINTS, muzzleEdge, skinPoint } from "./mouth-shape.ts";
import { skinColor } from "./skin-color.ts";
import { skinMove } from "./skin-moves.ts";
import { head, NOSE_TIP } from "./skull.ts";

const CENTRE = new Vector3(0, NOSE_TIP.y, 0);
/** Kept free of points around the loops, so that the triangulation follows their edges. */
const MARGIN = 2.2;

/** For each loop of the lids: they darken toward their rim. */
const LID_SHADE = [0, 0, 0, 0, 0.05, 0.2, 1, 1];

function isNear(outline: (angle: number) => Vector2, x: number, y: number): boolean {
  const [right, top, left, bottom] = around(4, outline);
  const u = (x - top.x) / ((right.x - left.x) / 2 + MARGIN);
  const v = (y - (top.y + bottom.y) / 2) / ((top.y - bottom.y) / 2 + MARGIN + 1.5 * u * u);
  return Math.hypot(u, v) < 1;
}

/** Circles of points around the nose: close together on it, and far apart under the hair. */
function scatter(): Vector3[] {
  const points: Vector3[] = [];
  for (let polar = 0.008; polar < 2.9; ) {
    const spacing = 0.017 + 0.033 * ease(polar, 0.1, 0.35) + 0.02 * ease(polar, 0.6, 1) + 0.16 * ease(polar, 1.3, 2.1);
    const count = 2 * Math.ceil((Math.PI * Math.sin(polar)) / spacing);
    const radius = Math.sin(polar);
    const direction = (angle: number): Vector3 =>
      new Vector3(radius * Math.sin(angle), radius * Math.cos(angle), Math.cos(polar));
    points.push(...around(count, (angle) => castOutward(head, CENTRE, direction(angle))));
    polar += 0.9 * spacing;
  }
  return points
    .filter(({ x, y, z }) => z < 30 || !(isNear(socketEdge, Math.abs(x), y) || isNear(muzzleEdge, x, y)))
    .map((point) => (point.z > 30 ? point.setZ(wrapEyes(point.x, point.y, point.z)) : point));
}

/** Triangulates the scattered points with the outermost loop of each opening, and leaves the openings empty. */
function stitch(points: Vector3[], scattered: number, openings: number[][]): number[] {
  const used = [...Array(scattered).keys(), ...openings.flat()];
  // A stereographic projection keeps circles round, and so keeps the triangles well shaped on the head.
  const flat = used.flatMap((index) => {
    const { x, y, z } = points[index].clone().sub(CENTRE).normalize();
    return [x / (1 + z), -y / (1 + z)];
  });
  const corners = [...new Delaunator(flat).triangles].map((corner) => used[corner]);
  return corners.filter((_, corner) => {
    const triangle = corners.slice(corner - (corner % 3), corner - (corner % 3) + 3);
    return !openings.some((loop) => triangle.every((index) => loop.includes(index)));
  });
}

/** The head's skin: true edge loops around the eyes and mouth, set into an even mesh on the skull. */
export function skin(): Part {
  const scattered = scatter().map((at) => skinPoint(at));
  const mouth = lipLoops();
  const free = [...scattered, ...mouth.flat()];
  const restingLids = lidLoops(null);

  /** The lids have shapes of their own. The rest of the face's movement dies away toward their edges. */
  const leftLids = (shape: Shape): Vector3[] =>
    lidLoops(shape).flatMap((loop, row) =>
      loop.map((point, column) => {
        const share = ease(LID_LOOPS[row] ?? 1, 0.9, -0.2);
        return shape ? point.addScaledVector(skinMove(skinPoint(restingLids[row][column]), shape), share) : point;
      }),
    );
  const pointsFor = (shape: Shape): Vector3[] => [
    ...free.map((point) => (shape ? skinMove(point, shape).add(point.at) : point.at)),
    ...leftLids(shape),
    ...leftLids(shape && oppositeUnit(shape)).map(mirrorPoint),
  ];

  const points = pointsFor(null);
  const leftEye = free.length;
  const rightEye = leftEye + restingLids.flat().length;
  const loopAt = (first: number, count: number): number[] => around(count, (_, index) => first + index);
  const triangles = [
    ...stitch(points, scattered.length, [
      loopAt(scattered.length, MOUTH_LOOP_POINTS),
      loopAt(leftEye, EYE_LOOP_POINTS),
      loopAt(rightEye, EYE_LOOP_POINTS),
    ]),
    ...loopTriangles(mouth.length, MOUTH_LOOP_POINTS, scattered.length),
    ...loopTriangles(restingLids.length, EYE_LOOP_POINTS, leftEye),
    ...loopTriangles(restingLids.length, EYE_LOOP_POINTS, rightEye).reverse(),
  ];
  const lidColors = restingLids.flatMap((loop, row) =>
    loop.map((point) => wash(skinColor(point), [PALETTE.eyelid, LID_SHADE[row]])),
  );
  const colors = [
    ...scattered.map(({ at }) => skinColor(at)),
    ...mouth.flat().map(({ at, tint }) => wash(skinColor(at), tint)),
    ...lidColors,
    ...lidColors,
  ];
  return { points, triangles, colors, morph: pointsFor };
}
