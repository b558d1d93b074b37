import type { Framing, Place } from "@mien/settings";
import { type Box3, Vector3 } from "three";
import type { Performer } from "./performer.ts";

/** Between shoulders, in metres. Whole bodies need room to move. */
const GAPS: Record<Framing, number> = { face: 0, bust: 0.08, full: 0.6 };
/** In metres. */
const SHIN_HEIGHT = 0.25;

const IN_LINE: Place = { x: 0, z: 0, turn: 0 };

/** Stands performers side by side about the origin, and then moves each by their place. Close shots bring heads level. */
export function arrangeRow(cast: Map<string, Performer>, framing: Framing, places: Record<string, Place>): void {
  const performers = [...cast.values()];
  const headLevel = ({ shots }: Performer): number => (shots.face.min.y + shots.face.max.y) / 2;
  const room = (performer: Performer): number =>
    Math.max(performer.width, performer.shots.face.max.x - performer.shots.face.min.x) + GAPS[framing];
  let x = -performers.reduce((sum, performer) => sum + room(performer), 0) / 2;
  for (const [name, performer] of cast) {
    const lift = framing === "full" ? 0 : headLevel(performers[0]) - headLevel(performer);
    performer.moveTo(
      new Vector3(x + room(performer) / 2, lift, 0),
      Object.hasOwn(places, name) ? places[name] : IN_LINE,
    );
    x += room(performer);
  }
}

/** A bust alone may lose both arms to the picture's edges, but at the end of a row it would lose just one. */
export function widenForArms({ min, max }: Box3, { width }: Performer): void {
  const margin = Math.max(0, width + GAPS.bust - (max.x - min.x)) / 2;
  min.x -= margin;
  max.x += margin;
}

/** Widens a box on one side, until `x` is its middle. */
export function centreOn({ min, max }: Box3, x: number): void {
  const half = Math.max(max.x - x, x - min.x);
  min.x = x - half;
  max.x = x + half;
}

/** Raises a row's close shot where a tall picture would show that the shorter performers are off the ground. */
export function hideFeet({ min, max }: Box3, performers: Iterable<Performer>, aspect: number): void {
  let shins = Number.NEGATIVE_INFINITY;
  for (const { spot } of performers) shins = Math.max(shins, spot.position.y + SHIN_HEIGHT);
  const pictureBottom = (min.y + max.y - (max.x - min.x) / aspect) / 2;
  const rise = Math.max(0, Math.min(shins, min.y) - pictureBottom);
  min.y += rise;
  max.y += rise;
}
