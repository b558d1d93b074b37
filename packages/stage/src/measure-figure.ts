import type { Avatar } from "@mien/avatar";
import { createFrame, UNIT } from "@mien/core";
import { Box3, type Mesh, type Object3D, type SkinnedMesh, Vector3 } from "three";

/** Where a model's parts are as it stands at rest, in the space of its parent. */
export interface Figure {
  body: Box3;
  head: Box3;
}

/** More samples than this move no box enough to see. */
const SAMPLES_PER_MESH = 3000;

/** For a model with neither a head bone nor a face. */
const HEADS_TALL = 7;

/** Measures the avatar while its parent is at the origin. */
export function measureFigure(avatar: Avatar, meshes: Mesh[]): Figure {
  const faceMorphs = findFaceMorphs(avatar, meshes);
  avatar.object.updateWorldMatrix(true, false);
  avatar.object.updateMatrixWorld(true);
  const inHead = new Set<Object3D>();
  avatar.bones.head?.traverse((object) => inHead.add(object));

  const [body, skull, face] = [new Box3(), new Box3(), new Box3()];
  const [point, delta] = [new Vector3(), new Vector3()];
  for (const mesh of meshes) {
    const { attributes, morphAttributes, index } = mesh.geometry;
    const morphs = (morphAttributes.position ?? []).filter((_, morph) => faceMorphs.get(mesh)?.[morph]);
    const count = (index ?? attributes.position).count;
    for (let i = 0; i < count; i += Math.ceil(count / SAMPLES_PER_MESH)) {
      const vertex = index ? index.getX(i) : i;
      body.expandByPoint(mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld));
      if (isCarriedBy(inHead, mesh, vertex)) skull.expandByPoint(point);
      if (morphs.some((morph) => delta.fromBufferAttribute(morph, vertex).lengthSq() > 1e-5)) face.expandByPoint(point);
    }
  }
  if (body.isEmpty()) throw new Error("it has no mesh");
  const size = body.getSize(point);
  if (!(size.y > 0 && Number.isFinite(size.length()))) throw new Error("its mesh has collapsed, or is not finite");
  return { body, head: chooseHead(avatar, body, skull, face) };
}

function chooseHead({ bones, report }: Avatar, body: Box3, skull: Box3, face: Box3): Box3 {
  const size = body.getSize(new Vector3());
  if (report.isLoneHead) return body.clone();
  if (bones.head && !skull.isEmpty()) {
    // Long hair hangs from the head too, and is no part of a close-up.
    const joint = bones.head.getWorldPosition(new Vector3());
    const height = skull.max.y - joint.y;
    const reach = new Box3(new Vector3(-0.7, -0.45, -0.7), new Vector3(0.7, 1, 1.2));
    reach.min.multiplyScalar(height).add(joint);
    reach.max.multiplyScalar(height).add(joint);
    skull.intersect(reach);
  }
  // A mascot's face may be on its body.
  if (!face.isEmpty() && !skull.containsPoint(face.getCenter(new Vector3()))) {
    return face.expandByScalar(0.35 * face.getSize(new Vector3()).y);
  }
  if (skull.max.y > skull.min.y) return skull;
  const side = size.y / HEADS_TALL;
  const centre = body.getCenter(new Vector3()).setY(body.max.y - side / 2);
  return new Box3().setFromCenterAndSize(centre, new Vector3().setScalar(side));
}

/** Which of each mesh's morphs blink or open the mouth, found by trying. Leaves the avatar at rest. */
function findFaceMorphs(avatar: Avatar, meshes: Mesh[]): Map<Mesh, boolean[]> {
  const frame = createFrame();
  for (const unit of [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight, UNIT.jawOpen]) frame.face[unit] = 1;
  avatar.update(frame, 0);
  const moved = meshes.map(({ morphTargetInfluences = [] }) => [...morphTargetInfluences]);
  avatar.update(createFrame(), 0);
  return new Map(
    meshes.map((mesh, i) => [mesh, moved[i].map((weight, morph) => weight !== mesh.morphTargetInfluences?.[morph])]),
  );
}

function isCarriedBy(carriers: Set<Object3D>, mesh: Mesh, vertex: number): boolean {
  if (!("isSkinnedMesh" in mesh)) return carriers.has(mesh);
  const { skeleton, geometry } = mesh as SkinnedMesh;
  const { skinIndex, skinWeight } = geometry.attributes;
  let share = 0;
  for (let i = 0; i < 4; i++) {
    if (carriers.has(skeleton.bones[skinIndex.getComponent(vertex, i)])) share += skinWeight.getComponent(vertex, i);
  }
  return share > 0.5;
}
