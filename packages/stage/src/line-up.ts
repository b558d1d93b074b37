import type { Framing } from "./framing.ts";
import type { Performer } from "./performer.ts";

/** Between shoulders, in metres. Whole bodies need room to move. */
const GAPS: Record<Framing, number> = { face: 0, bust: 0.08, full: 0.6 };

/** Stands performers side by side about the origin. Close shots bring their heads level. */
export function lineUp(performers: Performer[], framing: Framing): void {
  const headLevel = ({ shots }: Performer): number => (shots.face.min.y + shots.face.max.y) / 2;
  const room = (performer: Performer): number =>
    Math.max(performer.width, performer.shots.face.max.x - performer.shots.face.min.x) + GAPS[framing];
  let x = -performers.reduce((sum, performer) => sum + room(performer), 0) / 2;
  for (const performer of performers) {
    const lift = framing === "full" ? 0 : headLevel(performers[0]) - headLevel(performer);
    performer.spot.position.set(x + room(performer) / 2, lift, 0);
    x += room(performer);
  }
}
