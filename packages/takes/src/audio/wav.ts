import { open } from "node:fs/promises";
import { UserError } from "@mien/core";
import { throwExplained } from "@mien/files";

export const WAV_HEADER_BYTES = 44;
/** The format counts its bytes in 32 bits. */
export const MAX_WAV_BYTES = 2 ** 32 - 1;

const INTEGER = 1;
const FLOAT = 3;
const EXTENSIBLE = 0xfffe;
const MAX_CHUNKS_BEFORE_DATA = 64;

export interface SampleFormat {
  rate: number;
  channels: number;
  bits: number;
  float: boolean;
}

interface WavFile {
  format: SampleFormat;
  /** Where the samples lie in the file. */
  start: number;
  bytes: number;
}

/** The bytes of one sample for every channel. */
export function strideOf({ channels, bits }: SampleFormat): number {
  return (channels * bits) / 8;
}

/** Finds the samples of an uncompressed WAV file. `subject` names it in errors. */
export async function inspectWav(path: string, subject = path): Promise<WavFile> {
  const invalid = (fault: string): UserError =>
    new UserError("AUDIO_INVALID", `${subject} ${fault}.`, { hint: "Save it as an uncompressed (PCM) WAV file." });
  const file = await open(path).catch(throwExplained(path));
  try {
    const { size } = await file.stat();
    const read = async (position: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(48), 0, 48, position)).buffer;
    const head = await read(0);
    if (head.toString("latin1", 0, 4) !== "RIFF" || head.toString("latin1", 8, 12) !== "WAVE") {
      throw invalid("is not a WAV file");
    }

    let format: SampleFormat | null = null;
    for (let position = 12, count = 0; position + 8 <= size && count < MAX_CHUNKS_BEFORE_DATA; count++) {
      const chunk = await read(position);
      const id = chunk.toString("latin1", 0, 4);
      const length = chunk.readUInt32LE(4);
      const start = position + 8;
      if (id === "fmt ") {
        format = readFormat(chunk.subarray(8));
        if (!format) throw invalid("is compressed, or has samples, channels or a rate that Mien does not read");
      }
      if (id === "data" && format) {
        // A recorder that was cut short, or wrote to a pipe, leaves a length of 0 or one that is too great.
        const bytes = Math.min(length || Infinity, size - start);
        if (bytes >= strideOf(format)) return { format, start, bytes: bytes - (bytes % strideOf(format)) };
      }
      position = start + length + (length % 2);
    }
    throw invalid("has no samples");
  } finally {
    await file.close();
  }
}

function readFormat(chunk: Buffer): SampleFormat | null {
  const tag = chunk.readUInt16LE(chunk.readUInt16LE(0) === EXTENSIBLE ? 24 : 0);
  const [channels, rate, bits] = [chunk.readUInt16LE(2), chunk.readUInt32LE(4), chunk.readUInt16LE(14)];
  const depths = tag === INTEGER ? [8, 16, 24, 32] : tag === FLOAT ? [32, 64] : [];
  const isUsable = depths.includes(bits) && channels >= 1 && channels <= 32 && rate >= 1000 && rate <= 768_000;
  return isUsable ? { rate, channels, bits, float: tag === FLOAT } : null;
}

export function wavHeader(format: SampleFormat, dataBytes: number): Buffer {
  const header = Buffer.alloc(WAV_HEADER_BYTES);
  header.write("RIFF", 0);
  header.writeUInt32LE(WAV_HEADER_BYTES - 8 + dataBytes, 4);
  header.write("WAVEfmt ", 8);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(format.float ? FLOAT : INTEGER, 20);
  header.writeUInt16LE(format.channels, 22);
  header.writeUInt32LE(format.rate, 24);
  header.writeUInt32LE(format.rate * strideOf(format), 28);
  header.writeUInt16LE(strideOf(format), 32);
  header.writeUInt16LE(format.bits, 34);
  header.write("data", 36);
  header.writeUInt32LE(dataBytes, 40);
  return header;
}

/** The sample that begins at a byte, from -1 to 1. */
export function sampleAt(view: DataView, at: number, { bits, float }: SampleFormat): number {
  if (float) return bits === 32 ? view.getFloat32(at, true) : view.getFloat64(at, true);
  if (bits === 8) return (view.getUint8(at) - 128) / 128;
  if (bits === 16) return view.getInt16(at, true) / 2 ** 15;
  return (
    (bits === 24 ? (view.getInt16(at + 1, true) << 16) | (view.getUint8(at) << 8) : view.getInt32(at, true)) / 2 ** 31
  );
}

/** The greatest size, 0..1, of the samples in some bytes. */
export function peakOf(bytes: Uint8Array, format: SampleFormat): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = format.bits / 8;
  let peak = 0;
  for (let at = 0; at + size <= bytes.length; at += size) {
    const value = Math.abs(sampleAt(view, at, format));
    if (value > peak) peak = value;
  }
  return Math.min(peak, 1);
}

/** The sum of the channels, sample by sample. */
export function toMono(bytes: Uint8Array, format: SampleFormat): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const mono = new Float32Array(Math.floor(bytes.length / strideOf(format)));
  for (let i = 0, at = 0, size = format.bits / 8; i < mono.length; i++) {
    for (let channel = 0; channel < format.channels; channel++, at += size) mono[i] += sampleAt(view, at, format);
  }
  return mono;
}
