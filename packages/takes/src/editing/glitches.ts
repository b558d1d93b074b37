import { type FramePart, MAX_REPAIRS, type Repair } from "@mien/api";
import { FACE_UNITS, FINGER_JOINT_COUNT, type Frame, JOINTS, regionOf, roundTo } from "@mien/core";

/** From the first wrong frame to the first that is on its way back. Anything longer may be meant. */
const LONGEST_POP = 0.11;
/** Smoothing draws the way back out by up to this. */
const LONGEST_TAIL = 0.2;
/** Frames further apart than this cannot tell a pop from a quick move. */
const LONGEST_STEP = 0.06;
/** Bounds the work for a file of very many frames a second. */
const MAX_WINDOW = 128;

// As shares of the jump away: the longest step around the two jumps, the shortest jump back, and how near that must end.
const STILL = 0.35;
const BACK = 0.5;
const RETURNED = 0.4;

/** Values of one kind, in channels of `size` numbers each. */
interface Group {
  read(frame: Frame): Float32Array | null | undefined;
  size: number;
  /** For each channel, the least jump that counts. */
  least: number[];
  part(channel: number): FramePart;
}

/** Between quaternions, the distance is about half the angle. */
const turnsOf = (degrees: number, count: number): number[] => Array(count).fill((degrees * Math.PI) / 360);

/** Real lids, eyes and tongues move further in one frame than anything else in a face. */
const LEAST_JUMPS = FACE_UNITS.map((unit) => (["eye", "tongue"].includes(regionOf(unit)) ? 0.5 : 0.25));

const GROUPS: Group[] = [
  { read: ({ face }) => face, size: 1, least: LEAST_JUMPS, part: (unit) => regionOf(FACE_UNITS[unit]) },
  { read: ({ head }) => head, size: 4, least: turnsOf(6, 1), part: () => "head" },
  { read: ({ headPosition }) => headPosition, size: 3, least: [0.04], part: () => "head" },
  { read: ({ body }) => body?.position, size: 3, least: [0.1], part: () => "body" },
  {
    read: ({ body }) => body?.rotations,
    size: 4,
    least: turnsOf(15, JOINTS.length),
    part: (joint) => (JOINTS[joint].labanPart === "WHOLE" ? "body" : JOINTS[joint].labanPart),
  },
  { read: ({ hands }) => hands?.left, size: 4, least: turnsOf(25, FINGER_JOINT_COUNT), part: () => "HAND_LEFT" },
  { read: ({ hands }) => hands?.right, size: 4, least: turnsOf(25, FINGER_JOINT_COUNT), part: () => "HAND_RIGHT" },
];

/**
 * Finds pops, from frames in order of capture. A muscle speeds up and slows down, whereas a tracker that errs jumps
 * away in one frame, stays, and jumps back.
 */
export class GlitchFinder {
  readonly #glitches: Repair[] = [];
  readonly #windows = new Map<string, Frame[]>();

  follow(frames: readonly Frame[]): void {
    for (const frame of frames) {
      const window = this.#windows.get(frame.performer) ?? [];
      if (window.push(frame) === 1) this.#windows.set(frame.performer, window);
      while (window.length > MAX_WINDOW || frame.t - window[2]?.t > LONGEST_POP + LONGEST_TAIL) this.#examine(window);
    }
  }

  /** Each as the repair that mends it, in the order of their times. */
  finish(): Repair[] {
    for (const window of this.#windows.values()) while (window.length > 3) this.#examine(window);
    return this.#glitches.sort((a, b) => a.from - b.from);
  }

  /** Looks for a pop whose first wrong frame is the window's third, and moves the window on. */
  #examine(window: Frame[]): void {
    const [, before, first] = window;
    const isUsable = first.t - before.t <= LONGEST_STEP && this.#glitches.length < MAX_REPAIRS;
    for (const group of isUsable ? GROUPS : []) {
      const [from, to] = [group.read(before), group.read(first)];
      for (let channel = 0; from && to && channel * group.size < to.length; channel++) {
        const jump = distance(from, to, channel, group.size);
        const until = jump >= group.least[channel] && endOfPop(window, group, channel, jump);
        if (until)
          this.#mark({
            performer: first.performer,
            from: roundTo(before.t, 4),
            until: roundTo(until, 4),
            parts: [group.part(channel)],
          });
      }
    }
    window.shift();
  }

  #mark(glitch: Repair): void {
    const last = this.#glitches.findLast(({ performer }) => performer === glitch.performer);
    if (!last || glitch.from >= last.until || glitch.until - last.from > 1) this.#glitches.push(glitch);
    else
      Object.assign(last, {
        until: Math.max(last.until, glitch.until),
        parts: [...new Set([...last.parts, ...glitch.parts])],
      });
  }
}

/** The time of the first sound frame after a jump, if it proves to be a pop. */
function endOfPop(window: Frame[], { read, size }: Group, channel: number, jump: number): number | null {
  const values = window.map(read);
  /** As a share of the jump, and NaN where a frame is missing. */
  const apart = (a: number, b: number): number => {
    const [from, to] = [values[a], values[b]];
    return from && to ? distance(from, to, channel, size) / jump : Number.NaN;
  };
  if (!(apart(0, 1) <= STILL)) return null;
  let back = 3;
  while (apart(back - 1, back) <= STILL) back++;
  if (
    !(apart(back - 1, back) >= BACK && apart(1, back) < apart(1, back - 1)) ||
    window[back].t - window[2].t > LONGEST_POP
  )
    return null;
  if (apart(back, back + 1) > STILL) return null;
  // What smoothing leaves of it dies away, each step shorter than the one before.
  let end = back;
  while (
    apart(end, end + 1) > 0.02 &&
    apart(end, end + 1) < 0.8 * apart(end - 1, end) &&
    apart(back - 1, end + 1) > apart(back - 1, end)
  )
    end++;
  return apart(1, back) <= RETURNED || apart(1, end) <= RETURNED ? window[end].t : null;
}

function distance(a: Float32Array, b: Float32Array, channel: number, size: number): number {
  if (size === 1) return Math.abs(a[channel] - b[channel]);
  let apart = 0;
  let opposite = 0;
  for (let i = channel * size; i < (channel + 1) * size; i++) {
    apart += (a[i] - b[i]) ** 2;
    opposite += (a[i] + b[i]) ** 2;
  }
  // A quaternion and its opposite are one rotation.
  return Math.sqrt(size === 4 ? Math.min(apart, opposite) : apart);
}
