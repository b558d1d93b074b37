import { Document, Logger, type Node, NodeIO } from "@gltf-transform/core";
import { UserError } from "@mien/core";
import { type BufferGeometry, Matrix4, type Mesh, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";
import type { Warn } from "../input.ts";
import { convertMaterials, type MaterialConverter, type ReadSideFile } from "./fbx-materials.ts";
import { accessorOf, buildPrimitive, findTurnedNormals } from "./fbx-primitive.ts";
import { loadFbx } from "./load-fbx.ts";

const UNSCALED = new Vector3(1, 1, 1);

/** Where one of the FBX's objects is in the GLB. */
interface Placed {
  node: Node;
  /** In metres with Y up, with the file's own scales. */
  world: Matrix4;
  /** The same without scale, as `node` has it. */
  rigid: Matrix4;
}

/**
 * Makes a GLB of an FBX avatar in the pose that its skin was bound in. Units, axes and scales are worked into the
 * vertices, so that it is in metres with Y up. Animations, cameras and lights are left out.
 */
export async function fbxToGlb(
  bytes: Uint8Array,
  subject: string,
  readSide: ReadSideFile,
  warn: Warn,
): Promise<Uint8Array> {
  const scene = loadFbx(bytes, subject);
  const meshes = (scene.getObjectsByProperty("isMesh", true) as Mesh[]).filter(
    ({ geometry }) => geometry.attributes.position.count > 0,
  );
  if (meshes.length === 0) {
    throw new UserError("AVATAR_NO_MESH", `${subject} holds no mesh, so it is no avatar.`, {
      hint: 'If it is an animation, drop it on the Takes panel. From Mixamo, download a character "With Skin".',
    });
  }

  const document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  document.createBuffer();
  const toGltf = spaceOf(scene);
  const placed = placeObjects(document, scene, meshes, toGltf);
  const materials = convertMaterials(document, readSide, warn);
  for (const mesh of meshes) await addMesh(document, mesh, placed, toGltf, materials.convert);
  materials.finish();
  return new NodeIO().setLogger(document.getLogger()).writeBinary(document);
}

/** An FBX counts its unit in centimetres. One with Z up comes inside a turned group that is none of its own objects. */
function spaceOf(scene: Object3D): Matrix4 {
  const metres = (scene.userData.unitScaleFactor ?? scene.children[0]?.userData.unitScaleFactor ?? 1) / 100;
  const turn = "originalName" in scene.userData ? new Quaternion() : scene.quaternion;
  return new Matrix4().compose(new Vector3(), turn, new Vector3().setScalar(metres));
}

const skeletonOf = (mesh: Mesh): SkinnedMesh["skeleton"] | undefined => (mesh as SkinnedMesh).skeleton;

function placeObjects(document: Document, scene: Object3D, meshes: Mesh[], toGltf: Matrix4): Map<Object3D, Placed> {
  // The loader gives each skin a copy of a bone that they share, inside the last one and under the same name.
  const originalOf = (object: Object3D): Object3D =>
    "isBone" in object && object.parent?.name === object.name && !object.userData.transformData
      ? originalOf(object.parent)
      : object;
  const bound = new Map<Object3D, Matrix4>();
  for (const { bones, boneInverses } of meshes.flatMap((mesh) => skeletonOf(mesh) ?? [])) {
    for (const [place, bone] of bones.entries())
      if (bone && !bound.has(originalOf(bone))) bound.set(originalOf(bone), boneInverses[place].clone().invert());
  }

  const top = document.createNode();
  document.getRoot().setDefaultScene(document.createScene().addChild(top));
  const placed = new Map<Object3D, Placed>();
  const [position, rotation] = [new Vector3(), new Quaternion()];
  scene.traverse((object) => {
    const above = (object.parent && placed.get(object.parent)) ?? { node: top, world: toGltf, rigid: new Matrix4() };
    const name: string | undefined = object.userData.originalName;
    if (name === undefined || originalOf(object) !== object) return void placed.set(object, above);
    const world = bound.get(object)?.premultiply(toGltf) ?? above.world.clone().multiply(object.matrix);
    world.decompose(position, rotation, new Vector3());
    const rigid = new Matrix4().compose(position, rotation.normalize(), UNSCALED);
    above.rigid.clone().invert().multiply(rigid).decompose(position, rotation, new Vector3());
    const node = document
      .createNode(name)
      .setTranslation(position.toArray())
      .setRotation(rotation.normalize().toArray());
    above.node.addChild(node);
    placed.set(object, { node, world, rigid });
  });
  return placed;
}

async function addMesh(
  document: Document,
  mesh: Mesh,
  placed: Map<Object3D, Placed>,
  toGltf: Matrix4,
  convertMaterial: MaterialConverter,
): Promise<void> {
  const { node, world, rigid } = placed.get(mesh) as Placed;
  const { geometry } = mesh;
  const skeleton = skeletonOf(mesh);
  const isSkinned = skeleton !== undefined && skeleton.bones.length > 0;
  const bake = isSkinned
    ? toGltf.clone().multiply((mesh as SkinnedMesh).bindMatrix)
    : rigid.clone().invert().multiply(world);

  const morphNames = (geometry.morphAttributes.position ?? []).map(({ name }) => name);
  const result = document.createMesh(node.getName());
  if (morphNames.length > 0) result.setExtras({ targetNames: morphNames });
  const turnedNormals = findTurnedNormals(geometry);
  const own = [mesh.material].flat();
  for (const [place, corners] of cornersByMaterial(geometry, own.length).entries()) {
    if (corners.length === 0) continue;
    const { material, uvTransform } = await convertMaterial(own[place], "uv" in geometry.attributes);
    // A mirrored mesh is wound the other way once the mirroring is in its vertices.
    if (bake.determinant() < 0) corners.reverse();
    const conversion = { bake, uvTransform, isSkinned, turnedNormals, keepsColours: !material.getBaseColorTexture() };
    const primitive = buildPrimitive(document, geometry, corners, conversion);
    result.addPrimitive(primitive.setMaterial(material));
  }
  if (!isSkinned) return void node.setMesh(result);

  // A skin lists each node once, and the bones' places are what its vertices refer to.
  const skin = document.createSkin();
  const fromGltf = toGltf.clone().invert();
  const inverseBinds = Array.from(skeleton.bones, (bone, place) => {
    const joint = placed.get(bone);
    if (!joint || skin.listJoints().includes(joint.node)) {
      const spare = document.createNode();
      (joint?.node ?? node).addChild(spare);
      skin.addJoint(spare);
    } else skin.addJoint(joint.node);
    if (!joint) return rigid.clone().invert().elements;
    const bind = joint.rigid
      .clone()
      .invert()
      .multiply(joint.world)
      .multiply(skeleton.boneInverses[place])
      .multiply(fromGltf);
    return bind.elements.map((value, i) => (i % 4 === 3 ? Number(i === 15) : value));
  });
  skin.setInverseBindMatrices(accessorOf(document, "MAT4", Float32Array.from(inverseBinds.flat())));
  // glTF takes a skinned mesh's place from its bones alone, and wants its node at the top.
  document.getRoot().getDefaultScene()?.addChild(document.createNode(node.getName()).setMesh(result).setSkin(skin));
  if (node.listChildren().length === 0) node.dispose();
}

function cornersByMaterial({ groups, attributes }: BufferGeometry, materials: number): number[][] {
  const lists = Array.from({ length: materials }, (): number[] => []);
  const all = [{ start: 0, count: attributes.position.count, materialIndex: 0 }];
  for (const { start, count, materialIndex = 0 } of groups.length > 0 ? groups : all)
    for (let corner = start; corner < start + count; corner++) (lists[materialIndex] ?? lists[0]).push(corner);
  return lists;
}
