import type { ModelNode } from "@mien/retarget";
import { Matrix4, type Object3D, Quaternion, type Skeleton, type SkinnedMesh, Vector3 } from "three";

/** The part of a `GLTFLoader` result's parser that says where the file put each node. */
export interface FileNodes {
  json: { nodes?: { name?: string; translation?: number[]; rotation?: number[]; matrix?: number[] }[] };
  associations: Map<object, { nodes?: number }>;
}

type Rest = Pick<ModelNode, "position" | "rotation" | "scale">;

const IDENTITY = new Matrix4();

/**
 * Where each object under `root` rests in its parent, in the order of `traverse`. A clip may have posed the model.
 * The file's own nodes come first, because exports are made from those. Without them a joint rests where its skin was
 * bound, and anything else where it is now.
 */
export function findRestPose(root: Object3D, skins: SkinnedMesh[], file?: FileNodes): Rest[] {
  const rests: Rest[] = [];
  /** For each skeleton, the space that it was bound in, within the root's. */
  const bindSpaces = new Map<Skeleton, Matrix4>();
  const largestFirst = skins
    .filter(({ skeleton }) => skeleton.boneInverses.some((inverse) => !inverse.equals(IDENTITY)))
    .sort((a, b) => b.skeleton.bones.length - a.skeleton.bones.length);

  function fromSkin(joint: Object3D, parent: Matrix4, now: Matrix4): Matrix4 | undefined {
    const skin = largestFirst.find(({ skeleton }) => (skeleton.bones as Object3D[]).includes(joint));
    const inverse = skin?.skeleton.boneInverses[(skin.skeleton.bones as Object3D[]).indexOf(joint)];
    if (!skin || !inverse?.determinant()) return undefined;
    const known = bindSpaces.get(skin.skeleton);
    // Some exporters leave the identity for a joint that carries no vertices.
    if (known && inverse.equals(IDENTITY)) return undefined;
    const bound = inverse.clone().invert();
    const world =
      known?.clone().multiply(bound) ?? placeTopJoint(root, joint, skin, bound, parent.clone().multiply(now));
    if (!known) bindSpaces.set(skin.skeleton, world.clone().multiply(inverse));
    return parent.clone().invert().multiply(world);
  }

  function visit(object: Object3D, parent: Matrix4): void {
    const now = localMatrix(object);
    const local = (file && fromFile(object, file)) ?? fromSkin(object, parent, now);
    // An object that has not moved keeps its own numbers, since a mirrored one can be decomposed in several ways.
    const hasMoved = local?.elements.some((value, i) => Math.abs(value - now.elements[i]) > 1e-4);
    const { position, quaternion, scale } = local && hasMoved ? decompose(local) : object;
    rests.push({ position: position.toArray(), rotation: quaternion.toArray(), scale: scale.toArray() });
    const world = parent.clone().multiply(local ?? now);
    for (const child of object.children) visit(child, world);
  }
  for (const child of root.children) visit(child, IDENTITY);
  return rests;
}

const localMatrix = ({ position, quaternion, scale }: Object3D): Matrix4 =>
  new Matrix4().compose(position, quaternion, scale);

function fromFile(object: Object3D, { json, associations }: FileNodes): Matrix4 | undefined {
  const node = json.nodes?.[associations.get(object)?.nodes ?? -1];
  // Older loaders give the nodes that share a mesh one entry.
  if (!node || (node.name || undefined) !== object.userData.name) return undefined;
  if (node.matrix) return new Matrix4().fromArray(node.matrix);
  const { translation = [0, 0, 0], rotation = [0, 0, 0, 1] } = node;
  return new Matrix4().compose(
    new Vector3().fromArray(translation),
    new Quaternion().fromArray(rotation),
    object.scale,
  );
}

/**
 * A skin does not say what space it was bound in. Exporters use the scene's, the mesh's or that of a node above the
 * joints, so this takes the one that leaves the top joint nearest to how it stands `now`.
 */
function placeTopJoint(root: Object3D, joint: Object3D, skin: SkinnedMesh, bound: Matrix4, now: Matrix4): Matrix4 {
  const withinRoot = (object: Object3D | null): Matrix4 =>
    object && object !== root ? withinRoot(object.parent).multiply(localMatrix(object)) : new Matrix4();
  const spaces = [new Matrix4(), withinRoot(skin).multiply(skin.bindMatrix.clone().invert()), withinRoot(skin)];
  for (let above = joint.parent; above && above !== root; above = above.parent) spaces.push(withinRoot(above));

  const present = decompose(now);
  const candidates = spaces.map((space) => {
    const { position, quaternion, scale } = decompose(space.multiply(bound));
    const isToScale = scale.distanceTo(present.scale) < 0.01 * present.scale.length();
    const distance = quaternion.angleTo(present.quaternion) + (isToScale ? 0 : Math.PI);
    return { position, quaternion, isToScale, distance };
  });
  const { position, quaternion, isToScale } = candidates.reduce((a, b) => (b.distance < a.distance - 1e-3 ? b : a));
  // A quantised mesh is bound in a box of its own, which is never turned, but may lie anywhere.
  return new Matrix4().compose(isToScale ? position : present.position, quaternion, present.scale);
}

function decompose(matrix: Matrix4): { position: Vector3; quaternion: Quaternion; scale: Vector3 } {
  const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, quaternion, scale);
  return { position, quaternion: quaternion.normalize(), scale };
}
