import { ease } from "@mien/core";
import { type Color, Vector3 } from "three";
import { blob, FORWARD } from "../geometry/curves.ts";
import { meshSolid } from "../geometry/mesh-solid.ts";
import { type Part, skinned } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { armShare, DROOP, garment, HEM_Y, hoodieInfluences, SHOULDER, sleeve, trunk } from "./hoodie-shape.ts";

function shade(point: Vector3): Color {
  const { x, y, z } = point;
  const armpit = blob(trunk(x, y, z) / 40, sleeve(x, y, z) / 40) * ease(y, 1150, 1090);
  const underHood = blob(x / 150, (y - 1215) / 100);
  const flank = ease(Math.abs(x), 55, 120) * ease(y, 1150, 1070);
  const aboveHem = ease(y, HEM_Y + 30, HEM_Y);
  const shadow = 0.6 * armpit + 0.8 * underHood + (0.4 * flank + 0.5 * aboveHem) * (1 - armShare(point));
  return wash(PALETTE.top, [PALETTE.topShade, shadow]);
}

/** The hoodie's body and sleeves, in one piece. */
export function hoodie(): Part {
  const cut = meshSolid(garment, { min: [-442.5, 790, -125], max: [442.5, 1270, 130], cell: 15 }, shade);
  const part = skinned(cut, hoodieInfluences);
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
