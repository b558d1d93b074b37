import { allocateFloats, median, quantile, UNIT } from "@mien/core";
import type { LidsMemory } from "@mien/events";
import { MathUtils } from "three";
import { BLINK_SATURATION } from "../calibration/measure-range.ts";

const LIDS = [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight];
/** How fast the level between blinks follows the lids, in units a second: too slowly for a blink to move it much. */
const LEVEL_RISE = 0.15;
const LEVEL_FALL = 0.3;
/** In a blink both lids go this far beyond that level, for no more than these seconds. */
const LEAST_BLINK = 0.3;
const LONGEST_BLINK = 0.6;
const BLINKS_KEPT = 12;
/** Lids count as open toward the low end of the levels, so that a sleepy look lasts through a few blinks. */
const OPEN_QUANTILE = 0.25;
/** ARKit's blinks stop at 0.97 or less. A source whose blinks reach this knows its own range. */
const FULLY_SHUT = 0.99;
const MOST_OPEN = 0.35;
const LEAST_SHUT = 0.6;

/**
 * An iPhone's blinks stop short of shut, and if it stands low, its open lids are a fifth shut. This rescales them
 * between what its recent blinks left from and reached. A source that has not blinked is left as it is.
 */
export class LidFit {
  #open = 0;
  #shut = 1;
  #t: number | undefined;

  constructor(readonly memory: LidsMemory) {
    this.#fit();
  }

  /** Learns from a face, and gives it with its lids rescaled. `units` is not altered. */
  apply(units: Float32Array, t: number): Float32Array {
    this.#learn(bothLids(units), t - (this.#t ?? t));
    this.#t = t;
    if (this.#open === 0 && this.#shut === 1) return units;
    const fitted = allocateFloats(units.length);
    fitted.set(units);
    for (const lid of LIDS) fitted[lid] = MathUtils.clamp((units[lid] - this.#open) / (this.#shut - this.#open), 0, 1);
    return fitted;
  }

  #learn(lids: number, dt: number): void {
    const { memory } = this;
    if (lids - memory.level > LEAST_BLINK) {
      memory.height = Math.max(memory.height, lids);
      memory.seconds += dt;
    } else if (memory.height > 0) {
      // The lids are still on their way up, which hides the change of scale.
      if (memory.seconds <= LONGEST_BLINK) {
        memory.blinks = [...memory.blinks, { open: memory.level, shut: memory.height }].slice(-BLINKS_KEPT);
        this.#fit();
      }
      memory.height = 0;
      memory.seconds = 0;
    }
    const isBlinking = memory.height > 0 && memory.seconds <= LONGEST_BLINK;
    if (!isBlinking) memory.level += MathUtils.clamp(lids - memory.level, -LEVEL_FALL * dt, LEVEL_RISE * dt);
  }

  #fit(): void {
    const { blinks } = this.memory;
    const [levels, heights] = [blinks.map(({ open }) => open), blinks.map(({ shut }) => shut)];
    const fallsShort = median(heights) < FULLY_SHUT;
    this.#open = fallsShort ? Math.min(quantile(levels, OPEN_QUANTILE), MOST_OPEN) : 0;
    this.#shut = fallsShort ? Math.max(BLINK_SATURATION * median(heights), LEAST_SHUT) : 1;
  }
}

/** Starts from a source's first faces. Those of a file can be read ahead, so that its first blink closes too. */
export function learnLids(faces: readonly { units: Float32Array; t: number }[]): LidsMemory {
  const start: LidsMemory = { level: bothLids(faces[0].units), height: 0, seconds: 0, blinks: [] };
  const fit = new LidFit({ ...start });
  for (const { units, t } of faces) fit.apply(units, t);
  return { ...start, blinks: fit.memory.blinks };
}

function bothLids(units: Float32Array): number {
  return MathUtils.clamp(Math.min(units[UNIT.eyeBlinkLeft], units[UNIT.eyeBlinkRight]), 0, 1);
}
