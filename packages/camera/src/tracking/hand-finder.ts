import type { HandLandmarks } from "@mien/landmarks";
import { type Box, boxAround, distance, type Size, scaled } from "./box.ts";
import { Crop, type Picture } from "./picture.ts";
import type { Figure } from "./pose-finder.ts";
import type { Tasks } from "./tasks.ts";

/** The crop's side, in hands. */
const MARGIN = 3;
/** The wrist and the knuckles. */
const PALM = [0, 1, 5, 9, 13, 17];
/** Two results whose points are this near, in hands, are of one hand. */
const SAME_HAND = 0.2;
/** A hand this far from both of the pose's, in shoulder widths, is someone else's. */
const REACH = 1;
/** A hand that was lost is looked for eagerly for this many seconds, as it may only have been blurred. */
const EAGER = 0.3;
const SEARCH_INTERVAL = { eager: 0.05, usual: 0.15 };

interface Hand extends HandLandmarks {
  box: Box;
}

/** One hand task, and the hand of either side that it follows. */
class Follower {
  hand: Hand | null = null;
  #seen: Picture | null = null;
  #foundAt = Number.NEGATIVE_INFINITY;
  readonly #crop: Crop;

  constructor(
    private readonly detect: Tasks["hands"][number],
    onGpu: boolean,
  ) {
    this.#crop = new Crop(onGpu);
  }

  follow(picture: Picture, leastSize: number): void {
    if (!this.hand || picture.isStill(scaled(this.hand.box, 1.2), this.#seen)) return;
    const { box } = this.hand;
    this.#crop.follow({ ...box, size: MARGIN * Math.max(box.size, leastSize) });
    this.#look(picture);
  }

  search(picture: Picture, place: Box, other: Hand | null): void {
    const interval = picture.t - this.#foundAt < EAGER ? SEARCH_INTERVAL.eager : SEARCH_INTERVAL.usual;
    const isTooSoon = picture.isLive && this.#seen && picture.t - this.#seen.t < interval;
    if (isTooSoon || picture.isStill(place, this.#seen)) return;
    this.#crop.box = scaled(place, MARGIN);
    const palm = other && PALM.map((point) => other.points[point]);
    this.#look(picture, palm ? scaled(boxAround(palm, picture), 1.2) : undefined);
  }

  #look(picture: Picture, covered?: Box): void {
    const { landmarks, worldLandmarks, handedness } = this.detect(this.#crop.draw(picture, covered), picture.t);
    this.#seen = picture;
    this.hand = null;
    if (landmarks.length === 0) return;
    const points = this.#crop.uncrop(landmarks[0], picture);
    const [{ categoryName, score }] = handedness[0];
    const side = categoryName === "Left" ? "left" : "right";
    this.hand = { points, world: worldLandmarks[0], side, score, box: boxAround(points, picture) };
    this.#foundAt = picture.t;
  }
}

/** Follows the performer's hands, and looks for a missing one only where the pose has it in view. */
export class HandFinder {
  readonly #followers: Follower[];

  constructor(tasks: Tasks["hands"], onGpu: boolean) {
    this.#followers = tasks.map((detect) => new Follower(detect, onGpu));
  }

  find(picture: Picture, figure: Figure | null): HandLandmarks[] {
    const followers = this.#followers;
    const width = figure?.chest.size ?? 0;
    for (const follower of followers) follower.follow(picture, 0.5 * width);
    this.#dropWrong(picture, figure);
    for (const [i, follower] of followers.entries()) {
      if (follower.hand || !figure) continue;
      const other = followers[1 - i].hand;
      const places = other ? unclaimed(figure, other) : figure.hands.slice(i, i + 1);
      if (places.length > 0) follower.search(picture, places[0], other);
    }
    this.#dropWrong(picture, figure);
    return followers.flatMap(({ hand }) => hand ?? []).map(({ box: _, ...hand }) => hand);
  }

  /** Whether it follows as many hands as the figure has in view. */
  hasAll(figure: Figure | null): boolean {
    return !!figure && this.#followers.filter(({ hand }) => hand).length >= figure.hands.length;
  }

  #dropWrong(size: Size, figure: Figure | null): void {
    for (const follower of this.#followers) {
      const { hand } = follower;
      if (hand && !(figure && isOwn(hand, figure, size))) follower.hand = null;
    }
    const [first, second] = this.#followers;
    if (first.hand && second.hand && isSame(first.hand, second.hand, size)) {
      (first.hand.score < second.hand.score ? first : second).hand = null;
    }
  }
}

/** The pose's hand that is not the one being followed, if that is in view. */
function unclaimed({ hands }: Figure, { box }: Hand): Box[] {
  const [nearest, ...others] = hands.toSorted((a, b) => distance(a, box) - distance(b, box));
  return nearest && others.length === 0 && distance(nearest, box) > 2 * nearest.size ? [nearest] : others;
}

function isOwn({ box }: Hand, { chest, pose }: Figure, size: Size): boolean {
  const reach = REACH * chest.size + box.size / 2;
  return [15, 16].some((wrist) => distance(box, boxAround([pose.points[wrist]], size)) < reach);
}

function isSame(a: Hand, b: Hand, { width, height }: Size): boolean {
  const gaps = a.points.map(({ x, y }, i) => Math.hypot((x - b.points[i].x) * width, (y - b.points[i].y) * height));
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length < SAME_HAND * Math.max(a.box.size, b.box.size);
}
