import { layerKey, type PerformanceEvent } from "@mien/events";

const SAME_ARRIVAL = 1e-7;

/** Keeps what a trigger fired together with the face that set it off, when that face gets its capture time. */
export class TriggeredCues {
  /** Each change of a layer or of the stage, with its place in the log, and that of its face if a trigger fired it. */
  readonly #changes: { place: number; subject: string; face: number }[] = [];

  /** `arrivals` has the time of each event of the log, up to and including this one. */
  add(event: PerformanceEvent, arrivals: readonly number[]): void {
    if (event.type !== "layer" && event.type !== "release" && event.type !== "stage") return;
    const { at, sinceFace } = event;
    const subject =
      event.type === "stage" ? "" : `${event.performer}\n${layerKey(event.type === "layer" ? event.layer : event)}`;
    const face =
      sinceFace === undefined
        ? -1
        : arrivals.findLastIndex((arrival) => Math.abs(arrival - (at - sinceFace)) < SAME_ARRIVAL);
    this.#changes.push({ place: arrivals.length - 1, subject, face });
  }

  /** Moves each back in `times` as far as its face has moved, but never past the change before it. */
  move(times: number[], arrivals: readonly number[]): void {
    const changedAt = new Map<string, number>();
    for (const { place, subject, face } of this.#changes) {
      const earliest = changedAt.get(subject) ?? -Infinity;
      if (face >= 0) times[place] = Math.max(times[place] - (arrivals[face] - times[face]), earliest);
      changedAt.set(subject, Math.max(times[place], earliest));
    }
  }
}
