import type { Foot } from "./foot.ts";

/** The limit for planting a foot, and the wider one for letting it go. In metres and seconds. */
type Limits = readonly [plant: number, release: number];

interface ContactRules {
  /** Of a foot through the world. */
  speed: Limits;
  /** Of the feet against each other. Below it both stand, however fast they drift, and above it one of them steps. */
  speedApart: Limits | null;
  /** How far the feet may move against each other before one of them has to step. */
  strain: number;
}

/** ARKit's planted ankles drift at up to 0.8 m/s, but both alike, so a step shows in how they move apart. */
export const PHONE: ContactRules = { speed: [1, 1.5], speedApart: [0.4, 1.1], strain: 0.2 };
/** Where a source knows its floor and tracks its ankles, a foot that slides is meant to. */
export const STUDIO: ContactRules = { speed: [0.2, 0.4], speedApart: null, strain: 0.06 };

const HEIGHT: Limits = [0.035, 0.06];
const LEAST_STEP_SECONDS = 0.15;

/** A centimetre of height says as much about which foot is stepping as 0.1 m/s does. */
const restlessness = ({ velocity, height }: Foot): number => velocity.length() + 10 * height;

/** Plants the feet that are on the `ground` in a first frame. */
export function startContacts(feet: readonly Foot[], ground: number): void {
  for (const foot of feet) foot.setPlanted(foot.height - ground < HEIGHT[1]);
}

/** Decides which feet stand on the `ground` now. */
export function updateContacts(feet: readonly Foot[], ground: number, rules: ContactRules): void {
  const [left, right] = feet;
  const apart = left.velocity.distanceTo(right.velocity);
  const strain = Math.hypot(left.shift.x - right.shift.x, left.shift.z - right.shift.z);
  const stepping = restlessness(left) > restlessness(right) ? left : right;

  for (const foot of feet) {
    const other = foot === left ? right : left;
    const limit = Number(foot.planted);
    const isLow = foot.height - ground < HEIGHT[limit];
    const isSlow = foot.velocity.length() < rules.speed[limit];
    const leavesOther = foot === stepping && other.planted;
    const isStill = rules.speedApart ? apart < rules.speedApart[limit] || (isSlow && !leavesOther) : isSlow;
    const isReady = foot.planted
      ? !(leavesOther && strain > rules.strain)
      : foot.age > LEAST_STEP_SECONDS || !other.planted;
    foot.setPlanted(isLow && isStill && isReady);
  }
}
