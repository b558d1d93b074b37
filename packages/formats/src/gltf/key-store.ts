import { type FileHandle, open, rm } from "node:fs/promises";

const BLOCK_BYTES = 1 << 22;

/**
 * Takes keys a frame at a time and gives them back a track at a time, as glTF stores them. An hour's keys are hundreds
 * of megabytes, so they wait on disk, in blocks that each hold a run of every track.
 */
export class KeyStore {
  count = 0;
  /** Each track's first key, for as long as no other differs from it. */
  readonly constants: (Float32Array | null)[] = [];
  readonly #block: Float32Array;
  readonly #keysInBlock: number;
  /** Where each track's run starts in a block. */
  readonly #starts: number[] = [];

  /** `tracks` are the caller's arrays, whose present values `add` stores. */
  static async create(path: string, tracks: Float32Array[]): Promise<KeyStore> {
    const file = await open(path, "wx+");
    // An open file outlives its name, so this one vanishes however the process ends.
    await rm(path);
    return new KeyStore(file, tracks);
  }

  private constructor(
    private readonly file: FileHandle,
    private readonly tracks: Float32Array[],
  ) {
    const width = tracks.reduce((sum, track) => sum + track.length, 0);
    this.#keysInBlock = Math.ceil(BLOCK_BYTES / (4 * width));
    this.#block = new Float32Array(width * this.#keysInBlock);
    let start = 0;
    for (const track of tracks) {
      this.#starts.push(start);
      start += track.length * this.#keysInBlock;
    }
  }

  /** Whether `flush` must be awaited before the next `add`. */
  get full(): boolean {
    return this.count % this.#keysInBlock === 0;
  }

  add(): void {
    const { tracks, constants } = this;
    if (this.count === 0) constants.push(...tracks.map((track) => track.slice()));
    const block = this.#block;
    const key = this.count++ % this.#keysInBlock;
    for (let index = 0; index < tracks.length; index++) {
      const track = tracks[index];
      const start = this.#starts[index] + key * track.length;
      for (let i = 0; i < track.length; i++) block[start + i] = track[i];
      const constant = constants[index];
      if (constant) for (let i = 0; i < track.length; i++) if (track[i] !== constant[i]) constants[index] = null;
    }
  }

  async flush(): Promise<void> {
    await this.file.appendFile(new Uint8Array(this.#block.buffer));
  }

  async *read(track: number): AsyncGenerator<Uint8Array> {
    const keyBytes = this.tracks[track].byteLength;
    for (let block = 0; block * this.#keysInBlock < this.count; block++) {
      const bytes = new Uint8Array(keyBytes * Math.min(this.#keysInBlock, this.count - block * this.#keysInBlock));
      await this.file.read(bytes, 0, bytes.length, block * this.#block.byteLength + 4 * this.#starts[track]);
      yield bytes;
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
