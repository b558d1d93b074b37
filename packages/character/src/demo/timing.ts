import { MathUtils } from "three";

/** The length of the demo's loop. */
export const DEMO_SECONDS = 24;

/** From when to when something is fully on, in seconds. Its fades must lie inside the loop. */
export type Span = readonly [from: number, until: number];

/** 1 during the span, with an eased rise before it and an eased fall after it. */
export function envelope(t: number, [from, until]: Span, rise: number, fall = rise): number {
  return MathUtils.smoothstep(t, from - rise, from) * (1 - MathUtils.smoothstep(t, until, until + fall));
}

/** A sine that fits a whole number of times into the loop. */
export function cycle(t: number, cycles: number, phase = 0): number {
  return Math.sin((2 * Math.PI * cycles * t) / DEMO_SECONDS + phase);
}

/** Slow wandering within -1..1 that loops. Each seed wanders differently. */
export function drift(t: number, seed: number): number {
  return 0.5 * cycle(t, 3, seed * 1.7) + 0.3 * cycle(t, 7, seed * 4.1) + 0.2 * cycle(t, 13, seed * 7.3);
}
