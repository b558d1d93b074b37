import { type Body, compileMask, FACE_UNIT_COUNT, type Frame, JOINT, JOINT_COUNT, type Mask, UNIT } from "@mien/core";
import type { PlaybackEvent } from "@mien/events";
import { bodyUnderPoses } from "./body/body-merge.ts";
import { correctLips } from "./face/correct.ts";

function fillBody(live: Body, played: Body, isLive: Float32Array): void {
  if (!isLive[JOINT.pelvis]) live.position.set(played.position);
  for (let i = 0; i < 4 * JOINT_COUNT; i++) if (!isLive[i >> 2]) live.rotations[i] = played.rotations[i];
}

/** A take's frames, in the place of all of a performer but the parts that stay live. */
export class Playback {
  played: Frame | null = null;
  #parts = "";
  #live: Mask = compileMask([]);

  set({ frame, live }: PlaybackEvent): void {
    this.played = frame;
    const parts = live.join();
    if (parts !== this.#parts) this.#live = compileMask(live);
    this.#parts = parts;
  }

  apply(frame: Frame, played: Frame, correcting: boolean): void {
    const { face, body, hands, extras } = this.#live;
    for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) if (!face[unit]) frame.face[unit] = played.face[unit];
    if (correcting && face[UNIT.jawOpen] !== face[UNIT.mouthClose]) correctLips(frame.face);
    if (!face.includes(1) || frame.tracking.face !== "live") frame.tracking.face = played.tracking.face;

    if (!body.includes(1) || frame.tracking.body !== "live") frame.tracking.body = played.tracking.body;
    if (!body.includes(1)) frame.body = played.body;
    else if (frame.body || played.body) {
      frame.body ??= bodyUnderPoses(frame);
      fillBody(frame.body, played.body ?? bodyUnderPoses({ ...played, t: frame.t }), body);
    }
    if (!body[JOINT.pelvis]) frame.life = played.life;
    if (!extras) frame.extras = played.extras ?? null;
    const left = (hands.left ? frame : played).hands?.left ?? null;
    const right = (hands.right ? frame : played).hands?.right ?? null;
    frame.hands = left || right ? { left, right } : null;
    if (!body[JOINT.head]) {
      frame.head = played.head;
      frame.headPosition = played.headPosition;
    }
  }
}
