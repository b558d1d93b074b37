export const JOINT_SIDES = ["CENTER", "LEFT", "RIGHT"] as const;
export type JointSide = (typeof JOINT_SIDES)[number];

// biome-ignore format: grouped by limb
export const JOINT_ROLES = [
  "ROOT", "PELVIS", "SPINE_LOWER", "SPINE_MID", "SPINE_UPPER", "NECK_BASE", "NECK_TOP", "HEAD", "JAW",
  "CLAVICLE", "SHOULDER", "ELBOW", "WRIST", "HAND",
  "HIP", "KNEE", "ANKLE", "BALL", "TOE_END",
] as const;
export type JointRole = (typeof JOINT_ROLES)[number];

// biome-ignore format: grouped by limb
export const LABAN_PARTS = [
  "WHOLE", "TRUNK", "HEAD_NECK",
  "ARM_LEFT", "ARM_RIGHT", "HAND_LEFT", "HAND_RIGHT",
  "LEG_LEFT", "LEG_RIGHT", "FOOT_LEFT", "FOOT_RIGHT",
] as const;
export type LabanPart = (typeof LABAN_PARTS)[number];

export type Vec3 = readonly [x: number, y: number, z: number];
export type Quat = readonly [x: number, y: number, z: number, w: number];

/** Heights above the floor in the T-pose, in metres. */
export const REST_ANKLE_HEIGHT = 0.08;
export const REST_PELVIS_HEIGHT = 0.9834;

// Offsets are ARKit's own measurements, with its slightly bent knees and elbows made straight.
// biome-ignore format: a table
const TABLE = [
  // id             ARKit name                parent            role           Laban part    offset from the parent
  ["root",           "hips_joint",             null,             "ROOT",        "WHOLE",      [0, 0, 0]],
  ["pelvis",         "hips_joint",             "root",           "PELVIS",      "TRUNK",      [0, REST_PELVIS_HEIGHT, 0]],
  ["spine_lower",    "spine_1_joint",          "pelvis",         "SPINE_LOWER", "TRUNK",      [0, 0, 0]],
  ["spine_mid",      "spine_4_joint",          "spine_lower",    "SPINE_MID",   "TRUNK",      [0, 0.1682, 0]],
  ["spine_upper",    "spine_7_joint",          "spine_mid",      "SPINE_UPPER", "TRUNK",      [0, 0.2713, -0.0049]],
  ["neck_base",      "neck_1_joint",           "spine_upper",    "NECK_BASE",   "HEAD_NECK",  [0, 0.1338, -0.0107]],
  ["neck_top",       "neck_4_joint",           "neck_base",      "NECK_TOP",    "HEAD_NECK",  [0, 0.1067, 0.0266]],
  ["head",           "head_joint",             "neck_top",       "HEAD",        "HEAD_NECK",  [0, 0.0448, 0.0118]],
  ["hip_left",       "left_upLeg_joint",       "pelvis",         "HIP",         "LEG_LEFT",   [0.1005, -0.025, 0.001]],
  ["knee_left",      "left_leg_joint",         "hip_left",       "KNEE",        "LEG_LEFT",   [0, -0.4211, 0]],
  ["ankle_left",     "left_foot_joint",        "knee_left",      "ANKLE",       "FOOT_LEFT",  [0, -0.4573, 0]],
  ["toe_left",       "left_toes_joint",        "ankle_left",     "TOE_END",     "FOOT_LEFT",  [0, -0.0579, 0.1374]],
  ["hip_right",      "right_upLeg_joint",      "pelvis",         "HIP",         "LEG_RIGHT",  [-0.1005, -0.025, 0.001]],
  ["knee_right",     "right_leg_joint",        "hip_right",      "KNEE",        "LEG_RIGHT",  [0, -0.4211, 0]],
  ["ankle_right",    "right_foot_joint",       "knee_right",     "ANKLE",       "FOOT_RIGHT", [0, -0.4573, 0]],
  ["toe_right",      "right_toes_joint",       "ankle_right",    "TOE_END",     "FOOT_RIGHT", [0, -0.0579, 0.1374]],
  ["clavicle_left",  "left_shoulder_1_joint",  "spine_upper",    "CLAVICLE",    "ARM_LEFT",   [0.0894, 0.112, -0.0086]],
  ["shoulder_left",  "left_arm_joint",         "clavicle_left",  "SHOULDER",    "ARM_LEFT",   [0.1402, -0.0372, -0.002]],
  ["elbow_left",     "left_forearm_joint",     "shoulder_left",  "ELBOW",       "ARM_LEFT",   [0.266, 0, 0]],
  ["wrist_left",     "left_hand_joint",        "elbow_left",     "WRIST",       "HAND_LEFT",  [0.268, 0, 0]],
  ["clavicle_right", "right_shoulder_1_joint", "spine_upper",    "CLAVICLE",    "ARM_RIGHT",  [-0.0894, 0.112, -0.0086]],
  ["shoulder_right", "right_arm_joint",        "clavicle_right", "SHOULDER",    "ARM_RIGHT",  [-0.1402, -0.0372, -0.002]],
  ["elbow_right",    "right_forearm_joint",    "shoulder_right", "ELBOW",       "ARM_RIGHT",  [-0.266, 0, 0]],
  ["wrist_right",    "right_hand_joint",       "elbow_right",    "WRIST",       "HAND_RIGHT", [-0.268, 0, 0]],
] as const;

export type JointId = (typeof TABLE)[number][0];

export interface CanonicalJoint {
  id: JointId;
  /** ARKit's name for it. */
  name: string;
  /** The parent's place in `JOINTS`, always an earlier one; -1 for the root. */
  parent: number;
  side: JointSide;
  role: JointRole;
  labanPart: LabanPart;
  /** From the parent, in metres. Rest rotations are all identity: a straight T-pose, palms down, facing +Z. */
  offset: Vec3;
}

export const JOINT_IDS: readonly JointId[] = TABLE.map(([id]) => id);
export const JOINT_COUNT = TABLE.length;

/** Each joint's place in `JOINTS`. Its rotation starts at `4 * JOINT.head` in a rotations array. */
export const JOINT = Object.fromEntries(JOINT_IDS.map((id, index) => [id, index])) as Record<JointId, number>;

/** The joints of `canonical-arkit-body-v1`, parents first. */
export const JOINTS: readonly CanonicalJoint[] = TABLE.map(([id, name, parentId, role, labanPart, offset]) => ({
  id,
  name,
  parent: parentId === null ? -1 : JOINT[parentId],
  side: id.endsWith("_left") ? "LEFT" : id.endsWith("_right") ? "RIGHT" : "CENTER",
  role,
  labanPart,
  offset,
}));
