import type { GLTF } from "@gltf-transform/core";
import {
  FACE_UNITS,
  FINGER_JOINTS,
  type Finger,
  HAND_SIDES,
  type Hands,
  JOINTS,
  MAX_EXTRAS,
  partHolds,
  UserError,
  type Vec3,
} from "@mien/core";
import {
  createModelPose,
  FULL_GAZE,
  gazePitch,
  gazeYaw,
  inspectModel,
  type ModelData,
  type ModelNode,
  type ModelPose,
  NO_OVERRIDES,
  poseModel,
  RestPose,
  type Rig,
  VRM_BONE_NAMES,
  vrmFingerNames,
} from "@mien/retarget";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import type { AvatarFile } from "../avatar/index.ts";
import type { Job } from "../job.ts";
import { listNames } from "../motion/summary.ts";
import { readBatchAvatar } from "./batch-avatar.ts";
import { keyedParts } from "./keyed-parts.ts";
import { type Baker, type Track, writeAnimatedGlb } from "./write-animated-glb.ts";
import { boneTracks, keysAny } from "./write-glb.ts";

const angles = new Euler(0, 0, 0, "YXZ");
const turn = new Quaternion();

/**
 * Writes a VRM animation. The face goes into the expressions that the avatar is driven by, or else into the
 * presets. Writing both those and the 52 units would move a perfect-sync face twice.
 */
export async function writeVrma(path: string, job: Job): Promise<void> {
  const { motion, contents } = job;
  const { avatar, only } = job.options;
  const file = avatar === undefined ? null : await readBatchAvatar(avatar, job.options.batch);
  const target = file?.model.vrm ? file.rig : null;
  if (file && !target) motion.warnings.add("The avatar is no VRM, so the VRMA uses VRM's preset expressions.");
  const humanoid = createVrmHumanoid();
  const { rig } = inspectModel(humanoid);
  const pose = createModelPose(rig);
  const targetPose = target ? createModelPose(target) : pose;
  const nodes: GLTF.INode[] = humanoid.nodes.map(({ name, position }, index) => {
    const children = humanoid.nodes.flatMap(({ parent }, child) => (parent === index ? child : []));
    return { name, translation: [...position], ...(children.length > 0 && { children }) };
  });
  const humanBones = Object.fromEntries(nodes.map(({ name }, node) => [name, { node }]));

  const { keyed, frames } = await keyedParts(job);
  const tracks = boneTracks(humanoid, rig, pose, keyed);
  const expressions = new Map<string, Track>();
  function addExpression(name: string): Track {
    const [values, earlier] = [new Float32Array(3), new Float32Array(3)];
    const track: Track = { node: nodes.push({ name }) - 1, path: "translation", kind: "weights", values, earlier };
    expressions.set(name, track);
    tracks.push(track);
    return track;
  }

  // Gaze has a node of its own, which each model follows in its own way.
  const drivers = (target ?? rig).face.drivers.flatMap(({ expression, units }, driver) => {
    if (!expression || !keysAny(keyed, units) || units.some((unit) => partHolds("gaze", unit))) return [];
    return { driver, values: (expressions.get(expression.name) ?? addExpression(expression.name)).values };
  });
  const gaze: Track = { node: nodes.push({ name: "lookAt" }) - 1, path: "rotation", values: new Float32Array(4) };
  if (
    keysAny(
      keyed,
      FACE_UNITS.filter((unit) => partHolds("gaze", unit)),
    )
  )
    tracks.push(gaze);
  const fitFingers = file && target && fingerFitter(file, humanoid, tracks);
  const mostExpressions = expressions.size + MAX_EXTRAS;

  const baker: Baker = {
    tracks,
    pose(frame) {
      poseModel(pose, rig, frame);
      if (target) poseModel(targetPose, target, frame);
      fitFingers?.(targetPose, frame.hands);
      for (const { values } of expressions.values()) values[0] = 0;
      for (const { driver, values } of drivers) values[0] += targetPose.drivers[driver];
      for (const { values } of drivers) values[0] = MathUtils.clamp(values[0], 0, 1);
      for (const extra in frame.extras) {
        const name = expressionOf(extra, target);
        if (name === undefined) continue;
        if (!expressions.has(name) && expressions.size === mostExpressions) throw tooManyExtras(motion.path);
        const { values } = expressions.get(name) ?? addExpression(name);
        values[0] = Math.max(values[0], frame.extras[extra]);
      }
      const { face } = frame;
      const pitch = (gazePitch(face, "left") + gazePitch(face, "right")) / 2;
      const yaw = (gazeYaw(face, "left") + gazeYaw(face, "right")) / 2;
      turn.setFromEuler(angles.set(pitch * FULL_GAZE, yaw * FULL_GAZE, 0)).toArray(gaze.values);
    },
  };
  await writeAnimatedGlb(path, { ...job, frames }, baker, () => {
    if (tracks.length === 0) {
      throw new UserError("MOTION_EMPTY", `${motion.path} has nothing in ${only?.join(", ")} that a VRMA can key.`, {
        hint: "Name more parts with --only.",
      });
    }
    const entries = Array.from(expressions, ([name, { node }]) => [name, { node }] as const);
    const listed = (preset: boolean): object =>
      Object.fromEntries(entries.filter(([name]) => VRM_PRESETS.includes(name) === preset));
    const json: GLTF.IGLTF = {
      asset: { version: "2.0", generator: "Mien" },
      scene: 0,
      scenes: [{ nodes: [0, ...entries.map(([, { node }]) => node), gaze.node] }],
      nodes,
      extensionsUsed: ["VRMC_vrm_animation"],
      extensions: {
        VRMC_vrm_animation: {
          specVersion: "1.0",
          humanoid: { humanBones },
          expressions: { preset: listed(true), custom: listed(false) },
          lookAt: { node: gaze.node },
        },
      },
    };
    return { json, binary: new Uint8Array() };
  });

  if (contents.holds.includes("hands") && target?.fingers.length === 0) {
    motion.warnings.add("The avatar has no finger bones, so it will not show the VRMA's hand animation.");
  }
  const missing = [...contents.extras].filter((extra) => expressionOf(extra, target) === undefined);
  if (missing.length > 0) {
    motion.warnings.add(
      `These extras are no expressions that a VRMA can set${target ? " on the avatar" : ""}, and were left out: ${listNames(missing)}.`,
    );
  }
}

/**
 * A player turns each bone from however the model rests it, and thumbs above all rest in many ways. So once a hand is
 * driven, its tracks get the turns that put this model's fingers where the viewer has them.
 */
function fingerFitter(
  { model, rig }: AvatarFile,
  humanoid: ModelData,
  tracks: Track[],
): (pose: ModelPose, hands: Hands | null) => void {
  const rest = new RestPose(model.nodes);
  const fingers = rig.fingers.flatMap((bone) => {
    const track = tracks.find(({ node }) => model.vrm?.bones[humanoid.nodes[node]?.name] === bone.node);
    const { parent, rotation } = model.nodes[bone.node];
    const before = rest.rotation(parent).premultiply(new Quaternion(...rig.facing).invert());
    const after = new Quaternion(...rotation).normalize().premultiply(before).invert();
    return track ? { side: bone.hand, at: 4 * rig.nodes.indexOf(bone), before, after, values: track.values } : [];
  });
  const driven = { left: false, right: false };
  return ({ rotations }, hands) => {
    for (const { side, at, before, after, values } of fingers) {
      driven[side] ||= !!hands?.[side];
      if (driven[side]) turn.fromArray(rotations, at).premultiply(before).multiply(after).toArray(values);
    }
  };
}

/** The expression that an extra sets: the avatar's own or, with no avatar, a preset or a custom one of that name. */
function expressionOf(extra: string, target: Rig | null): string | undefined {
  // The format keeps these four for its gaze node.
  if (/^look(up|down|left|right)$/i.test(extra)) return undefined;
  if (target) return target.extras.shapes[target.extras.find(extra)]?.expression?.name;
  return VRM_PRESETS.find((preset) => preset.toLowerCase() === extra.toLowerCase()) ?? extra;
}

function tooManyExtras(path: string): UserError {
  return new UserError("TOO_MANY_EXTRAS", `${path} has more than ${MAX_EXTRAS} extras, the limit for a VRMA.`, {
    hint: "Name the VRM with --avatar to keep only its own, or export a part with --from and --until.",
  });
}

// biome-ignore format: grouped by kind
const VRM_PRESETS = [
  "happy", "angry", "sad", "relaxed", "surprised", "neutral",
  "aa", "ih", "ou", "ee", "oh",
  "blink", "blinkLeft", "blinkRight",
];

/** On the left hand, in metres: where each finger starts from the wrist, and the step to each further joint. */
const FINGER_OFFSETS: Record<Finger, { start: Vec3; step: Vec3 }> = {
  thumb: { start: [0.02, -0.01, 0.02], step: [0.025, 0, 0.025] },
  index: { start: [0.09, 0, 0.025], step: [0.03, 0, 0] },
  middle: { start: [0.09, 0, 0.005], step: [0.03, 0, 0] },
  ring: { start: [0.085, 0, -0.015], step: [0.03, 0, 0] },
  little: { start: [0.08, 0, -0.03], step: [0.025, 0, 0] },
};

/** The canonical rig as a VRM: in a T-pose, with fingers, every preset but gaze, and no mesh. */
function createVrmHumanoid(): ModelData {
  const nodes: ModelNode[] = [];
  const bones: Record<string, number> = {};
  const add = (name: string, parent: number, position: Vec3): number => {
    bones[name] = nodes.push({ name, parent, position, rotation: [0, 0, 0, 1], scale: [1, 1, 1], isJoint: true }) - 1;
    return bones[name];
  };

  // A joint that VRM lacks passes its offset on to its children.
  const places: { node: number; carried: Vector3 }[] = [];
  for (const { id, parent, offset } of JOINTS) {
    const above = places[parent] ?? { node: -1, carried: new Vector3() };
    const position = new Vector3(...offset).add(above.carried);
    const name: string | undefined = VRM_BONE_NAMES[id as keyof typeof VRM_BONE_NAMES];
    if (name) places.push({ node: add(name, above.node, position.toArray()), carried: new Vector3() });
    else places.push({ node: above.node, carried: position });
  }

  for (const side of HAND_SIDES) {
    const names = vrmFingerNames(side, 1);
    for (const [joint, { parent, finger }] of FINGER_JOINTS.entries()) {
      const [x, y, z] = FINGER_OFFSETS[finger][parent < 0 ? "start" : "step"];
      add(names[joint], bones[names[parent] ?? `${side}Hand`], [side === "left" ? x : -x, y, z]);
    }
  }

  // Whatever each does on the model that plays it, it must not pass for empty here.
  const shows = { morphs: [], changesMaterials: true, isBinary: false, overrides: NO_OVERRIDES };
  return {
    nodes,
    meshes: [],
    vrm: { bones, expressions: VRM_PRESETS.map((name) => ({ name, ...shows })), eyeRange: null },
  };
}
