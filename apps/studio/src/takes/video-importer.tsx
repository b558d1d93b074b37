import { isVideoFile } from "@mien/api";
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { agreeToModels } from "../connect/camera-models.ts";
import { modelDownload } from "../connect/camera-section.tsx";
import type { Importer } from "../files/add-files.ts";
import { type Added, resultOf } from "../files/result.ts";
import { api, call, problemOf } from "../server/api.ts";
import { count } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Note } from "../ui/note.tsx";
import { report } from "../ui/toasts.ts";
import { showTake } from "./takes.tsx";

interface Job {
  file: File;
  cancelling: AbortController;
}

/** The first is being tracked. */
export const videoJobs = signal<Job[]>([]);
const progress = signal(0);

async function makeTake({ file, cancelling: { signal } }: Job): Promise<Added> {
  const { trackVideo } = await import("@mien/camera/video");
  const { messages, sound, warnings } = await trackVideo(file, {
    name: file.name,
    models: async () => (await agreeToModels())(),
    onProgress: (fraction) => (progress.value = fraction),
    signal,
  });
  const form = new FormData();
  form.append("file", messages, file.name.replace(/\.\w+$/, ".jsonl"));
  const { name, ...take } = await call(api.takes.$post, { query: { smooth: "true" } }, form);
  if (sound) {
    await call(api.takes[":name"].audio.$put, { param: { name }, query: {} }, sound).catch((error) =>
      warnings.push(`Its sound was not saved. ${problemOf(error).message}`),
    );
  }
  return { outcome: `is now the take ${name}`, warnings: [...warnings, ...take.warnings], show: () => showTake(name) };
}

async function workThroughJobs(): Promise<void> {
  while (videoJobs.value.length > 0) {
    const [job] = videoJobs.value;
    progress.value = 0;
    const { toast, added } = await resultOf(job.file, () => makeTake(job));
    videoJobs.value = videoJobs.value.slice(1);
    if (!toast || (!added && job.cancelling.signal.aborted)) continue;
    // The user may be in the middle of something else by now.
    report({ ...toast, action: added?.show && { label: "Open", run: added.show } }, false);
  }
}

/** Tracking can take minutes, so it goes on after the drop and reports by itself. */
export const videoImporter: Importer = {
  accepts: isVideoFile,
  begin: () => async (file) => {
    videoJobs.value = [...videoJobs.value, { file, cancelling: new AbortController() }];
    if (videoJobs.value.length === 1) void workThroughJobs();
    return null;
  },
};

export function VideoProgress(): VNode | null {
  const [job, ...waiting] = videoJobs.value;
  if (!job) return null;
  const download = modelDownload.value;
  const message = download === null ? `Tracking ${job.file.name}` : "Downloading the tracking models";
  const hint = waiting.length > 0 ? `Then ${count(waiting.length, "more video")}.` : undefined;
  return (
    <Note tone="info" problem={{ message, hint }}>
      <progress class="grow" aria-label={message} value={download ?? progress.value} />
      <Button look="small" onClick={() => job.cancelling.abort()}>
        Cancel
      </Button>
    </Note>
  );
}
