import { listFirst, quote } from "@mien/core";
import { type AvatarWarning, type ModelNode, type PrimitiveData, RestPose } from "@mien/retarget";
import { Matrix4, Triangle, Vector3 } from "three";
import { brokenAvatar } from "./errors.ts";

/** A primitive with all that decides where its triangles are drawn. */
export interface DrawnPrimitive extends PrimitiveData {
  name: string;
  /** The morphs that are stored as floats. Whole numbers are always finite. */
  floatMorphs: Float32Array[];
  /** Null where its vertices are drawn in their own order. */
  corners: ArrayLike<number> | null;
  /** Points, lines and strips are checked for their numbers alone. */
  isTriangles: boolean;
  /** Sixteen numbers for each of the skin's joints. Null where the skin has none, which means identities. */
  inverseBinds: ArrayLike<number> | null;
}

/** Enough to judge a primitive, however large it is. */
const SAMPLED_TRIANGLES = 200;
/** Authors shrink a prop to hide it, so an avatar is refused only when this share of its triangles has collapsed. */
const MOST_COLLAPSED = 0.25;
/** No model is built in units this small, and squares of larger numbers overflow on a graphics card. */
const LARGEST_COORDINATE = 1e12;

/** Refuses a model whose vertices or skin are not finite, or that has collapsed. A small collapsed part is a warning. */
export function checkDrawn(nodes: ModelNode[], primitives: DrawnPrimitive[], subject: string): AvatarWarning[] {
  const rest = new RestPose(nodes);
  const collapsedNames = new Set<string>();
  let [total, collapsed] = [0, 0];
  for (const primitive of primitives) {
    const refuse = (fault: string): never => {
      throw brokenAvatar(subject, `is damaged: the mesh ${quote(primitive.name)} has ${fault}`);
    };
    checkNumbers(primitive, refuse);
    const count = (primitive.corners?.length ?? primitive.positions.length / 3) / 3;
    const share = collapsedShare(primitive, rest, refuse);
    total += count;
    if (share <= 0.5) continue;
    // A node that is scaled to nothing is hidden on purpose.
    if (!primitive.skin && rest.matrix(primitive.node).determinant() === 0) total -= count;
    else {
      collapsed += share * count;
      collapsedNames.add(quote(primitive.name));
    }
  }
  const names = listFirst([...collapsedNames], 4);
  if (total < 1e-6) throw brokenAvatar(subject, "has no mesh of any size, so there is nothing to show");
  if (collapsed > MOST_COLLAPSED * total) throw brokenAvatar(subject, `is damaged: ${names} has collapsed to nothing`);
  if (collapsed === 0) return [];
  return [
    {
      code: "AVATAR_COLLAPSED_MESH",
      message: `The triangles of ${names} have no size or follow no bone, so they will not show properly.`,
      hint: "If that is not meant, export or download the avatar again.",
    },
  ];
}

type Refuse = (fault: string) => never;

/** False for NaN too. */
function allBelow(numbers: ArrayLike<number>, limit: number): boolean {
  for (let i = 0; i < numbers.length; i++) if (!(Math.abs(numbers[i]) < limit)) return false;
  return true;
}

function checkNumbers({ positions, corners, floatMorphs, skin }: DrawnPrimitive, refuse: Refuse): void {
  // Zeroed Draco data can decode without complaint, to nothing.
  if (positions.length === 0) refuse("no vertices");
  if (!allBelow(positions, LARGEST_COORDINATE)) refuse("vertices that are not finite");
  if (corners && !allBelow(corners, positions.length / 3)) refuse("triangles whose vertices it lacks");
  if (!floatMorphs.every((deltas) => allBelow(deltas, LARGEST_COORDINATE))) refuse("a morph that is not finite");
  if (!skin) return;
  if (3 * Math.min(skin.weights.length, skin.indices.length) < 4 * positions.length) refuse("a skin without weights");
  if (!allBelow(skin.weights, LARGEST_COORDINATE)) refuse("skin weights that are not finite");
  for (let i = 0; i < skin.indices.length; i++)
    if (skin.weights[i] !== 0 && !(skin.indices[i] < skin.joints.length)) refuse("weights for bones that it lacks");
}

/** The share of a primitive's triangles that have no area where the skin puts them, or that no bone carries. */
function collapsedShare(primitive: DrawnPrimitive, rest: RestPose, refuse: Refuse): number {
  const { node, positions, corners, skin, inverseBinds } = primitive;
  const joints = skin?.joints.map((joint, place) => {
    const bind = inverseBinds ? new Matrix4().fromArray(inverseBinds, 16 * place) : new Matrix4();
    // The last number divides every vertex.
    if (!allBelow(bind.elements, LARGEST_COORDINATE) || bind.elements[15] === 0)
      refuse("a skin whose bind matrices are zero or not finite");
    return bind.premultiply(rest.matrix(joint));
  });
  const world = rest.matrix(node);
  const part = new Vector3();
  const place = (out: Vector3, corner: number): void => {
    const vertex = corners?.[corner] ?? corner;
    if (skin && joints) {
      out.set(0, 0, 0);
      for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
        if (skin.weights[i] === 0) continue;
        part.fromArray(positions, 3 * vertex).applyMatrix4(joints[skin.indices[i]]);
        out.addScaledVector(part, skin.weights[i]);
      }
    } else out.fromArray(positions, 3 * vertex).applyMatrix4(world);
    if (!(out.length() < LARGEST_COORDINATE)) refuse("a place or size that is not finite");
  };

  const count = primitive.isTriangles ? Math.floor((corners?.length ?? positions.length / 3) / 3) : 0;
  const triangle = new Triangle();
  let [sampled, collapsed] = [0, 0];
  for (let i = 0; i < count; i += Math.ceil(count / SAMPLED_TRIANGLES), sampled++) {
    for (const [corner, point] of [triangle.a, triangle.b, triangle.c].entries()) place(point, 3 * i + corner);
    if (triangle.getArea() <= 1e-20 * triangle.a.lengthSq()) collapsed++;
  }
  return sampled > 0 ? collapsed / sampled : 0;
}
