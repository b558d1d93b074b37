import { cameraStream } from "../connect/camera.ts";
import { received } from "../server/state.ts";
import { microphone } from "../takes/microphone.ts";
import { runningExport } from "../takes/video-export.tsx";
import { videoJobs } from "../takes/video-importer.tsx";

function wouldLoseWork(): boolean {
  const status = received.status.value;
  const isInUse = status !== null && (status.recording.state !== "idle" || status.viewers > 0);
  const isSending = cameraStream.value !== null || microphone.value !== null;
  return (isSending && isInUse) || runningExport.value !== null || videoJobs.value.length > 0;
}

/** Has the browser ask before a reload or a close ends what runs in this page: a video, or a source that is in use. */
export function askBeforeLeaving(): void {
  addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
}
