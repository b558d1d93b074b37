import { allocateFloats, FACE_UNIT_COUNT, mirrorExtras, mirrorHead, mirrorRotations, swapFaceSides } from "@mien/core";
import type { BodyEvent, FaceEvent, HandEvent, LeaveEvent, PerformanceEvent, SourceTable } from "@mien/events";
import { calibrationOf, defaultPerformerSettings } from "@mien/settings";
import { filter, map, type OperatorFunction, pipe } from "rxjs";
import { copyMemory } from "./memories.ts";
import { Source } from "./source.ts";
import type { BodySample, FaceSample, HandSample, Step } from "./steps.ts";

/** Puts each source's frames on the server's clock and the performer's sides, and drops the late and the repeated. */
export function mapSources(
  sources: SourceTable<Source>,
): OperatorFunction<Exclude<PerformanceEvent, LeaveEvent>, Step> {
  let settings = defaultPerformerSettings();

  const findCalibrations = (): void => {
    const isHeard = (id: string): boolean => sources.has(id);
    for (const source of sources.values()) {
      const own = { source: source.id, kind: source.description.kind };
      source.faceCalibration = calibrationOf(settings.face, own, isHeard);
      source.bodyCalibration = calibrationOf(settings.body, own, isHeard);
    }
  };
  const sourceOf = (id: string): Source => {
    const known = sources.use(id);
    if (known) return known;
    const source = new Source(id);
    sources.set(id, source);
    findCalibrations();
    return source;
  };

  return pipe(
    map((event): Step | null => {
      switch (event.type) {
        case "face":
          return mapFace(event, sourceOf(event.source));
        case "body":
          return mapBody(event, sourceOf(event.source));
        case "hand":
          return mapHand(event, sourceOf(event.source));
        case "source":
          sourceOf(event.source).describe(event, event.at);
          findCalibrations();
          return null;
        case "prefer":
          if (event.parts) return { type: "holding", at: event.at, source: sourceOf(event.source), parts: event.parts };
          sourceOf(event.source).preferredAt = event.at;
          return null;
        case "memory":
          sourceOf(event.source).memory = copyMemory(event.memory, event.at);
          return null;
        case "end":
          sources.get(event.source)?.end(event.successor === undefined ? null : sourceOf(event.successor));
          return null;
        case "settings":
          settings = event.settings;
          findCalibrations();
          return event;
        case "stage":
          return null;
        default:
          return event;
      }
    }),
    filter((step) => step !== null),
  );
}

function mapFace(event: FaceEvent, { face: channel, description }: Source): FaceSample | null {
  const { at, frame } = event;
  const t = channel.clock.time(frame.t, at);
  if (t === null) return null;
  const units = allocateFloats(FACE_UNIT_COUNT);
  const sent = frame.units;
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    const value = sent[unit];
    if (value > 0) units[unit] = Math.min(value, 1);
  }
  const { tracked, head, headPosition, extras = null } = frame;
  const sample: FaceSample = {
    type: "face",
    event,
    channel,
    at,
    t,
    tracked,
    phase: "steady",
    units,
    calibrated: units,
    smoothed: units,
    head,
    headPosition,
    extras,
  };
  if (description.swapSides) {
    swapFaceSides(units, units);
    mirrorHead(sample);
    sample.extras &&= mirrorExtras(sample.extras);
  }
  return sample;
}

function mapBody(event: BodyEvent, { body: channel }: Source): BodySample | null {
  const { at, frame } = event;
  const t = channel.clock.time(frame.t, at);
  return t === null
    ? null
    : { type: "body", event, channel, at, t, tracked: frame.tracked, phase: "steady", frame, body: null };
}

function mapHand(event: HandEvent, source: Source): HandSample | null {
  const { at, frame } = event;
  const { swapSides } = source.description;
  const side = (frame.side === "left") === swapSides ? "right" : "left";
  const channel = source[side];
  const t = channel.clock.time(frame.t, at);
  if (t === null) return null;
  const rotations = swapSides ? mirrorRotations(frame.rotations) : frame.rotations;
  return { type: "hand", event, channel, at, t, tracked: frame.tracked, phase: "steady", side, rotations };
}
