import { ease } from "@mien/core";
import type { Color } from "three";
import type { Part } from "./part.ts";

/** Paints a soft shadow onto a part wherever others come within `reach` of it. */
export function withContactShadow(part: Part, casters: Part[], shade: Color, reach: number): Part {
  const others = casters.flatMap(({ points }) => points);
  const colors = part.points.map((point, index) => {
    let nearest = reach ** 2;
    for (const other of others) nearest = Math.min(nearest, point.distanceToSquared(other));
    return part.colors[index].clone().lerp(shade, ease(Math.sqrt(nearest), reach, -0.3 * reach));
  });
  return { ...part, colors };
}
