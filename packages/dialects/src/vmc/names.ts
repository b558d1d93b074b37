import { capitalize, type FaceWeights, type HandSide, JOINT, type JointId } from "@mien/core";
import { VRM_BONE_NAMES, vrmFingerNames } from "@mien/retarget";

export const VMC = {
  root: "/VMC/Ext/Root/Pos",
  bone: "/VMC/Ext/Bone/Pos",
  value: "/VMC/Ext/Blend/Val",
  apply: "/VMC/Ext/Blend/Apply",
  ok: "/VMC/Ext/OK",
  time: "/VMC/Ext/T",
} as const;

/** Unity is left-handed, with +X to the avatar's right. These signs convert a position and rotation either way. */
const UNITY_SIGNS = [-1, 1, 1, 1, -1, -1, 1];

/** Adding zero turns a negative zero into zero. */
export const flipHandedness = (transform: number[]): number[] =>
  transform.map((value, i) => value * UNITY_SIGNS[i] + 0);

/** Unity's name for each canonical joint that it has, which is all but `root` and `neck_top`. */
export const VMC_JOINTS = Object.entries(VRM_BONE_NAMES)
  .filter(([id]) => id in JOINT)
  .map(([id, name]) => ({ joint: JOINT[id as JointId], name: capitalize(name) }));

const fingerNames = (side: HandSide): string[][] =>
  ([0, 1] as const).map((version) => vrmFingerNames(side, version).map((name) => name.toLowerCase()));

/** Each hand's bones in lower case: as Unity names them, and as VRM 1.0 does. */
export const FINGER_NAMES = { left: fingerNames("left"), right: fingerNames("right") };

interface Preset {
  /** Its names in VRM 0.x, which VMC uses, and in VRM 1.0. */
  vrm0: string;
  vrm1: string;
  /** A sender with perfect sync shows the same movement in ARKit's units already. */
  tracked: boolean;
  units: FaceWeights;
}

const tracked = (vrm0: string, vrm1: string, units: FaceWeights): Preset => ({ vrm0, vrm1, tracked: true, units });
const mood = (vrm0: string, vrm1: string, units: FaceWeights): Preset => ({ vrm0, vrm1, tracked: false, units });
const both = (unit: string, weight: number): FaceWeights => ({ [`${unit}Left`]: weight, [`${unit}Right`]: weight });

/** What each preset looks like in ARKit's units. */
export const PRESETS: readonly Preset[] = [
  tracked("A", "aa", { jawOpen: 0.7, ...both("mouthLowerDown", 0.2) }),
  tracked("I", "ih", { jawOpen: 0.1, ...both("mouthLowerDown", 0.5), ...both("mouthUpperUp", 0.3) }),
  tracked("U", "ou", { jawOpen: 0.1, mouthPucker: 0.9, mouthFunnel: 0.15 }),
  tracked("E", "ee", { jawOpen: 0.3, ...both("mouthStretch", 0.6), ...both("mouthLowerDown", 0.2) }),
  tracked("O", "oh", { jawOpen: 0.4, mouthFunnel: 0.7, mouthPucker: 0.25 }),
  tracked("Blink", "blink", both("eyeBlink", 1)),
  tracked("Blink_L", "blinkLeft", { eyeBlinkLeft: 1 }),
  tracked("Blink_R", "blinkRight", { eyeBlinkRight: 1 }),
  tracked("LookUp", "lookUp", both("eyeLookUp", 1)),
  tracked("LookDown", "lookDown", both("eyeLookDown", 1)),
  tracked("LookLeft", "lookLeft", { eyeLookOutLeft: 1, eyeLookInRight: 1 }),
  tracked("LookRight", "lookRight", { eyeLookInLeft: 1, eyeLookOutRight: 1 }),
  // VSeeFace's own two.
  tracked("Brows up", "browsUp", { browInnerUp: 1, ...both("browOuterUp", 1) }),
  tracked("Brows down", "browsDown", both("browDown", 1)),
  mood("Joy", "happy", { ...both("mouthSmile", 1), ...both("cheekSquint", 0.6), ...both("eyeSquint", 0.6) }),
  mood("Fun", "relaxed", { ...both("mouthSmile", 0.6), ...both("cheekSquint", 0.2) }),
  mood("Angry", "angry", { ...both("browDown", 0.9), ...both("noseSneer", 0.4), ...both("mouthPress", 0.3) }),
  mood("Sorrow", "sad", { browInnerUp: 0.8, ...both("mouthFrown", 0.7) }),
  mood("Surprised", "surprised", { browInnerUp: 0.8, ...both("browOuterUp", 0.8), ...both("eyeWide", 0.8) }),
];
