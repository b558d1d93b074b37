import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { type CameraModels, MODEL_FILES, type ModelDownload } from "@mien/api";
import { messageOf, quote, UserError } from "@mien/core";
import { readBytes, unlessMissing, writeAtomically } from "@mien/files";

const MAX_MODEL_BYTES = 64 * 2 ** 20;
const STALL_MS = 30_000;

function fromGoogle(file: string, task: string, bytes: number, sha256: string): ModelDownload {
  const folder = `${task}/${file.replace(".task", "")}`;
  return { file, url: `https://storage.googleapis.com/mediapipe-models/${folder}/float16/1/${file}`, bytes, sha256 };
}

const GOOGLE_MODELS = [
  fromGoogle(
    MODEL_FILES.face,
    "face_landmarker",
    3_758_596,
    "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff",
  ),
  fromGoogle(
    MODEL_FILES.hands,
    "hand_landmarker",
    7_819_105,
    "fbc2a30080c3c557093b5ddfc334698132eb341044ccee322ccf8bcf3607cde1",
  ),
  fromGoogle(
    MODEL_FILES.pose,
    "pose_landmarker",
    5_777_746,
    "59929e1d1ee95287735ddd833b19cf4ac46d29bc7afddbbf6753c459690d574a",
  ),
];

export interface ModelOptions {
  /** A folder with the camera's three model files, which are used as they are, in place of a download. */
  models?: string;
  /** Where to download those files, and what they must be. Default: Google's own. */
  modelDownloads?: ModelDownload[];
}

const howToPlace = (models: ModelDownload[], folder: string): string =>
  `put ${models.map(({ file, url }) => `${file} (from ${url})`).join(", ")} in ${folder}`;

/** The camera's model files: in the workspace once they are downloaded, or in a folder of the user's. */
export class ModelStore {
  readonly folder: string;
  /** 0..1 while it downloads. */
  progress: number | null = null;
  readonly #isGiven: boolean;
  readonly #models: ModelDownload[];
  readonly #closing = new AbortController();
  #downloading: Promise<void> | null = null;

  constructor(workspace: string, { models, modelDownloads = GOOGLE_MODELS }: ModelOptions) {
    this.folder = models ? resolve(models) : join(workspace, "models");
    this.#isGiven = !!models;
    this.#models = modelDownloads;
  }

  /** A damaged file counts as missing. Throws if the user's own folder lacks one, as nothing is downloaded into it. */
  async describe(): Promise<CameraModels> {
    const missing: ModelDownload[] = [];
    for (const model of this.#models) {
      const bytes = await unlessMissing(this.read(model.file));
      if (!bytes || (!this.#isGiven && !isIntact(bytes, model))) missing.push(model);
    }
    if (!this.#isGiven || missing.length === 0) return { folder: this.folder, missing };
    const files = missing.map(({ file }) => file).join(", ");
    throw new UserError("MODELS_NOT_FOUND", `The folder of the camera's models lacks ${files}.`, {
      hint: `Either ${howToPlace(missing, this.folder)}, or leave out --models and MIEN_MODELS.`,
    });
  }

  /** Throws unless all are there. */
  async require(): Promise<void> {
    const { missing } = await this.describe();
    if (missing.length === 0) return;
    throw new UserError("MODELS_NOT_FOUND", "Tracking a video needs the camera's models, which are not downloaded.", {
      hint: `Drop a video on the studio and agree to the download, give --models a folder that has them, or ${howToPlace(missing, this.folder)}.`,
    });
  }

  async read(file: string): Promise<Uint8Array<ArrayBuffer>> {
    if (this.#models.some((model) => model.file === file))
      return (await readBytes(join(this.folder, file), MAX_MODEL_BYTES)) as Uint8Array<ArrayBuffer>;
    throw new UserError("MODEL_NOT_FOUND", `The camera has no model ${quote(file)}.`, {
      hint: `Name one of ${Object.values(MODEL_FILES).join(", ")}.`,
    });
  }

  /** Fetches those that are missing. Whoever asks meanwhile waits for the same download. */
  download(): Promise<void> {
    this.#downloading ??= this.#downloadMissing().finally(() => {
      this.#downloading = null;
      this.progress = null;
    });
    return this.#downloading;
  }

  close(): void {
    this.#closing.abort();
  }

  async #downloadMissing(): Promise<void> {
    const { missing } = await this.describe();
    const total = missing.reduce((sum, { bytes }) => sum + bytes, 0);
    let received = 0;
    this.progress = 0;
    for (const [done, model] of missing.entries()) {
      const onBytes = (count: number): void => {
        received += count;
        this.progress = received / total;
      };
      const bytes = await fetchModel(model, onBytes, this.#closing.signal).catch((cause) => {
        const reason = messageOf(cause.cause ?? cause);
        throw new UserError("MODEL_DOWNLOAD_FAILED", `${model.file} could not be downloaded: ${reason}.`, {
          hint: `Check the connection and try again, or ${howToPlace(missing.slice(done), this.folder)}.`,
          cause,
        });
      });
      await writeAtomically(join(this.folder, model.file), bytes, { overwrite: true });
    }
  }
}

function isIntact(bytes: Uint8Array, { sha256 }: ModelDownload): boolean {
  return createHash("sha256").update(bytes).digest("hex") === sha256;
}

async function fetchModel(model: ModelDownload, onBytes: (count: number) => void, closing: AbortSignal) {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error(`nothing came for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    const response = await fetch(model.url, { signal: AbortSignal.any([stalled.signal, closing]) });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      size += chunk.length;
      if (size > model.bytes) break;
      timer.refresh();
      chunks.push(chunk);
      onBytes(chunk.length);
    }
    const bytes = Buffer.concat(chunks);
    if (isIntact(bytes, model)) return bytes;
    throw new Error("what came does not have its SHA-256 hash");
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}
