import type { Frame } from "@mien/core";
import { StreamDecoder, StreamEncoder } from "./codec.ts";

const LENGTH_BYTES = 4;

/** Frames as one run of bytes: the stream's records, each after its length as a little-endian 32-bit number. */
export async function packFrames(frames: Iterable<Frame> | AsyncIterable<Frame>): Promise<Uint8Array<ArrayBuffer>> {
  const encoder = new StreamEncoder();
  const records: Uint8Array[] = [];
  for await (const frame of frames) records.push(encoder.encode(frame));
  const bytes = new Uint8Array(records.reduce((sum, { length }) => sum + LENGTH_BYTES + length, 0));
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (const record of records) {
    view.setUint32(at, record.length, true);
    bytes.set(record, at + LENGTH_BYTES);
    at += LENGTH_BYTES + record.length;
  }
  return bytes;
}

/** Reads what `packFrames` wrote, such as the answer to `GET /takes/NAME/frames`. */
export function unpackFrames(bytes: Uint8Array): Frame[] {
  const decoder = new StreamDecoder();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const frames: Frame[] = [];
  for (let at = 0; at < bytes.length; ) {
    const start = at + LENGTH_BYTES;
    at = start + view.getUint32(at, true);
    frames.push(...decoder.decode(bytes.subarray(start, at)));
  }
  return frames;
}
