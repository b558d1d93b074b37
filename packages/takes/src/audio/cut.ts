import type { Span } from "@mien/api";
import { UserError } from "@mien/core";
import type { AudioTrack } from "./tracks.ts";
import { MAX_WAV_BYTES, peakOf, sampleAt, strideOf, WAV_HEADER_BYTES, wavHeader } from "./wav.ts";

const SILENT_SAMPLES = 2 ** 14;

export interface WavCut {
  size: number;
  /** The file's bytes, or those from `start` up to `end`. */
  read(start?: number, end?: number): AsyncGenerator<Uint8Array>;
}

/** A WAV file that lasts exactly as long as a span of the take, with silence where there is no sound. */
export function cutWav(track: AudioTrack, { from, until }: Span): WavCut {
  const stride = strideOf(track.format);
  const first = Math.round(from * track.format.rate);
  const dataBytes = Math.max(0, Math.round((until - from) * track.format.rate)) * stride;
  const size = WAV_HEADER_BYTES + dataBytes;
  if (size > MAX_WAV_BYTES) {
    throw new UserError("AUDIO_TOO_LARGE", `${Math.round(until - from)} s of this audio exceed a WAV file's 4 GB.`, {
      hint: "Export a shorter span.",
    });
  }
  return {
    size,
    async *read(start = 0, end = size) {
      if (start < WAV_HEADER_BYTES) yield wavHeader(track.format, dataBytes).subarray(start, end);
      const [low, high] = [Math.max(0, start - WAV_HEADER_BYTES), end - WAV_HEADER_BYTES];
      let position = low - (low % stride);
      for await (const bytes of samplesOf(track, first + position / stride, first + Math.ceil(high / stride))) {
        yield bytes.subarray(Math.max(0, low - position), high - position);
        position += bytes.length;
      }
    },
  };
}

/** `count` samples of each channel from the `first`, interleaved in 16 bits, with silence where there is no sound. */
export async function readSamples(track: AudioTrack, first: number, count: number): Promise<Int16Array> {
  const { format } = track;
  const samples = new Int16Array(count * format.channels);
  let next = 0;
  for await (const bytes of samplesOf(track, first, first + count)) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length; at += format.bits / 8)
      samples[next++] = Math.max(-32768, Math.min(32767, Math.round(32768 * sampleAt(view, at, format))));
  }
  return samples;
}

/** The loudest sample, 0..1, in each of some equal steps of a span. */
export async function waveformOf(track: AudioTrack, { from, until }: Span, steps: number): Promise<Float32Array> {
  const { format } = track;
  const stride = strideOf(format);
  const first = Math.round(from * format.rate);
  const count = Math.round((until - from) * format.rate);
  const peaks = new Float32Array(steps);
  for await (const { at, bytes } of track.runs(first, first + count)) {
    const start = at - first;
    const end = Math.min(count, start + bytes.length / stride);
    for (let sample = Math.max(0, start); sample < end; ) {
      const step = Math.floor((sample * steps) / count);
      const next = Math.min(end, Math.max(sample + 1, Math.ceil(((step + 1) * count) / steps)));
      const peak = peakOf(bytes.subarray((sample - start) * stride, (next - start) * stride), format);
      peaks[step] = Math.max(peaks[step], peak);
      sample = next;
    }
  }
  return peaks;
}

/** Every sample from `first` up to `end`, once. */
export async function* samplesOf(track: AudioTrack, first: number, end: number): AsyncGenerator<Uint8Array> {
  if (end <= first) return;
  const stride = strideOf(track.format);
  const silence = Buffer.alloc(SILENT_SAMPLES * stride, track.format.bits === 8 ? 128 : 0);
  let next = first;
  function* silenceUntil(sample: number): Generator<Uint8Array> {
    while (next < sample) {
      const count = Math.min(sample - next, SILENT_SAMPLES);
      next += count;
      yield silence.subarray(0, count * stride);
    }
  }

  for await (const { at, bytes } of track.runs(first, end)) {
    yield* silenceUntil(Math.min(at, end));
    const runEnd = Math.min(at + bytes.length / stride, end);
    if (runEnd <= next) continue;
    yield bytes.subarray((next - at) * stride, (runEnd - at) * stride);
    next = runEnd;
  }
  yield* silenceUntil(end);
}
