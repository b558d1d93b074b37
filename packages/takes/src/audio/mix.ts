import { type Span, VOICE_RATE } from "@mien/api";
import { Resampler } from "@mien/core";
import { MathUtils } from "three";
import { samplesOf, waveformOf } from "./cut.ts";
import { type AudioTrack, VOICE_FORMAT } from "./tracks.ts";
import { toMono } from "./wav.ts";

/** Seconds that are read past the end, which the resampler lags by. */
const OVERRUN = 0.02;
/** A room and a keyboard do not reach this peak in so many steps of a tenth of a second. */
const SPOKEN_PEAK = 0.05;
const SPOKEN_STEPS = 3;

/** The sum of tracks in the format of a recorded voice. Each is `ahead` of the result by its own number of seconds. */
export function mixAsVoice(tracks: { track: AudioTrack; ahead?: number }[]): AudioTrack {
  return {
    format: VOICE_FORMAT,
    async *runs(first, end) {
      const inputs = tracks.map(({ track, ahead = 0 }) => ({
        chunks: monoOf(track, { from: first / VOICE_RATE + ahead, until: end / VOICE_RATE + ahead + OVERRUN }),
        unread: new Float32Array(0) as Float32Array,
      }));
      try {
        for (let at = first; at < end; ) {
          for (const input of inputs)
            while (input.unread.length === 0) input.unread = (await input.chunks.next()).value;
          const count = Math.min(end - at, ...inputs.map(({ unread }) => unread.length));
          const bytes = Buffer.alloc(2 * count);
          for (let i = 0; i < count; i++) {
            let sum = 0;
            for (const { unread } of inputs) sum += unread[i];
            bytes.writeInt16LE(MathUtils.clamp(Math.round(32768 * sum), -32768, 32767), 2 * i);
          }
          for (const input of inputs) input.unread = input.unread.subarray(count);
          yield { at, bytes };
          at += count;
        }
      } finally {
        await Promise.all(inputs.map(({ chunks }) => chunks.return(undefined)));
      }
    },
  };
}

/** The mean of the channels, at `VOICE_RATE`. */
async function* monoOf(track: AudioTrack, { from, until }: Span): AsyncGenerator<Float32Array> {
  const { format } = track;
  const resampler = format.rate === VOICE_RATE ? null : new Resampler(format.rate, VOICE_RATE);
  for await (const bytes of samplesOf(track, Math.round(from * format.rate), Math.round(until * format.rate))) {
    const mono = toMono(bytes, format).map((sum) => sum / format.channels);
    const resampled: number[] = [];
    resampler?.push(mono, (sample) => resampled.push(sample));
    yield resampler ? Float32Array.from(resampled) : mono;
  }
}

export async function hasSpeech(track: AudioTrack, span: Span): Promise<boolean> {
  const peaks = await waveformOf(track, span, Math.ceil(10 * (span.until - span.from)));
  return peaks.filter((peak) => peak > SPOKEN_PEAK).length >= SPOKEN_STEPS;
}
