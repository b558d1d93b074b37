import { basename } from "node:path";
import { DEMO_SECONDS, demoFrame } from "@mien/character";
import { type Frame, performerNameSchema, validate } from "@mien/core";
import { hasPerformer, type PerformanceEvent } from "@mien/events";
import { everyonesFrames, framesToEvents, isDriven, type Motion, openMotion } from "@mien/formats";
import { noSuchPerformer } from "@mien/takes";

const DEMO_FPS = 60;

/** What to send: the sources' events, from the start each time that it is called. */
export interface Script {
  events(): AsyncIterable<PerformanceEvent>;
  warnings: Set<string>;
}

/** `performer` picks one from a file that has several, and otherwise is the name to play under. */
export async function openScript(file: string, performer: string | undefined): Promise<Script> {
  const hint = "Pick a plainer name.";
  validate(performerNameSchema.optional(), performer, { code: "NAME_INVALID", subject: "--performer", hint });
  if (file === "demo") {
    const events = (): AsyncIterable<PerformanceEvent> => framesToEvents(demoFrames(), "Synthetic demo");
    return { events: () => castAs(events(), performer, false), warnings: new Set() };
  }
  const motion = await openMotion(file);
  const hasSeveral = motion.performers.length > 1;
  if (hasSeveral && performer !== undefined && !motion.performers.includes(performer)) {
    throw noSuchPerformer(file, performer, motion.performers);
  }
  const events = (): AsyncIterable<PerformanceEvent> =>
    motion.take ? framesToEvents(capturedFrames(motion), basename(file)) : motion.events();
  return { events: () => castAs(events(), performer, hasSeveral), warnings: motion.warnings };
}

/** Reads a script through for its length. A fault in it is left for the playing to report. */
export async function secondsOf(script: Script, signal: AbortSignal): Promise<number> {
  let seconds = 0;
  try {
    for await (const { at } of script.events()) {
      if (signal.aborted) break;
      seconds = Math.max(seconds, at);
    }
  } catch {}
  return seconds;
}

function* demoFrames(): Generator<Frame> {
  for (let index = 0; index < DEMO_SECONDS * DEMO_FPS; index++) yield demoFrame(index / DEMO_FPS);
}

/** What a take's phones saw, within its trim. The server that receives it does its own calibrating and smoothing. */
async function* capturedFrames(take: Motion): AsyncGenerator<Frame> {
  for await (const frame of everyonesFrames(take, { raw: true, cues: false })) {
    if (isDriven(frame)) yield frame;
  }
}

async function* castAs(
  events: AsyncIterable<PerformanceEvent>,
  performer: string | undefined,
  picks: boolean,
): AsyncGenerator<PerformanceEvent> {
  let chosen = picks ? performer : undefined;
  for await (const event of events) {
    if (performer === undefined || !hasPerformer(event)) yield event;
    else {
      chosen ??= event.performer;
      if (event.performer === chosen) yield { ...event, performer };
    }
  }
}
