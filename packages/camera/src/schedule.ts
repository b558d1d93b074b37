import type { SourceStatus, Status } from "@mien/api";
import { FACE_REGIONS } from "@mien/core";
import { expandParts, SOURCE_KINDS, type SourcePart } from "@mien/settings";
import type { TaskName } from "./task-names.ts";

/** An arm needs its hand for the turn of the wrist, and a hand needs the pose to tell whose and which it is. */
const PARTS_OF: [TaskName, SourcePart[]][] = [
  ["face", [...FACE_REGIONS, "head"]],
  ["hands", expandParts(["hands", "arms"])],
  ["pose", expandParts(["hands", "body"])],
];

/** The tasks for the parts that the camera with this source id drives, or would if it sent them. */
export function tasksInUse({ sources, performers }: Pick<Status, "sources" | "performers">, id: string): TaskName[] {
  const own = sources.find((source) => source.id === id);
  if (own?.state === "ignored") return [];
  const drivers = performers.find(({ name }) => name === own?.performer)?.drivers ?? {};
  const comesFirst = ({ id: other, kind, parts }: SourceStatus): boolean =>
    other !== id && (parts !== null || SOURCE_KINDS.indexOf(kind) < SOURCE_KINDS.indexOf("camera"));
  const isInUse = (part: SourcePart): boolean =>
    own?.parts
      ? expandParts(own.parts).includes(part)
      : !sources.some((source) => source.id === drivers[part] && comesFirst(source));
  return PARTS_OF.filter(([, parts]) => parts.some(isInUse)).map(([task]) => task);
}

/** Seconds of work that a picture may take, to keep up with 30 a second. */
const BUDGET = 0.03;
const MAX_DEBT = 0.12;
/** A task sits a picture out when the work is further behind than this, but never for longer than that. */
const SHEDDING: Record<TaskName, { debt: number; wait: number }> = {
  face: { debt: MAX_DEBT, wait: 0 },
  hands: { debt: 0.06, wait: 0.11 },
  // A longer wait would count as a loss of tracking.
  pose: { debt: 0, wait: 0.21 },
};

/** On a machine that cannot keep up, runs the pose less often, and then the hands, so that the face stays quick. */
export class Schedule {
  #debt = 0;
  #lastT = Number.NEGATIVE_INFINITY;
  readonly #ranAt = new Map<TaskName, number>();

  /** Which of the tasks in use to run on the picture at `t` seconds. The first of them always runs. */
  pick(inUse: readonly TaskName[], t: number): TaskName[] {
    const next = t + (t - this.#lastT);
    this.#lastT = t;
    const picked = inUse.filter((task, place) => {
      const { debt, wait } = SHEDDING[task];
      return place === 0 || this.#debt <= debt || next - (this.#ranAt.get(task) ?? Number.NEGATIVE_INFINITY) > wait;
    });
    for (const task of picked) this.#ranAt.set(task, t);
    return picked;
  }

  /** Notes how many seconds those took. */
  spend(seconds: number): void {
    this.#debt = Math.min(Math.max(this.#debt + seconds - BUDGET, 0), MAX_DEBT);
  }
}
