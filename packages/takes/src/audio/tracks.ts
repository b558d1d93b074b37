import { createReadStream } from "node:fs";
import { VOICE_RATE } from "@mien/api";
import { companionsOf } from "../edits.ts";
import { LATE_SECONDS } from "../format/block.ts";
import type { Take } from "../take.ts";
import { inspectWav, type SampleFormat, strideOf } from "./wav.ts";

const SAMPLES_A_READ = 2 ** 15;

export const VOICE_FORMAT: SampleFormat = { rate: VOICE_RATE, channels: 1, bits: 16, float: false };

/** Samples, of which the first is the `at`th from the take's 0. */
export interface Run {
  at: number;
  bytes: Uint8Array;
}

export interface AudioTrack {
  format: SampleFormat;
  /** The sound there is from one sample up to another, in order. Runs may reach beyond these, and leave holes. */
  runs(first: number, end: number): AsyncIterable<Run>;
}

/** The attached file if there is one, or else the recorded voice, or else null. */
export async function openAudio(take: Take): Promise<AudioTrack | null> {
  if (take.edits.audio) return wavTrack(companionsOf(take.path).audio, take.edits.audio.offset);
  return take.info.voice ? recordedTrack(take.blocks) : null;
}

/** A WAV file that starts `offset` seconds after 0, and when it ends. */
export async function wavTrack(path: string, offset = 0): Promise<AudioTrack & { until: number }> {
  const { format, start, bytes } = await inspectWav(path);
  const stride = strideOf(format);
  const shift = Math.round(offset * format.rate);
  return {
    format,
    until: offset + bytes / stride / format.rate,
    async *runs(first, end) {
      let at = Math.max(first, shift);
      const range = { start: start + (at - shift) * stride, end: start + Math.min(bytes, (end - shift) * stride) - 1 };
      if (range.start > range.end) return;
      for await (const read of createReadStream(path, { ...range, highWaterMark: SAMPLES_A_READ * stride })) {
        yield { at, bytes: read };
        at += read.length / stride;
      }
    },
  };
}

export function recordedTrack(blocks: Take["blocks"]): AudioTrack {
  return {
    format: VOICE_FORMAT,
    async *runs(first, end) {
      let expected = Number.NaN;
      for await (const block of blocks(first / VOICE_RATE - 1, [])) {
        for (const { t, samples } of block.voice) {
          // Rounding must not put a click between pieces that follow each other.
          const at = Math.abs(t * VOICE_RATE - expected) < 1 ? expected : Math.round(t * VOICE_RATE);
          if (at >= end) return;
          const count = samples.length >> 1;
          expected = at + count;
          yield { at, bytes: samples.subarray(0, 2 * count) };
        }
        if (block.end > end / VOICE_RATE + LATE_SECONDS) return;
      }
    },
  };
}
