import type { PoseLandmarks } from "@mien/landmarks";
import { type Box, boxAround, distance, type Size, scaled } from "./box.ts";
import { Crop, type Picture, wholeOf } from "./picture.ts";
import type { Tasks } from "./tasks.ts";

/** Someone who looks this much smaller than the performer last did is further back in the room. */
const SMALLER = 0.7;
/** Seconds for which such a person must stand in the middle of the picture to become the performer. */
const SETTLING = 3;
const VISIBLE = 0.5;

/** Where a person's parts are, for the other tasks to look. */
export interface Figure {
  pose: PoseLandmarks;
  /** At the neck, and as large as the shoulders are wide, whichever way they face. */
  chest: Box;
  head: Box;
  /** Those that are in view. */
  hands: Box[];
}

function figureOf(pose: PoseLandmarks, size: Size): Figure {
  const { points } = pose;
  const [left, right] = [points[11], points[12]];
  const shoulders = boxAround([left, right], size);
  const face = boxAround(points.slice(0, 11), size);
  // Seen from the side, the shoulders close up and the neck keeps its length.
  const width = Math.max(shoulders.size, 1.4 * distance(face, shoulders));
  const hands = [15, 16].flatMap((wrist) => {
    const { x, y, visibility = 0 } = points[wrist];
    const hand = { ...boxAround([points[wrist], points[wrist + 2], points[wrist + 4]], size), size: 0.5 * width };
    const isInside = (x: number, y: number): boolean => x > 0 && x < 1 && y > 0 && y < 1;
    const isInView = isInside(hand.x / size.width, hand.y / size.height) || (isInside(x, y) && visibility > VISIBLE);
    return isInView ? [hand] : [];
  });
  return {
    pose,
    chest: { ...shoulders, size: width },
    head: { ...face, size: Math.max(0.5 * width, face.size) },
    hands,
  };
}

/** Follows the performer's pose, and nobody else's. */
export class PoseFinder {
  /** The performer in the picture that was last looked at. */
  figure: Figure | null = null;
  /** Whether that picture had only someone else. */
  sawStranger = false;
  #seen: Picture | null = null;
  /** The performer's chest when they were last in view. */
  #known: Box | null = null;
  #waiting: { chest: Box; since: number } | null = null;
  readonly #crop: Crop;

  constructor(
    private readonly detect: Tasks["pose"],
    onGpu: boolean,
  ) {
    this.#crop = new Crop(onGpu);
  }

  /** Seconds since it last looked. */
  age({ t }: Picture): number {
    return t - (this.#seen?.t ?? Number.NEGATIVE_INFINITY);
  }

  find(picture: Picture): PoseLandmarks | null {
    const { figure } = this;
    const parts = figure ? [scaled(figure.chest, 1.5), ...figure.hands] : [wholeOf(picture)];
    if (parts.every((box) => picture.isStill(box, this.#seen))) return figure?.pose ?? null;
    this.#seen = picture;
    this.#crop.box = wholeOf(picture);
    let found = this.#look(picture);
    this.sawStranger = false;
    if (found && !this.#isPerformer(found, picture)) {
      const stranger = found;
      const covered = scaled(stranger.chest, 2);
      found = this.#look(picture, covered);
      if (!found || !this.#isPerformer(found, picture)) found = this.#takesOver(stranger, picture) ? stranger : null;
      this.sawStranger = !found;
    }
    if (!this.sawStranger) this.#waiting = null;
    this.figure = found;
    this.#known = found?.chest ?? this.#known;
    return found?.pose ?? null;
  }

  #look(picture: Picture, covered?: Box): Figure | null {
    const { landmarks, worldLandmarks } = this.detect(this.#crop.draw(picture, covered), picture.t);
    if (landmarks.length === 0) return null;
    return figureOf({ points: this.#crop.uncrop(landmarks[0], picture), world: worldLandmarks[0] }, picture);
  }

  #isPerformer({ chest }: Figure, picture: Picture): boolean {
    const known = this.#known;
    if (!known) return isCentral(chest, picture);
    return chest.size > SMALLER * known.size && (isCentral(chest, picture) || distance(chest, known) < known.size);
  }

  /** Whether the only person in view should be followed after all. */
  #takesOver({ chest }: Figure, picture: Picture): boolean {
    if (!this.#known || chest.size > SMALLER * this.#known.size) return true;
    if (!this.#waiting || distance(chest, this.#waiting.chest) > chest.size)
      this.#waiting = { chest, since: picture.t };
    return isCentral(chest, picture) && picture.t - this.#waiting.since > SETTLING;
  }
}

const isCentral = ({ x }: Box, { width }: Size): boolean => Math.abs(x / width - 0.5) < 0.25;
