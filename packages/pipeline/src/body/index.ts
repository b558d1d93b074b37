import { type Body, createBody, type Frame } from "@mien/core";
import { identity, type MonoTypeOperatorFunction } from "rxjs";
import type { BodySample, Step } from "../steps.ts";

/** Fills in each body sample's canonical body. */
export function trackBody(_options: { raw: boolean; smooth: boolean }): MonoTypeOperatorFunction<Step> {
  return identity;
}

/** The body's part of the merge. */
export class BodyMerge {
  readonly raw: boolean;
  #sample: BodySample | null = null;

  constructor(raw: boolean) {
    this.raw = raw;
  }

  accept(sample: BodySample): void {
    this.#sample = sample;
  }

  /** Gives the frame a body of its own, which later stages alter in place, and the body's tracking state. */
  write(frame: Frame, _now: number, _headShare: number): void {
    frame.body = this.#sample?.body ?? null;
  }
}

/** A new body for a frame that has none, for pose layers to act on. */
export function bodyUnderPoses(_frame: Frame): Body {
  return createBody();
}
