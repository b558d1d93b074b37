import type { Foot } from "./foot.ts";

// In metres and seconds. Each pair is the limit for planting and the wider one for letting go.
const HEIGHT = [0.035, 0.06] as const;
const SPEED_APART = [0.4, 0.8] as const;
/** Planted ankles drift through ARKit's world at up to 0.8 m/s. */
const SPEED = [1, 1.5] as const;
/** How far the feet may move against each other before one of them has to step. */
const STRAIN = 0.2;
const LEAST_STEP_SECONDS = 0.15;

/**
 * Decides which feet stand on the `ground`. A tracker's drift moves both feet alike, so a step shows in how they move
 * against each other, not through the world. Only where the source's world can be trusted does fast sliding count.
 */
export function updateContacts(feet: readonly Foot[], ground: number, trustsWorld: boolean): void {
  const [left, right] = feet;
  const apart = left.velocity.distanceTo(right.velocity);
  const strain = Math.hypot(left.shift.x - right.shift.x, left.shift.z - right.shift.z);
  // A centimetre of height says as much about which foot is stepping as 0.1 m/s does.
  const stepping =
    left.velocity.length() - right.velocity.length() + 10 * (left.height - right.height) > 0 ? left : right;

  for (const foot of feet) {
    const other = foot === left ? right : left;
    const limit = Number(foot.planted);
    const isLow = foot.height - ground < HEIGHT[limit];
    const isSliding = foot.velocity.length() > SPEED[limit];
    if (foot.planted) {
      const steps = foot === stepping && other.planted && (apart > SPEED_APART[limit] || strain > STRAIN);
      foot.setPlanted(
        isLow && !steps && !(isSliding && (trustsWorld || (foot === stepping && apart > SPEED_APART[limit]))),
      );
    } else {
      const rests =
        apart < SPEED_APART[limit] ? !(isSliding && trustsWorld) : !other.planted && !isSliding && foot !== stepping;
      foot.setPlanted(isLow && rests && (foot.age > LEAST_STEP_SECONDS || !other.planted));
    }
  }
}

/** Plants the feet that are on the `ground` in a first frame. */
export function startContacts(feet: readonly Foot[], ground: number): void {
  for (const foot of feet) foot.setPlanted(foot.height - ground < HEIGHT[1]);
}
