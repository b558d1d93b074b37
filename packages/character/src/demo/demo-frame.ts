import { createBody, createFrame, type Frame } from "@mien/core";
import { MathUtils } from "three";
import { turn } from "../arm-pose.ts";
import { actFace, headAngles } from "./acting.ts";
import { actBody } from "./gestures.ts";
import { DEMO_SECONDS } from "./timing.ts";

export { DEMO_SECONDS };

export type DemoFrame = Frame & { head: NonNullable<Frame["head"]>; body: NonNullable<Frame["body"]> };

/** The synthetic demo performance at any time, as a new frame. It repeats every `DEMO_SECONDS` without a seam. */
export function demoFrame(t: number): DemoFrame {
  const inLoop = MathUtils.euclideanModulo(t, DEMO_SECONDS);
  const angles = headAngles(inLoop);
  const frame: DemoFrame = {
    ...createFrame(),
    t,
    tracking: { face: "live", body: "live" },
    head: Float32Array.from(turn(...angles)),
    body: createBody(),
  };
  actFace(frame.face, inLoop);
  actBody(frame.body, inLoop, angles);
  return frame;
}
