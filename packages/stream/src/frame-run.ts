import { createFrame, type Frame } from "@mien/core";
import { damagedStream } from "./binary-messages.ts";
import { FrameModel, TICKS_PER_SECOND } from "./frame-model.ts";
import { CHANNEL_COUNT, quantizeFrame, restoreFrame, shapeOf } from "./quantize.ts";
import { RangeDecoder, RangeEncoder } from "./range-coder.ts";
import { SECTION_KINDS } from "./sections.ts";

// A run is a key frame and the frames after it, under the stream's models. A stream ends its range coder for every
// record and every section, so that each can be sent alone. A file need not, which saves a quarter of the bytes.

export const MAX_RUN_FRAMES = 600;
const MAX_RUN_SECONDS = 10;
/** Past a frame with every channel and name at its worst. */
const MAX_FRAME_BYTES = 80 * 1024;

export interface Run {
  /** Of the key frame. */
  t: number;
  count: number;
  /** A bit for each of `SECTION_KINDS` that its frames hold. */
  sections: number;
  bytes: Uint8Array;
}

export const ALL_SECTIONS = 2 ** SECTION_KINDS.length - 1;

const modelsOf = (sections: number) =>
  SECTION_KINDS.flatMap((kind, bit) => ((sections >> bit) & 1 ? kind.createModel() : []));

let scratch: Uint8Array | undefined;

/** Codes as many of one performer's frames as a run can hold, from the first. They are in the order of their times. */
export function encodeRun(frames: readonly Frame[]): Run {
  const [{ t }, shape] = [frames[0], shapeOf(frames[0])];
  const end = frames.findIndex(
    (frame, index) => index === MAX_RUN_FRAMES || frame.t - t >= MAX_RUN_SECONDS || shapeOf(frame) !== shape,
  );
  const alike = end < 0 ? frames : frames.slice(0, end);
  const sections = SECTION_KINDS.reduce((bits, kind, bit) => (alike.some(kind.isIn) ? bits | (1 << bit) : bits), 0);
  const [model, models, levels] = [new FrameModel(), modelsOf(sections), new Int32Array(CHANNEL_COUNT)];
  scratch ??= new Uint8Array(16 * MAX_FRAME_BYTES);
  const coder = new RangeEncoder(scratch);
  coder.begin(0);
  let count = 0;
  for (const frame of alike) {
    if (coder.end + MAX_FRAME_BYTES > scratch.length || models.some((section) => section.overflows?.(frame))) break;
    quantizeFrame(levels, frame);
    if (count++ === 0) model.codeKey(coder, shape, levels);
    else model.codeNext(coder, Math.round((frame.t - t) * TICKS_PER_SECOND), levels);
    for (const section of models) section.code(coder, model.ticks, frame);
  }
  return { t, count, sections, bytes: scratch.slice(0, coder.finish()) };
}

/** Damaged bytes give wrong but possible frames, or else a `UserError`. */
export function decodeRun({ t, count, sections, bytes }: Run, performer: string): Frame[] {
  const [model, models, coder] = [new FrameModel(), modelsOf(sections), new RangeDecoder(bytes, 0)];
  let ticks = 0;
  return Array.from({ length: count }, (_, index) => {
    if (index === 0) model.codeKey(coder, 0, model.levels);
    else model.codeNext(coder, 0, model.levels);
    if (model.ticks < ticks || model.ticks > MAX_RUN_SECONDS * TICKS_PER_SECOND)
      throw damagedStream("its times are out of order");
    ticks = model.ticks;
    const frame = createFrame(performer, t + ticks / TICKS_PER_SECOND);
    restoreFrame(frame, model.shape, model.levels);
    for (const section of models) {
      section.code(coder, ticks);
      section.restore(frame);
    }
    return frame;
  });
}
