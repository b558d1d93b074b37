import { allocateFloats, FACE_UNIT_COUNT, type HandSide, mirrorFrame, restingHand, slerpRotations } from "@mien/core";
import { filter, map, type OperatorFunction, pipe } from "rxjs";
import { BodyMerge } from "./body/body-merge.ts";
import { Life } from "./body/life.ts";
import { FaceMerge } from "./face/face-merge.ts";
import { Pacer, type PacingStep } from "./pacer.ts";
import { Part } from "./part.ts";
import type {
  BodySample,
  Drivers,
  FaceSample,
  HandSample,
  Holding,
  MergedStep,
  PerformedFrame,
  Sample,
  Step,
} from "./steps.ts";
import { EASE_IN } from "./timing.ts";

/** Joins the parts of a performer's sources into one frame, whenever the pacer says that one is due. */
export function merge(performer: string, raw: boolean): OperatorFunction<Step, MergedStep> {
  const pacer = new Pacer();
  const face = new FaceMerge(raw);
  const body = new BodyMerge(raw);
  const life = raw ? null : new Life();
  const hands = { left: handPart("left", raw), right: handPart("right", raw) };
  // Of the two parts called head, the face tracker's comes later and wins.
  const driversOf = followDrivers([...body.parts, ...face.parts, hands.left, hands.right]);
  let mirror = false;
  let presentSince = Number.POSITIVE_INFINITY;

  const accept = (sample: FaceSample | BodySample | HandSample): void => {
    presentSince = Math.min(presentSince, sample.at);
    if (sample.tracked) sample.channel.trackedAt = sample.at;
    if (sample.type === "face") face.accept(sample, body.neckDriver(sample.at));
    else if (sample.type === "body") body.accept(sample);
    else {
      if (sample.tracked) sample.channel.history.add(sample);
      hands[sample.side].offer(sample);
    }
  };

  const reserve = ({ source, parts, at }: Holding): void => {
    // A source that had the head and no trunk was a face tracker, and had no neck of a body.
    const bodyParts = body.parts.filter(({ name }) => name !== "head" || parts.includes("trunk"));
    for (const [kind, own] of [
      ["face", face.parts],
      ["body", bodyParts],
      ["left", [hands.left]],
      ["right", [hands.right]],
    ] as const) {
      for (const part of own) if (parts.includes(part.name)) part.reserve(source[kind], at);
    }
  };

  const draft = (step: PacingStep): MergedStep => {
    const { t, dt, now, waiting } = pacer;
    const isSample = "event" in step;
    const moment = { now, dt, t: isSample ? step.t : now, presentSince };
    const left = hands.left.show(moment);
    const right = hands.right.show(moment);
    const frame: PerformedFrame = {
      performer,
      t,
      tracking: { face: "none", body: "none" },
      face: allocateFloats(FACE_UNIT_COUNT),
      head: null,
      headPosition: null,
      body: null,
      hands: left || right ? { left, right } : null,
      extras: null,
      life: undefined,
      cause: isSample ? step.event : step,
      capturedAt: isSample ? step.t : step.at,
      waiting,
      source: null,
      calibrated: null,
      smoothed: null,
      drivers: driversOf(now),
    };
    const headShare = face.write(frame, moment);
    frame.life = life?.next(frame);
    body.write(frame, moment, headShare);
    if (mirror) mirrorFrame(frame);
    return { type: "draft", frame, now };
  };

  return pipe(
    map((step): MergedStep | null => {
      if (step.type === "settings") {
        mirror = step.settings.mirror && !raw;
        face.idles = step.settings.face.idle && !raw;
      }
      if (step.type === "settings" || step.type === "layer" || step.type === "release") {
        life?.follow(step);
        return step;
      }
      if (step.type === "holding") {
        reserve(step);
        return null;
      }
      if ("event" in step) accept(step);
      if (pacer.pace(step)) return draft(step);
      return step.type === "playback" ? step : null;
    }),
    filter((step) => step !== null),
  );
}

/** Null is a hand that nothing drives, which avatars show at rest. */
function handPart(side: HandSide, raw: boolean): Part<HandSample, Float32Array | null> {
  const resting = restingHand(side);
  const mix = (from: Float32Array | null, to: Float32Array | null, amount: number): Float32Array => {
    const hand = allocateFloats(resting.length);
    slerpRotations(hand, from ?? resting, to ?? resting, amount);
    return hand;
  };
  return new Part(`hand_${side}`, { easeIn: EASE_IN, rest: null, read: ({ rotations }) => rotations, mix }, raw);
}

/** Gives the same object for as long as no part changes hands. */
function followDrivers(parts: Pick<Part<Sample, unknown>, "name" | "driver">[]): (now: number) => Drivers {
  const ids: (string | undefined)[] = parts.map(() => undefined);
  let drivers: Drivers = {};
  return (now) => {
    let hasChanged = false;
    for (let i = 0; i < parts.length; i++) {
      const id = parts[i].driver(now)?.source.id;
      hasChanged ||= id !== ids[i];
      ids[i] = id;
    }
    if (hasChanged) drivers = Object.fromEntries(parts.flatMap(({ name }, i) => (ids[i] ? [[name, ids[i]]] : [])));
    return drivers;
  };
}
