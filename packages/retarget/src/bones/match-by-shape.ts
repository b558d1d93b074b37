import { Box3, Vector3 } from "three";
import { type BoneNodes, SIDES } from "../model.ts";
import { childLists, commonAncestor, isWithin, pathBelow, type Tree } from "../tree.ts";

type PlacedBones = readonly { parent: number; position?: readonly [number, number, number] }[];

/** A bone further from the middle than this share of the height is on one side. */
const OFF_CENTRE = 0.02;

/**
 * Finds the limbs and head of a figure that stands along +Y, from nothing but where its bones are and how they are
 * joined. Gives nothing unless they make two arms on a chest above two legs.
 */
export function matchByShape(bones: PlacedBones): BoneNodes {
  const points = bones.flatMap(({ position }) => (position ? new Vector3(...position) : []));
  if (points.length === 0 || points.length < bones.length) return {};
  const box = new Box3().setFromPoints(points);
  const size = box.getSize(new Vector3());
  const centre = box.getCenter(new Vector3());
  const across = size.x >= size.z ? new Vector3(1, 0, 0) : new Vector3(0, 0, -1);
  const sideways = points.map((point) => point.clone().sub(centre).dot(across));
  const all = [...points.keys()];

  const tips = SIDES.map(([, sign]) => {
    const onSide = all.filter((bone) => sign * sideways[bone] > OFF_CENTRE * size.y);
    const aboveKnees = onSide.filter((bone) => points[bone].y > box.min.y + 0.3 * size.y);
    return {
      hand: best(aboveKnees, (bone) => sign * sideways[bone]),
      foot: best(onSide, (bone) => -points[bone].y),
    };
  });
  if (tips.some(({ hand, foot }) => hand < 0 || foot < 0)) return {};
  const chest = commonAncestor(bones, [tips[0].hand, tips[1].hand]);
  const crotch = commonAncestor(bones, [tips[0].foot, tips[1].foot]);
  if (chest < 0 || crotch < 0 || points[chest].y <= points[crotch].y) return {};

  const children = childLists(bones);
  const halves = tips.map(({ hand, foot }) => ({
    arm: splitLimb(pathBelow(bones, chest, hand), points),
    leg: splitLimb(pathBelow(bones, crotch, foot), points),
  }));
  if (halves.some(({ arm, leg }) => arm.length === 0 || leg.length === 0)) return {};

  // Toes point forward, which tells the left from the right. Without them glTF's convention holds.
  const [, , , ankle] = halves[0].leg;
  const toe = children[ankle][0] ?? ankle;
  const forward = across.clone().cross(new Vector3(0, 1, 0));
  if (points[toe].clone().sub(points[ankle]).dot(forward) < 0) halves.reverse();

  const found: BoneNodes = { head: findHead(bones, points, children, chest, [tips[0].hand, tips[1].hand]) };
  SIDES.forEach(([side], half) => {
    const { arm, leg } = halves[half];
    [found[`clavicle_${side}`], found[`shoulder_${side}`], found[`elbow_${side}`], found[`wrist_${side}`]] = arm;
    [, found[`hip_${side}`], found[`knee_${side}`], found[`ankle_${side}`]] = leg;
    found[`toe_${side}`] = children[leg[3]][0];
  });
  return found;
}

function best(candidates: number[], score: (candidate: number) => number): number {
  return candidates.reduce((winner, next) => (score(next) > score(winner) ? next : winner), candidates[0] ?? -1);
}

/** A limb's two long bones are neighbours. Gives the bone before them, if any, and then their three joints. */
function splitLimb(path: number[], points: Vector3[]): number[] {
  const lengths = path.slice(1).map((bone, i) => points[bone].distanceTo(points[path[i]]));
  const start = best([...lengths.keys()].slice(0, -1), (i) => Math.min(lengths[i], lengths[i + 1]));
  return start < 0 ? [] : [path[start - 1], ...path.slice(start, start + 3)];
}

/** On the way from the chest to the highest bone, the head is where eyes or hair branch off, or else next to the tip. */
function findHead(
  bones: Tree,
  points: Vector3[],
  children: number[][],
  chest: number,
  hands: number[],
): number | undefined {
  const arms = hands.map((hand) => pathBelow(bones, chest, hand)[0]);
  const above = [...points.keys()].filter(
    (bone) => isWithin(bones, bone, chest) && !arms.some((arm) => isWithin(bones, bone, arm)),
  );
  const path = pathBelow(
    bones,
    chest,
    best(above, (bone) => points[bone].y),
  );
  return path.find((bone) => children[bone].length > 1) ?? path.at(path.length > 2 ? -2 : -1);
}
