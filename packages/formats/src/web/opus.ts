import { Decoder, Encoder } from "@evan/opus/wasm/index.mjs";
import { messageOf, Resampler, UserError } from "@mien/core";
import { type AudioTrack, readSamples } from "@mien/takes";
import {
  BufferSource,
  BufferTarget,
  EncodedAudioPacketSource,
  EncodedPacket,
  EncodedPacketSink,
  Input,
  Output,
  WEBM,
  WebMOutputFormat,
} from "mediabunny";

const RATE = 48_000;
const FULL_SCALE = 32_767;
/** 60 ms, Opus's longest frame, since WebM spends six bytes on each. */
const PACKET_SAMPLES = 2880;
const STRETCH_SAMPLES = 256 * PACKET_SAMPLES;
/** By channels. One is a voice, which is whole at this rate. Two may be music. */
const BITS_A_SECOND = { 1: 24_000, 2: 64_000 };
/** From libopus's opus_defines.h. */
const [SET_BITRATE, SET_COMPLEXITY, GET_LOOKAHEAD] = [4002, 4010, 4027];
/** Of 10. Past this, encoding takes twice as long for no gain in speech. */
const COMPLEXITY = 5;
/** A decoder needs this many seconds to settle after a seek. */
const PRE_ROLL = 0.2;

/** `seconds` of a track from `from`, as a WebM file of Opus. Of more than two channels it keeps the first two. */
export async function encodeVoice(
  track: AudioTrack,
  from: number,
  seconds: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const channels = track.format.channels > 1 ? 2 : 1;
  const encoder = new Encoder({ channels, sample_rate: RATE, application: "audio" });
  encoder.ctl(SET_BITRATE, BITS_A_SECOND[channels]);
  encoder.ctl(SET_COMPLEXITY, COMPLEXITY);
  const delay = encoder.ctl(GET_LOOKAHEAD);
  const decoderConfig = {
    codec: "opus",
    sampleRate: RATE,
    numberOfChannels: channels,
    description: opusHead(channels, delay),
  };
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const source = new EncodedAudioPacketSource("opus");
  output.addAudioTrack(source);
  await output.start();
  let at = -delay;
  for await (const samples of packetsOf(track, from, channels)) {
    signal?.throwIfAborted();
    await source.add(new EncodedPacket(encoder.encode(samples), "key", at / RATE, PACKET_SAMPLES / RATE), {
      decoderConfig,
    });
    at += PACKET_SAMPLES;
    if (at >= seconds * RATE) break;
  }
  await output.finalize();
  return new Uint8Array(output.target.buffer ?? []);
}

/** RFC 7845, section 5.1. */
function opusHead(channels: number, delay: number): Buffer {
  const head = Buffer.alloc(19);
  head.write("OpusHead\x01");
  head.writeUInt8(channels, 9);
  head.writeUInt16LE(delay, 10);
  head.writeUInt32LE(RATE, 12);
  return head;
}

/** The track at Opus's rate, with its channels interleaved. Silence follows it for ever. The array is reused. */
async function* packetsOf(track: AudioTrack, from: number, channels: number): AsyncGenerator<Int16Array> {
  const { rate, channels: stride } = track.format;
  const resamplers = Array.from({ length: channels }, () => new Resampler(rate, RATE));
  // A take's reader looks a second back, so it is asked for long stretches.
  const count = Math.ceil((STRETCH_SAMPLES * Math.min(1, rate / RATE)) / stride);
  const packetLength = channels * PACKET_SAMPLES;
  const piece = new Float32Array(count);
  const waiting = new Int16Array(channels * Math.ceil(((count + 1) * RATE) / rate) + packetLength);
  for (let first = Math.round(from * rate), length = 0; ; first += count) {
    const read = await readSamples(track, first, count);
    let end = length;
    for (const [channel, resampler] of resamplers.entries()) {
      for (let i = 0; i < count; i++) piece[i] = read[i * stride + channel];
      end = length;
      const add = (sample: number): void => {
        waiting[end + channel] = Math.round(Math.max(-FULL_SCALE, Math.min(FULL_SCALE, sample)));
        end += channels;
      };
      if (rate === RATE) for (let i = 0; i < count; i++) add(piece[i]);
      else resampler.push(piece, add);
    }
    length = end % packetLength;
    for (let at = 0; at < end - length; at += packetLength) yield waiting.subarray(at, at + packetLength);
    waiting.copyWithin(0, end - length, end);
  }
}

/** Opens what `encodeVoice` wrote. `subject` names the file that it is in. */
export async function decodeVoice(webm: Uint8Array, subject: string): Promise<AudioTrack> {
  const damaged = (cause: unknown): never => {
    throw new UserError(
      "MIEN_INVALID",
      `The voice in ${subject} is damaged: ${messageOf(cause).replace(/\.?$/, ".")}`,
      {
        hint: "Export it again. Its motion may still convert, to a format without sound.",
        cause,
      },
    );
  };
  const track = await new Input({ source: new BufferSource(webm), formats: [WEBM] })
    .getPrimaryAudioTrack()
    .catch(damaged);
  const config = await track?.getDecoderConfig().catch(damaged);
  const channels = config?.numberOfChannels;
  if (!track || config?.codec !== "opus" || (channels !== 1 && channels !== 2))
    return damaged("it is not Opus of one or two channels.");
  const packets = new EncodedPacketSink(track);
  return {
    format: { rate: RATE, channels, bits: 16, float: false },
    async *runs(first, end) {
      try {
        const decoder = new Decoder({ channels, sample_rate: RATE });
        const start = (await packets.getPacket(first / RATE - PRE_ROLL)) ?? undefined;
        // WebM rounds times to a millisecond, so samples are counted.
        let at: number | undefined;
        for await (const { data, timestamp } of packets.packets(start)) {
          at ??= Math.round(timestamp * RATE);
          if (!(at < end)) return;
          const bytes = decoder.decode(data);
          yield { at, bytes };
          at += bytes.length / (2 * channels);
        }
      } catch (cause) {
        damaged(cause);
      }
    },
  };
}
