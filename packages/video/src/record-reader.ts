import { UserError } from "@mien/core";

/** Reads records that each follow their length, and no further ahead than the one that is asked for. */
export class RecordReader {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  #unread: Uint8Array = new Uint8Array();

  constructor(stream: ReadableStream<Uint8Array>) {
    this.#reader = stream.getReader();
  }

  async next(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#read(new DataView((await this.#read(4)).buffer).getUint32(0, true));
  }

  close(): void {
    this.#reader.cancel().catch(() => {});
  }

  async #read(length: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      if (this.#unread.length === 0) {
        const chunk = await this.#reader.read().catch(() => null);
        if (!chunk?.value) {
          throw new UserError("VIDEO_DATA_LOST", "Mien stopped sending the take before the video was finished.", {
            hint: "Check that it is still running, and export again.",
          });
        }
        this.#unread = chunk.value;
      }
      const part = this.#unread.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.#unread = this.#unread.subarray(part.length);
    }
    return bytes;
  }
}
