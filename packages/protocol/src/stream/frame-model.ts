import { damagedStream } from "./damaged-stream.ts";
import * as Q from "./quantise.ts";
import type { RangeCoder } from "./range-coder.ts";
import { codeResidual } from "./residual-code.ts";

/** A whole number of these fits a frame at 24, 25, 30, 50, 60 and 120 fps. */
export const TICKS_PER_SECOND = 2400;

/** One performer's frames since a key frame, as the encoder and the decoder both know them. */
export class FrameModel {
  shape = 0;
  /** Since the key frame. */
  ticks = 0;
  readonly levels = new Int32Array(Q.CHANNEL_COUNT);
  private interval = 0;
  private readonly speed = new Int32Array(Q.CHANNEL_COUNT);
  private readonly scale = new Float32Array(Q.CHANNEL_COUNT);

  codeKey(coder: RangeCoder, shape: number, levels: Int32Array): void {
    this.shape = coder.bits(shape, 7);
    if (this.shape >= Q.SHAPE_COUNT) throw damagedStream(`a key frame has the unknown shape ${this.shape}`);
    this.ticks = 0;
    this.interval = 40;
    for (let c = 0; c < Q.CHANNEL_COUNT; c++) if (this.has(c)) this.levels[c] = codeResidual(coder, levels[c], 100);
    this.speed.fill(0);
    this.scale.fill(2);
  }

  codeNext(coder: RangeCoder, ticks: number, levels: Int32Array): void {
    this.interval += codeResidual(coder, ticks - this.ticks - this.interval, 1);
    this.ticks += this.interval;
    for (let c = 0; c < Q.CHANNEL_COUNT; c++) {
      if (!this.has(c)) continue;
      const miss = codeResidual(coder, levels[c] - this.levels[c] - this.speed[c], this.scale[c]);
      this.speed[c] += miss;
      this.levels[c] += this.speed[c];
      this.scale[c] += (Math.abs(miss) - this.scale[c]) / 4;
    }
  }

  private has(c: number): boolean {
    return (
      c < Q.HEAD ||
      (this.shape & (c < Q.HEAD_POSITION ? Q.HAS_HEAD : c < Q.BODY_POSITION ? Q.HAS_HEAD_POSITION : Q.HAS_BODY)) !== 0
    );
  }
}
