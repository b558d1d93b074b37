import { messageOf, UserError } from "@mien/core";
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { type Input, saveFile, send, warningsOf } from "../server/api.ts";
import { clock, percent } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Note } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { takeApi, warnOfExport } from "./takes.tsx";

const videoData = takeApi["video-data"].$get;
export type VideoQuery = Input<typeof videoData>["query"];

interface Running {
  file: string;
  /** 0 to 1. Undefined until the first frame is drawn. */
  done?: number;
  secondsLeft?: number;
  cancel(): void;
}

/** It goes on whichever panel is open, since a long one takes minutes. */
export const runningExport = signal<Running | null>(null);

const UPDATE_MS = 250;
/** The browser does not say when it has copied a file to its downloads. */
const KEPT_MS = 600_000;

/** Draws a take in this page and downloads it. `onBegun` is called after the first frame. */
export async function exportVideo(take: string, query: VideoQuery, onBegun: () => void): Promise<void> {
  const file = `${take.replace(/.*\//, "")}.${query.format}`;
  const controller = new AbortController();
  const { signal } = controller;
  const running = { file, cancel: () => controller.abort() };
  runningExport.value = running;

  let [startedAt, updatedAt] = [0, 0];
  function onProgress(done: number): void {
    const now = performance.now();
    if (startedAt === 0) onBegun();
    startedAt ||= now;
    if (now < updatedAt + UPDATE_MS) return;
    updatedAt = now;
    runningExport.value = { ...running, done, secondsLeft: (((now - startedAt) / 1000) * (1 - done)) / done };
  }

  try {
    let warnings: string[] = [];
    const made = await (query.format === "png" ? inMemory : onDisk)(async (write) => {
      const [{ renderVideo }, response] = await Promise.all([
        import("@mien/video"),
        send(videoData, { param: { name: take }, query }, { signal }),
      ]);
      warnings = warningsOf(response);
      await renderVideo(response.body as ReadableStream<Uint8Array>, write, { signal, onProgress });
    });
    saveFile(file, made);
    if (warnings.length > 0) warnOfExport(file, warnings);
    else announce(`Exported ${file}`);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    controller.abort();
    runningExport.value = null;
  }
}

type Make = (write: (data: Uint8Array<ArrayBuffer>, position: number) => Promise<void>) => Promise<void>;

/** For a file that is written from start to end. */
async function inMemory(make: Make): Promise<Blob> {
  const parts: BlobPart[] = [];
  await make(async (data) => void parts.push(data));
  return new Blob(parts);
}

/** Writes to the browser's own storage, so that a long video takes no memory and an unfinished one is never downloaded. */
async function onDisk(make: Make): Promise<Blob> {
  const name = `${Date.now()}-${Math.random()}`;
  const { folder, handle, writable } = await createStoredFile(name).catch(throwUnstored);
  const remove = (): Promise<void> => folder.removeEntry(name).catch(() => {});
  try {
    await make((data, position) => writable.write({ type: "write", data, position }).catch(throwUnstored));
    await writable.close().catch(throwUnstored);
  } catch (error) {
    await writable.abort().catch(() => {});
    await remove();
    throw error;
  }
  setTimeout(remove, KEPT_MS);
  return handle.getFile();
}

async function createStoredFile(name: string) {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("videos", { create: true });
  // What closed pages left. A file that another page is writing refuses to go.
  for await (const [other, entry] of folder.entries()) {
    const stored = entry.kind === "file" ? await entry.getFile().catch(() => null) : null;
    if (!stored?.size || Date.now() - stored.lastModified > KEPT_MS) await folder.removeEntry(other).catch(() => {});
  }
  const handle = await folder.getFileHandle(name, { create: true });
  return { folder, handle, writable: await handle.createWritable() };
}

function throwUnstored(cause: unknown): never {
  if (!isSecureContext) {
    throw new UserError("VIDEO_UNSUPPORTED", "A browser makes video only in a secure page.", {
      hint: "Open the studio at localhost or over HTTPS, or use mien convert.",
    });
  }
  throw new UserError("VIDEO_NOT_STORED", `The browser could not store the video: ${messageOf(cause)}`, {
    hint: "Free some disk space, use a window that is not private, or use mien convert.",
    cause,
  });
}

export function ExportProgress(): VNode | null {
  if (!runningExport.value) return null;
  const { file, done, secondsLeft, cancel } = runningExport.value;
  const left = secondsLeft ? `, ${clock(Math.ceil(secondsLeft))} left` : "";
  const hint = done === undefined ? "Reading the take" : percent(done) + left;
  return (
    <Note tone="info" problem={{ message: `Exporting ${file}`, hint }}>
      <progress class="grow" aria-label={`Exporting ${file}`} value={done} />
      <Button look="small" label="Cancel the export" onClick={cancel}>
        Cancel
      </Button>
    </Note>
  );
}
