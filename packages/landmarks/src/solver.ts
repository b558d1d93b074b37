import { CANONICAL_SKELETON, createBody, JOINT, restingBody, restingHand, storeRotation } from "@mien/core";
import type { BodyMessage, FaceMessage, HandMessage, HelloMessage } from "@mien/protocol";
import { Quaternion, Vector3 } from "three";
import type { Landmarks, PoseLandmarks } from "./landmarks.ts";

/** What a sender of solved messages says first. It may add its own `device`, `name` and `performer`. */
export const SOLVER_HELLO: HelloMessage = { type: "hello", kind: "camera", skeleton: CANONICAL_SKELETON };

export type SolvedMessage = FaceMessage | BodyMessage | HandMessage;

/** Follows one person through the pictures of one camera or video. */
export class Solver {
  /** Gives the messages for one picture, in the order to send them. `t` is its time in seconds, and must increase. */
  solve({ face, hands, pose }: Landmarks, t: number): SolvedMessage[] {
    const messages: SolvedMessage[] = [];
    for (const side of hands ? (["left", "right"] as const) : []) {
      const tracked = hands?.some((hand) => hand.side === side);
      messages.push({ type: "hand", side, t, tracked, rotations: [...restingHand(side, 0)] });
    }
    if (pose !== undefined) messages.push({ type: "body", t, ...(pose ? solveBody(pose) : { tracked: false }) });
    if (face !== undefined)
      messages.push({ type: "face", t, tracked: face !== null, blendShapes: { ...face?.scores } });
    return messages;
  }
}

function solveBody({ world }: PoseLandmarks): Pick<BodyMessage, "rotations"> {
  const body = createBody();
  restingBody(body, null, 0);
  for (const [i, side] of (["left", "right"] as const).entries()) {
    const [upper, lower] = [11 + i, 13 + i].map((from) => {
      const [a, b] = [world[from], world[from + 2]];
      const bone = new Vector3(b.x - a.x, a.y - b.y, a.z - b.z).normalize();
      return new Quaternion().setFromUnitVectors(new Vector3(1 - 2 * i, 0, 0), bone);
    });
    storeRotation(body.rotations, 4 * JOINT[`shoulder_${side}`], upper);
    storeRotation(body.rotations, 4 * JOINT[`elbow_${side}`], upper.invert().multiply(lower));
  }
  return { rotations: [...body.rotations] };
}
