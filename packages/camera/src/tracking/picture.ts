import type { Point } from "@mien/landmarks";
import type { Box, Size } from "./box.ts";

const THUMBNAIL_WIDTH = 320;
/** Of 255. A webcam's noise stays below this once the picture is scaled down. */
const CHANGED_LEVEL = 20;
/**
 * The share of a box that may have changed, times the seconds since a task last looked at it. So quick motion is tracked
 * on every picture, and slow motion on every second or third.
 */
const STALENESS = 0.006;
/** Seconds for which a result may stand in for pictures that look the same. */
const MAX_STILL = 0.3;
const CROP_PIXELS = 384;

/** A canvas to draw on. Without a GPU, one in plain memory is much quicker than an emulated one. */
export function createContext(width: number, height: number, onGpu: boolean): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: !onGpu });
  if (!context) throw new Error("The browser gave no canvas.");
  return context;
}

/** One moment's picture, with a small copy by which to tell what has moved since another. */
export class Picture implements Size {
  readonly width: number;
  readonly height: number;
  readonly #thumbnail: ImageData;

  constructor(
    readonly canvas: OffscreenCanvas,
    readonly t: number,
    small: OffscreenCanvasRenderingContext2D,
    /** Whether tracking must keep up with a camera. Otherwise nothing is spared. */
    readonly isLive: boolean,
  ) {
    ({ width: this.width, height: this.height } = canvas);
    const height = Math.ceil((THUMBNAIL_WIDTH * this.height) / this.width);
    Object.assign(small.canvas, { width: THUMBNAIL_WIDTH, height });
    small.imageSmoothingQuality = "medium";
    small.drawImage(canvas, 0, 0, THUMBNAIL_WIDTH, height);
    this.#thumbnail = small.getImageData(0, 0, THUMBNAIL_WIDTH, height);
  }

  /** Whether what a task found in the box of the earlier picture will still do. */
  isStill(box: Box, earlier: Picture | null): boolean {
    if (!this.isLive || !earlier || this.t - earlier.t > MAX_STILL) return false;
    const { data, width, height } = this.#thumbnail;
    const before = earlier.#thumbnail.data;
    const span = (middle: number, end: number): number[] =>
      [-0.5, 0.5].map((side) =>
        Math.min(Math.max(Math.round(((middle + side * box.size) * width) / this.width), 0), end),
      );
    const [[left, right], [top, bottom]] = [span(box.x, width), span(box.y, height)];
    let changed = 0;
    for (let y = top; y < bottom; y++) {
      for (let green = 4 * (y * width + left) + 1, x = left; x < right; x++, green += 4) {
        if (Math.abs(data[green] - before[green]) > CHANGED_LEVEL) changed++;
      }
    }
    return changed * (this.t - earlier.t) <= STALENESS * (right - left) * (bottom - top);
  }
}

/** The part of the picture that a task is shown. The detectors are made for close range, and miss what is small. */
export class Crop {
  box: Box = { x: 0, y: 0, size: 1 };
  readonly #context: OffscreenCanvasRenderingContext2D;

  constructor(onGpu: boolean) {
    this.#context = createContext(CROP_PIXELS, CROP_PIXELS, onGpu);
  }

  /** Moves no more than it must to stay near `wanted`, since a task looks for its subject where it last saw it. */
  follow(wanted: Box): void {
    const within = (value: number, middle: number, slack: number): number =>
      Math.min(Math.max(value, middle - slack), middle + slack);
    const { x, y, size } = this.box;
    const pan = (from: number, to: number): number => within(within(from, to, 0.08 * size), from, 0.15 * size);
    this.box = {
      x: pan(x, wanted.x),
      y: pan(y, wanted.y),
      size: within(within(size, wanted.size, 0.2 * size), size, 0.03 * size),
    };
  }

  /** Painting over something is the one way to make a task look for something else. */
  draw(picture: Picture, covered?: Box): OffscreenCanvas {
    const context = this.#context;
    const { x, y, size } = this.box;
    const zoom = CROP_PIXELS / size;
    context.setTransform(zoom, 0, 0, zoom, CROP_PIXELS / 2 - zoom * x, CROP_PIXELS / 2 - zoom * y);
    context.fillRect(x - size, y - size, 2 * size, 2 * size);
    context.drawImage(picture.canvas, 0, 0);
    if (covered) {
      context.beginPath();
      context.arc(covered.x, covered.y, covered.size / 2, 0, 2 * Math.PI);
      context.fill();
    }
    return context.canvas;
  }

  /** Turns points of the crop into points of the whole picture. */
  uncrop(points: readonly Point[], { width, height }: Size): Point[] {
    const { x, y, size } = this.box;
    return points.map((point) => ({
      ...point,
      x: (x + (point.x - 0.5) * size) / width,
      y: (y + (point.y - 0.5) * size) / height,
      z: (point.z * size) / width,
    }));
  }
}

/** The square that holds all of a picture. */
export const wholeOf = ({ width, height }: Size): Box => ({
  x: width / 2,
  y: height / 2,
  size: Math.max(width, height),
});
