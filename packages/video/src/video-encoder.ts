import type { VideoPlan } from "@mien/api";
import { UserError } from "@mien/core";
import {
  AudioSample,
  AudioSampleSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  StreamTarget,
  type StreamTargetChunk,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";
import type { Encoder, WriteAt } from "./encoder.ts";
import { toYuv, YUV_SPACE } from "./yuv.ts";

/** Those that common players and editors open, the better first. */
const CODECS = {
  mp4: { video: ["avc"], audio: "aac" },
  webm: { video: ["vp9", "vp8"], audio: "opus" },
} as const;
const OPAQUE_QUALITY = new Quality("very-high");
/** Past the top of the scale, at which what should be clear or solid is still off by a few steps. */
const TRANSPARENT_QUALITY = new Quality(1.3);
const BITS_A_CHANNEL = 96_000;
/** Sound at any other rate is resampled to the first. */
const SOUND_RATES = [48_000, 44_100, 32_000, 24_000, 22_050, 16_000];
/** Of AAC, with room to spare. */
const MAX_PACKETS_A_SECOND = 50;
const CHUNK_BYTES = 2 ** 20;

/** Encodes an MP4 or a WebM, and waits whenever the encoder or `write` is behind. */
export async function videoEncoder(plan: VideoPlan, write: WriteAt): Promise<Encoder> {
  const { width, height, fps, frameCount, transparent, sound } = plan;
  const isMp4 = plan.format === "mp4";
  const codecs = isMp4 ? CODECS.mp4 : CODECS.webm;
  const quality = transparent ? TRANSPARENT_QUALITY : OPAQUE_QUALITY;
  const codec = await getFirstEncodableVideoCodec([...codecs.video], { width, height, quality });
  if (!codec) throw cannotEncode(plan);

  const sink = new WritableStream<StreamTargetChunk>({ write: ({ data, position }) => write(data, position) });
  const output = new Output({
    // With its index at the start, an MP4 plays while it downloads.
    format: isMp4 ? new Mp4OutputFormat({ fastStart: "reserve" }) : new WebMOutputFormat(),
    target: new StreamTarget(sink, { chunked: true, chunkSize: CHUNK_BYTES }),
  });
  const pictures = new VideoSampleSource({ codec, quality, alpha: transparent ? "keep" : "discard" });
  output.addVideoTrack(pictures, { frameRate: fps, maximumPacketCount: frameCount });
  const samples = sound && (await soundSource(codecs.audio, sound));
  if (samples)
    output.addAudioTrack(samples, { maximumPacketCount: Math.ceil(frameCount / fps + 1) * MAX_PACKETS_A_SECOND });
  await output.start();

  const rgba = new Uint8Array(4 * width * height);
  const yuv = new Uint8Array((transparent ? 2.5 : 1.5) * width * height);
  const layout = {
    format: transparent ? "I420A" : "I420",
    codedWidth: width,
    codedHeight: height,
    colorSpace: YUV_SPACE,
  } as const;

  return {
    async addPicture(canvas, index) {
      const gl = canvas.getContext("webgl2") as WebGL2RenderingContext;
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
      toYuv(yuv, rgba, width, height);
      const sample = new VideoSample(new VideoFrame(yuv, { ...layout, timestamp: Math.round((1e6 * index) / fps) }), {
        timestamp: index / fps,
        duration: 1 / fps,
      });
      await pictures.add(sample).finally(() => sample.close());
    },
    async addSound(data, timestamp) {
      if (!samples || data.length === 0) return;
      const format = { format: "s16", sampleRate: sound.rate, numberOfChannels: sound.channels } as const;
      const sample = new AudioSample({ ...format, data, timestamp });
      await samples.add(sample).finally(() => sample.close());
    },
    finish: () => output.finalize(),
    cancel: () => output.cancel().catch(() => {}),
  };
}

async function soundSource(
  codec: "aac" | "opus",
  { rate, channels }: NonNullable<VideoPlan["sound"]>,
): Promise<AudioSampleSource> {
  // Even where the browser has its own. WebCodecs does not say by how much that one delays the sound, and this one does.
  if (codec === "aac") (await import("@mediabunny/aac-encoder")).registerAacEncoder();
  const numberOfChannels = Math.min(channels, 2);
  const sampleRate = SOUND_RATES.includes(rate) ? rate : SOUND_RATES[0];
  return new AudioSampleSource({
    codec,
    quality: new Quality({ bitrate: BITS_A_CHANNEL * numberOfChannels }),
    transform: sampleRate === rate && numberOfChannels === channels ? undefined : { sampleRate, numberOfChannels },
  });
}

function cannotEncode({ format, width, height }: VideoPlan): UserError {
  const hint = `Try a smaller size or ${format === "mp4" ? "a WebM" : "an MP4"}, or use Chrome or Edge.`;
  const kind = format === "mp4" ? "H.264 for an MP4" : "VP9 or VP8 for a WebM";
  return new UserError("VIDEO_UNSUPPORTED", `This browser cannot encode ${kind} of ${width}x${height}.`, { hint });
}
