import type { Expression } from "@mien/core";
import type { FaceLayer } from "@mien/events";
import { DEFAULT_LAYER_OPTIONS, type LayerOptions } from "@mien/settings";

export {
  Avatar,
  type AvatarMapping,
  type AvatarOptions,
  type AvatarPart,
  type AvatarReport,
  type AvatarSource,
} from "@mien/avatar";
export { FaceLayers, stackExpressions } from "@mien/blend";
export {
  type Connection,
  type ConnectionEvents,
  type ConnectionStatus,
  type ConnectOptions,
  connect,
  type Player,
  type PlayerEvents,
  type PlayerStatus,
  type PlayOptions,
  playTake,
  type TakeStage,
} from "@mien/client";
export {
  type Body,
  CANONICAL_SKELETON,
  createBody,
  createFrame,
  createHand,
  type Expression,
  type Extras,
  extraWeight,
  FACE_UNITS,
  type FaceUnit,
  type FaceWeights,
  FINGER_JOINT_IDS,
  type FingerJointId,
  type Frame,
  faceFromWeights,
  faceToWeights,
  faceUnitToShapeKey,
  HAND_SIDES,
  type HandSide,
  type Hands,
  handsFromNames,
  handsToNames,
  JOINT,
  JOINT_IDS,
  type JointId,
  type NamedHands,
  type Problem,
  parseExpression,
  parseSkeleton,
  restingHand,
  type SkeletonDocument,
  serializeExpression,
  shapeKeyToFaceUnit,
  UNIT,
  UserError,
} from "@mien/core";
export type { FaceLayer, PerformanceEvent } from "@mien/events";
export { type PerformOptions, perform } from "@mien/pipeline";
export type { LayerOptions } from "@mien/settings";
export type { StageDescription } from "@mien/stream";

/** A layer for `FaceLayers.set`, under the expression's name and with the server's defaults. */
export function expressionLayer(
  { name, face_units, extras }: Pick<Expression, "name" | "face_units" | "extras">,
  options: Partial<LayerOptions> = {},
): FaceLayer {
  return { kind: "face", name, units: face_units, ...(extras && { extras }), ...DEFAULT_LAYER_OPTIONS, ...options };
}
