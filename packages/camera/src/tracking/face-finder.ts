import type { FaceLandmarks } from "@mien/landmarks";
import { type Box, boxAround, distance, scaled } from "./box.ts";
import { Crop, type Picture } from "./picture.ts";
import type { Tasks } from "./tasks.ts";

/** The crop's side, in heads. */
const MARGIN = 2.2;

/** Follows one face through a crop around it. */
export class FaceFinder {
  /** Where the face was in the last picture. */
  box: Box | null = null;
  readonly #crop: Crop;

  constructor(
    private readonly detect: Tasks["face"],
    onGpu: boolean,
  ) {
    this.#crop = new Crop(onGpu);
  }

  /** `head` is where the performer's head is thought to be. */
  find(picture: Picture, head: Box | null): FaceLandmarks | null {
    const { box } = this;
    if (box && (!head || distance(box, head) < Math.max(box.size, head.size))) this.#crop.follow(scaled(box, MARGIN));
    else if (head) this.#crop.box = scaled(head, MARGIN);
    else
      this.#crop.box = { x: picture.width / 2, y: picture.height / 2, size: Math.min(picture.width, picture.height) };
    const result = this.detect(this.#crop.draw(picture), picture.t);
    if (result.faceLandmarks.length === 0) return this.lose();
    const points = this.#crop.uncrop(result.faceLandmarks[0], picture);
    this.box = boxAround(points, picture);
    const scores = result.faceBlendshapes[0].categories.map(({ categoryName, score }) => [categoryName, score]);
    return { points, scores: Object.fromEntries(scores) };
  }

  lose(): null {
    this.box = null;
    return null;
  }
}
