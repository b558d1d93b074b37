import { FACE_UNITS, type FaceUnit, OPPOSITE_UNIT, UNIT } from "@mien/core";
import { type Color, Vector3 } from "three";

/** One face unit at full weight, or null for the face at rest. */
export type Shape = FaceUnit | null;

/** How much each bone moves a point, by bone name. */
export type Influences = Record<string, number>;

/** A piece of the model, in millimetres. */
export interface Part {
  points: Vector3[];
  /** Three places in `points` for each, anticlockwise from outside. */
  triangles: number[];
  colors: Color[];
  /** Worked out from the triangles if left out. */
  normals?: Vector3[];
  /** The head alone moves the part if left out. */
  influences?: Influences[];
  /** Where a face unit takes the points. */
  morph?: (unit: FaceUnit) => Vector3[];
}

export type Paint = (point: Vector3, row: number, column: number) => Color;

/** `count` evenly spaced samples of 0..1, both ends included. */
export function along<T>(count: number, sample: (t: number, index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => sample(index / (count - 1), index));
}

/** `count` evenly spaced samples of a full turn, in radians. */
export function around<T>(count: number, sample: (angle: number, index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => sample((2 * Math.PI * index) / count, index));
}

/** Joins each loop to the next. Seen from outside, loops that run anticlockwise go from the outermost inward. */
export function loopTriangles(loops: number, perLoop: number, first = 0): number[] {
  const triangles: number[] = [];
  for (let loop = 0; loop < loops - 1; loop++) {
    for (let column = 0; column < perLoop; column++) {
      const a = first + loop * perLoop + column;
      const b = first + loop * perLoop + ((column + 1) % perLoop);
      triangles.push(a, b, b + perLoop, a, b + perLoop, a + perLoop);
    }
  }
  return triangles;
}

/** A surface through closed loops of equal length. */
export function loft(loops: Vector3[][], paint: Paint): Part {
  return {
    points: loops.flat(),
    triangles: loopTriangles(loops.length, loops[0].length),
    colors: loops.flatMap((loop, row) => loop.map((point, column) => paint(point, row, column))),
  };
}

export type MorphingLoops = (shape: Shape) => Vector3[][];

/** A loft whose loops follow the face units. */
export function morphingLoft(loops: MorphingLoops, paint: Paint): Part {
  return { ...loft(loops(null), paint), morph: (unit) => loops(unit).flat() };
}

export function skinned(part: Part, influences: (point: Vector3) => Influences): Part {
  return { ...part, influences: part.points.map(influences) };
}

export function mirrorPoint({ x, y, z }: Vector3): Vector3 {
  return new Vector3(-x, y, z);
}

export function oppositeUnit(unit: FaceUnit): FaceUnit {
  return FACE_UNITS[OPPOSITE_UNIT[UNIT[unit]]];
}

/** The right-hand twin of a part on the left, with the bones and face units of its own side. */
export function mirrorPart({ points, triangles, colors, normals, influences, morph }: Part): Part {
  const toRight = (bones: Influences): Influences =>
    Object.fromEntries(Object.entries(bones).map(([bone, weight]) => [bone.replace(/_left$/, "_right"), weight]));
  return {
    points: points.map(mirrorPoint),
    triangles: triangles.toReversed(),
    colors,
    normals: normals?.map(mirrorPoint),
    influences: influences?.map(toRight),
    morph: morph && ((unit) => morph(oppositeUnit(unit)).map(mirrorPoint)),
  };
}

export function withTwins(parts: Part[]): Part[] {
  return [...parts, ...parts.map(mirrorPart)];
}
