import { createFrame, ease, type Frame, lerpValues, slerpRotations } from "@mien/core";
import type { FaceSample, PerformedFrame } from "../steps.ts";
import { EASE_IN, EASE_OUT, HOLD } from "../timing.ts";
import { addIdleMotion } from "./idle.ts";

const REST = createFrame();
const STRAIGHT = Float32Array.of(0, 0, 0, 1);
const CENTRE = new Float32Array(3);
/** Seconds of capture that may go missing before the face eases across the gap. */
const GAP = 0.25;

/** Moves a frame's face and head toward another's. What either lacks is at rest. */
function moveToward(frame: Frame, other: Frame, amount: number): void {
  lerpValues(frame.face, frame.face, other.face, amount);
  if (frame.head || other.head) {
    const head = new Float32Array(4);
    slerpRotations(head, frame.head ?? STRAIGHT, other.head ?? STRAIGHT, amount);
    frame.head = head;
  }
  if (frame.headPosition || other.headPosition) {
    const position = new Float32Array(3);
    lerpValues(position, frame.headPosition ?? CENTRE, other.headPosition ?? CENTRE, amount);
    frame.headPosition = position;
  }
}

/** The face's part of the merge: the newest tracked face, which is held, eased to rest and eased back. */
export class FaceMerge {
  idle = true;
  /** How far the face tracker owned the head in the last frame: 1 while live, 0 once it has eased to rest. */
  headShare = 0;
  readonly #raw: boolean;
  #sample: FaceSample | null = null;
  #heard = false;
  #presentSince: number | null = null;
  #tracked = false;
  #now: number | null = null;
  // The face that was showing when tracking came back, and when that was: as shown, and as captured.
  #from = createFrame();
  #fromShare = 0;
  #returnedAt = Number.NEGATIVE_INFINITY;
  #returnedT = 0;

  constructor(raw: boolean) {
    this.#raw = raw;
  }

  /** Any source has spoken. A performer who has shown no face idles from then, and is at rest before. */
  notePresence(at: number): void {
    this.#presentSince ??= at;
  }

  accept(sample: FaceSample): void {
    if (sample.tracked) {
      const previous = this.#sample;
      const step = previous?.source === sample.source ? sample.t - previous.t : Number.POSITIVE_INFINITY;
      // The burst after a stall has no gap in its capture times. It is not eased, so that a take gets it as it was.
      const interrupted = !this.#tracked || step > GAP;
      if (interrupted && this.#now !== null && !this.#raw) this.#beginReturn(this.#now, sample);
      this.#sample = sample;
    }
    this.#heard = true;
    this.#tracked = sample.tracked;
  }

  /** Writes face, head, stages and tracking into a new frame. */
  write(frame: PerformedFrame, now: number): void {
    this.#now = now;
    const sample = this.#sample;
    if (sample && this.#tracked && now - sample.at <= HOLD) {
      frame.tracking.face = "live";
      frame.source = sample.units;
      frame.calibrated = sample.calibrated;
      frame.smoothed = sample.smoothed;
      frame.sourceHead = sample.sourceHead;
      frame.sourceHeadPosition = sample.sourceHeadPosition;
    } else if (this.#heard) frame.tracking.face = "lost";
    this.#show(frame, now);
  }

  #beginReturn(now: number, { at, t }: FaceSample): void {
    const from = createFrame();
    this.#show(from, now);
    this.#from = from;
    this.#fromShare = this.headShare;
    this.#returnedAt = at;
    this.#returnedT = t;
  }

  #show(frame: Frame, now: number): void {
    const sample = this.#sample;
    if (!sample) {
      if (this.#presentSince !== null) this.#addIdle(frame, now - this.#presentSince);
      return;
    }
    const gone = ease(now - sample.at, HOLD, HOLD + EASE_OUT);
    this.headShare = 0;
    if (gone < 1) {
      frame.face.set(sample.smoothed);
      frame.head = sample.head;
      frame.headPosition = sample.headPosition;
      this.headShare = sample.head ? 1 : 0;
      // By capture time too, so that a burst is not spent at rest.
      const away = 1 - ease(Math.max(now - this.#returnedAt, sample.t - this.#returnedT), 0, EASE_IN);
      if (away > 0) moveToward(frame, this.#from, away);
      if (gone > 0) moveToward(frame, REST, gone);
      this.headShare = (this.headShare + (this.#fromShare - this.headShare) * away) * (1 - gone);
    } else this.#addIdle(frame, now - sample.at - HOLD - EASE_OUT);
  }

  #addIdle(frame: Frame, seconds: number): void {
    if (this.idle && !this.#raw && seconds > 0) addIdleMotion(frame.face, seconds);
  }
}
