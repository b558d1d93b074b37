import { messageOf, UserError } from "@mien/core";
import type { TrackingWorker } from "./tracking-worker.ts";

declare const MediaStreamTrackProcessor:
  | (new (init: {
      track: MediaStreamTrack;
      maxBufferSize: number;
    }) => { readable: ReadableStream<VideoFrame> })
  | undefined;

/** Wide, so that hands are in view at a desk, and fine enough for a face at two metres. */
const PICTURE = { width: 1280, height: 720, frameRate: 30 };

const REFUSED = [
  "CAMERA_REFUSED",
  "The camera is not allowed for this page.",
  "Allow it with the icon in the browser's address bar, and for the browser in the system's privacy settings. Then try again.",
];
const BUSY = [
  "CAMERA_BUSY",
  "The camera did not start, most likely because another program is using it.",
  "Close that program, or deactivate the camera's source in OBS. Then try again, or pick another camera.",
];
/** By the name of the browser's error. */
const PROBLEMS: Record<string, string[]> = {
  NotAllowedError: REFUSED,
  SecurityError: REFUSED,
  NotReadableError: BUSY,
  AbortError: BUSY,
  NotFoundError: ["CAMERA_NOT_FOUND", "This computer has no camera.", "Plug one in or switch it on, and try again."],
};

/** Opens the camera with this id, or the browser's usual one if that is not plugged in. */
export async function openDevice(id: string | null): Promise<MediaStream> {
  if (!navigator.mediaDevices || typeof VideoFrame === "undefined") {
    throw new UserError("CAMERA_UNAVAILABLE", "This browser gives no camera to a page at this address.", {
      hint: "Open the studio in a current browser on the computer that runs Mien, or over HTTPS.",
    });
  }
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { ...PICTURE, ...(id && { deviceId: { exact: id } }) } });
  } catch (cause) {
    const { name } = cause as Error;
    if (id && name === "OverconstrainedError") return openDevice(null);
    const other = ["CAMERA_UNAVAILABLE", `The camera could not be opened: ${messageOf(cause)}.`, BUSY[2]];
    const [code, message, hint] = PROBLEMS[name] ?? other;
    throw new UserError(code, message, { hint, cause });
  }
}

/** The newest picture each time that one is asked for, until the camera ends. No timer of the page's paces them. */
export async function* picturesOf(stream: MediaStream, worker: TrackingWorker): AsyncGenerator<VideoFrame> {
  const [track] = stream.getVideoTracks();
  if (typeof MediaStreamTrackProcessor !== "undefined") {
    if (track.readyState === "live") yield* new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable;
    return;
  }
  const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true, playsInline: true });
  await video.play();
  while (track.readyState === "live") {
    const now = performance.now();
    yield new VideoFrame(video, { timestamp: Math.round(1000 * now) });
    await worker.call("pause", now + 1000 / PICTURE.frameRate - performance.now());
  }
}
