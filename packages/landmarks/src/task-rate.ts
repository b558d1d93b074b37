/** Seconds for which a result stands in while its task is not run. */
export const STAND_IN_SECONDS = 0.7;

/** Notices how often a task runs, since a slow machine lets it sit pictures out. */
export class TaskRate {
  /** Whether it has run lately. */
  isOn = false;
  /** How far toward its last result to move in this picture, so as to go evenly and arrive as the next is due. */
  step = 1;
  /** Seconds that it sat out before it last ran. */
  pause = 0;
  #ranAt = Number.NEGATIVE_INFINITY;
  #dueAt = Number.NEGATIVE_INFINITY;

  update(hasRun: boolean, t: number, dt: number): void {
    if (hasRun) {
      const interval = this.isOn ? t - this.#ranAt : dt;
      this.pause = Math.max(interval - dt, 0);
      this.#ranAt = t;
      this.#dueAt = t + interval;
    }
    this.isOn = t - this.#ranAt <= STAND_IN_SECONDS;
    this.step = this.#dueAt - t > dt ? dt / (this.#dueAt - t) : 1;
  }
}
