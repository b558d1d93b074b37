import type { Status } from "@mien/api";
import { UserError } from "@mien/core";
import type { Landmarks } from "@mien/landmarks";
import type { HelloMessage } from "@mien/protocol";
import { picturesOf } from "./device.ts";
import { IngestLink } from "./ingest-link.ts";
import { Schedule, tasksInUse } from "./schedule.ts";
import { TASK_NAMES, type TaskName } from "./task-names.ts";
import { type FetchModel, TrackingWorker } from "./tracking-worker.ts";

const SILENCE_MS = 15_000;

export interface CameraOptions {
  /** From `openDevice`. It is stopped at the end. */
  stream: MediaStream;
  fetchModel: FetchModel;
  /** Gives the ingest link, which is asked for anew before each connection. */
  address(): Promise<string>;
  hello: Pick<HelloMessage, "device" | "name" | "performer">;
  /** The server's newest status, which says what the other sources drive. */
  status(): Status | null;
  onPicture(seen: Seen): void;
  signal: AbortSignal;
}

/** What was made of one picture. */
export interface Seen {
  landmarks: Landmarks;
  inUse: readonly TaskName[];
  onGpu: boolean;
}

/** Tracks a camera and sends it as a source until `signal` aborts. Throws if it ends by itself. */
export async function sendCamera({ stream, fetchModel, address, status, ...options }: CameraOptions): Promise<void> {
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  const stop = (): void => stream.getVideoTracks()[0].stop();
  signal.addEventListener("abort", stop);
  let silence: ReturnType<typeof setTimeout> | undefined;
  const awaitPicture = (): void => {
    silence = setTimeout(() => ending.abort(silent()), SILENCE_MS);
  };
  try {
    const worker = new TrackingWorker(signal);
    const { hello, onGpu } = await worker.open(fetchModel, true);
    const link = new IngestLink(address, { ...hello, ...options.hello }, signal);
    const schedule = new Schedule();
    awaitPicture();
    for await (const frame of picturesOf(stream, worker)) {
      clearTimeout(silence);
      const [t, now, started] = [frame.timestamp / 1e6, status(), performance.now()];
      const inUse = now && link.source ? tasksInUse(now, link.source) : TASK_NAMES;
      const { landmarks, messages } = await worker.call("track", frame, t, schedule.pick(inUse, t));
      schedule.spend((performance.now() - started) / 1000);
      link.send(messages);
      options.onPicture({ landmarks, inUse, onGpu });
      awaitPicture();
    }
    signal.throwIfAborted();
    throw new UserError("CAMERA_UNPLUGGED", "The camera was unplugged or switched off, or is no longer allowed.", {
      hint: "Plug it in again, or allow it in the browser's address bar. Then start it again.",
    });
  } catch (error) {
    if (!options.signal.aborted) throw error;
  } finally {
    clearTimeout(silence);
    stop();
    ending.abort();
  }
}

function silent(): UserError {
  return new UserError("CAMERA_SILENT", `The camera has given no picture for ${SILENCE_MS / 1000} s.`, {
    hint: "Close any other program that uses it, or unplug it and plug it in. Then start it again.",
  });
}
