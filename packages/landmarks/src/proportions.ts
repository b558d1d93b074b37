import { JOINT, JOINTS } from "@mien/core";
import { Vector3 } from "three";

// The body that arms are solved for, in metres from between its shoulders. An avatar takes only the rotations, so a hand
// lands where it should on a build like this one. The arms are the canonical rig's. Its shoulders, at 0.46 m, are a third
// wider than those of people and of most avatars, and hands that met on it would cross on them.

export const SHOULDER_WIDTH = 0.34;
/** Down to between the hips. */
export const TRUNK_LENGTH = 0.53;
export const UPPER_ARM = JOINTS[JOINT.elbow_left].offset[0];
export const FOREARM = JOINTS[JOINT.wrist_left].offset[0];
/** How far before the shoulders a hand is taken to be, when nothing tells. */
export const USUAL_HAND_DEPTH = 0.25;

/** What the head turns about. */
export const NECK = new Vector3(0, 0.11, 0.01);
export const MOUTH = new Vector3(0, 0.17, 0.125);
