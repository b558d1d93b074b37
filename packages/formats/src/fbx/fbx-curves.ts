import { quote, UserError } from "@mien/core";
import { LinearInterpolant } from "three";
import type { Warn } from "../input.ts";
import { LONGEST_STEP } from "../motion/key-times.ts";
import { invalidFbx } from "./errors.ts";
import { childOf } from "./fbx-nodes.ts";
import { type FbxObject, ofKind } from "./fbx-objects.ts";

/** The keys of one number of an object's property. */
export interface FbxCurve {
  object: FbxObject;
  property: string;
  /** 0 to 2 for X, Y and Z. */
  axis: number;
  /** In seconds. */
  times: Float64Array;
  moves: boolean;
  /** Whether it has keys that are far apart and not joined by straight lines. */
  bends: boolean;
  at(t: number): number;
}

const TICKS_A_SECOND = 46_186_158_000;
const PROPERTIES = /^(Lcl (Translation|Rotation|Scaling)|DeformPercent)$/;
/** The flag of a key that is followed by a straight line. */
const LINEAR = 4;

export const isShape = ({ property }: FbxCurve): boolean => property === "DeformPercent";

/** The animation that moves most. Mixamo adds an empty one, and Blender may give the blend shapes one of their own. */
export function chooseCurves(objects: FbxObject[], subject: string, warn: Warn): FbxCurve[] {
  // Each object is read once, however often a file connects it.
  const unread = new Set(objects);
  const partsOf = (object: FbxObject | undefined, kind: string): FbxObject[] =>
    ofKind(object?.children ?? [], kind).filter((part) => unread.delete(part));
  const ranked = ofKind(objects, "AnimationStack")
    .map((stack) => {
      const [first, ...others] = partsOf(stack, "AnimationLayer");
      const curves = partsOf(first, "AnimationCurveNode").flatMap((group) =>
        partsOf(group, "AnimationCurve").flatMap((curve) => readCurve(curve, group, subject) ?? []),
      );
      const isLayered = others.some(({ children }) => children.length > 0);
      return { name: stack.name, curves, moving: curves.filter(({ moves }) => moves), isLayered };
    })
    .sort((a, b) => b.moving.length - a.moving.length || b.curves.length - a.curves.length);
  if (!ranked[0]?.curves.length) {
    throw new UserError("MOTION_EMPTY", `${subject} has no animation.`, {
      hint: "Export it with its animation baked. On Mixamo, choose an animation before you download. To wear it as an avatar, drop it on the studio's Stage panel.",
    });
  }
  const main = ranked.find(({ moving }) => !moving.every(isShape)) ?? ranked[0];
  const shapes = main.moving.some(isShape)
    ? main
    : (ranked.find(({ moving }) => moving.length > 0 && moving.every(isShape)) ?? main);
  const others = ranked.filter((clip) => clip !== main && clip !== shapes && clip.moving.length > 0);
  if (others.length > 0) {
    warn(`Only the animation ${quote(main.name)} was read, and not ${others.length} more. Export each by itself.`);
  }
  const curves = [...main.curves.filter((curve) => !isShape(curve)), ...shapes.curves.filter(isShape)];
  const unbaked = [
    (main.isLayered || shapes.isLayered) && "animation layers above the first, which were left out",
    ofKind(objects, "Constraint").length > 0 && "constraints or IK, which were not solved",
    curves.some(({ bends }) => bends) && "curves or steps between its keys, which were read as straight lines",
  ];
  for (const what of unbaked) if (what) warn(`${subject} has ${what}. Bake the animation when you export it.`);
  return curves;
}

function readCurve({ node, drives }: FbxObject, group: FbxObject, subject: string): FbxCurve | null {
  if (!drives || !group.drives || !PROPERTIES.test(group.drives.property)) return null;
  const numbersOf = (name: string): Float64Array => new Float64Array(childOf(node, name)?.numbers?.() ?? []);
  const [times, values] = [numbersOf("KeyTime"), numbersOf("KeyValueFloat")];
  let [isWhole, moves, skips] = [times.length === values.length, false, false];
  for (let key = 0; key < times.length; key++) {
    times[key] /= TICKS_A_SECOND;
    const before = Math.max(0, key - 1);
    isWhole &&= Math.abs(values[key]) < 1e9 && times[key] >= times[before];
    moves ||= Math.abs(values[key] - values[0]) > 1e-3;
    skips ||= times[key] - times[before] > LONGEST_STEP && Math.abs(values[key] - values[before]) > 1e-3;
  }
  if (!isWhole) throw invalidFbx(subject, "has keys that are missing, out of order, out of range or not numbers");
  if (times.length === 0) return null;
  const [first, line] = [values[0], moves ? new LinearInterpolant(times, values, 1) : null];
  return {
    ...group.drives,
    axis: Math.max(0, ["d|X", "d|Y", "d|Z"].indexOf(drives.property)),
    times,
    moves,
    bends: skips && numbersOf("KeyAttrFlags").some((flags) => !(flags & LINEAR)),
    at: line ? (t) => line.evaluate(t)[0] : () => first,
  };
}
