import type { Point } from "@mien/landmarks";

/** A square of a picture, by its middle, in pixels. */
export interface Box {
  x: number;
  y: number;
  size: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The smallest square around the points. */
export function boxAround(points: readonly Point[], { width, height }: Size): Box {
  const xs = points.map(({ x }) => x * width);
  const ys = points.map(({ y }) => y * height);
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, size: Math.max(right - left, bottom - top) };
}

export const scaled = (box: Box, factor: number): Box => ({ ...box, size: factor * box.size });

export const distance = (a: Box, b: Box): number => Math.hypot(a.x - b.x, a.y - b.y);
