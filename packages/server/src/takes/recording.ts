import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { throwExplained } from "@mien/files";
import { type Block, type TakeHeader, TakeWriter } from "@mien/takes";
import type { Observable, Subscription } from "rxjs";

const SYNC_MS = 1000;

/** One file that takes the buffer's blocks, from now until it is finished or a write fails. */
export class Recording {
  /** Resolves once the file's header is written. */
  readonly begun: Promise<void>;
  readonly #writer: Promise<TakeWriter>;
  /** The same file, which stays readable through this whatever becomes of its name. */
  readonly #reader: Promise<FileHandle>;
  readonly #following: Subscription;
  #open: TakeWriter | undefined;
  #syncedAt = 0;

  /** `onFailure` is called once at most, after which nothing more is written. */
  constructor(
    path: string,
    header: TakeHeader,
    blocks: Observable<Block>,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#writer = mkdir(dirname(path), { recursive: true }).then(
      () => TakeWriter.create(path, header),
      throwExplained(dirname(path)),
    );
    this.#following = blocks.subscribe((block) => this.#append(block).catch(this.#fail));
    this.#reader = this.#writer.then((writer) => {
      this.#open = writer;
      return open(path).catch(throwExplained(path));
    });
    this.begun = this.#reader.then(() => {});
    this.begun.catch(this.#fail);
  }

  get bytes(): number {
    return this.#open?.bytes ?? 0;
  }

  /** Where a moment on the show's clock lies in the take, given the blocks so far. Before its first frame, that is 0. */
  async timeOf(moment: number): Promise<number> {
    const { origin = moment } = await this.#writer;
    return Math.max(0, moment - origin);
  }

  /** Ends the file with the block of packets that were overdue, if any, and lends it to `use`. */
  async finish<Result>(overdue: Promise<Block | null>, use: (file: FileHandle) => Promise<Result>): Promise<Result> {
    this.#following.unsubscribe();
    const reader = await this.#reader;
    try {
      const [writer, last] = await Promise.all([this.#writer, overdue]);
      await Promise.all([last && writer.append(last), writer.finish()]);
      return await use(reader);
    } finally {
      await reader.close();
    }
  }

  async #append(block: Block): Promise<void> {
    const writer = await this.#writer;
    await writer.append(block);
    if (this.#following.closed || performance.now() - this.#syncedAt < SYNC_MS) return;
    // Blocks go on being written meanwhile, and a slow disk gets one sync at a time.
    this.#syncedAt = Infinity;
    await writer.sync();
    this.#syncedAt = performance.now();
  }

  readonly #fail = (error: unknown): void => {
    if (this.#following.closed) return;
    this.#following.unsubscribe();
    this.#open?.abandon().catch(() => {});
    this.#reader.then((reader) => reader.close()).catch(() => {});
    this.onFailure(error);
  };
}
