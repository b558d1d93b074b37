import { CALIBRATION_STEPS } from "@mien/api";
import { UserError } from "@mien/core";
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { api, call, performerApi } from "../server/api.ts";
import { performerName, view } from "../server/state.ts";
import { Button } from "../ui/button.tsx";

interface PromptText {
  text: string;
  /** Whom it is for, unless that is the chosen performer. */
  performer?: string;
  /** Above the text, such as which step this is. */
  caption?: string;
  /** Seconds until it starts. */
  countdown?: number;
  /** 0..1, once it has started. */
  progress?: number;
  cancel?(): unknown;
}

/** What this page asks of the performer. What the server asks is in its status. */
const localPrompt = signal<PromptText | null>(null);

/** Gives the performer time to get ready, and keeps the prompt up while `capture` runs. Throws if cancelled. */
export async function afterCountdown<T>(text: string, seconds: number, capture: () => Promise<T>): Promise<T> {
  const cancelled = new UserError("COUNTDOWN_CANCELLED", "It was cancelled.", { hint: "Start it again." });
  localPrompt.value?.cancel?.();
  for (let countdown = seconds; countdown > 0; countdown--) {
    await new Promise((resolve, reject) => {
      const cancel = (): void => {
        localPrompt.value = null;
        reject(cancelled);
      };
      localPrompt.value = { text, countdown, cancel };
      setTimeout(resolve, 1000);
    });
  }
  localPrompt.value = { text, caption: "Hold it" };
  return capture().finally(() => (localPrompt.value = null));
}

/** Time to walk from the keyboard into the phone's view. */
export const WALK_SECONDS = 5;

/** Whom this page is calibrating. */
const calibrating = signal<string[]>([]);

/** Shows the server's prompts for a performer while `capture` runs, whoever is chosen meanwhile. */
export function withPrompts<T>(performer: string, capture: Promise<T>): Promise<T> {
  calibrating.value = [...calibrating.value, performer];
  return capture.finally(() => {
    calibrating.value = calibrating.value.toSpliced(calibrating.value.indexOf(performer), 1);
  });
}

const serverPrompt = view(({ faceCaptures, bodyCaptures, recording }): PromptText | null => {
  const isOwn = ({ performer }: { performer: string }): boolean =>
    performer === performerName.value || calibrating.value.includes(performer);
  const whose = (performer: string): string | undefined => (performer === performerName.value ? undefined : performer);
  const face = faceCaptures.find(isOwn);
  if (face) {
    return {
      text: face.prompt,
      performer: whose(face.performer),
      caption: face.kind === "range" ? `Step ${face.step + 1} of ${CALIBRATION_STEPS.length}` : "Hold it",
      progress: face.progress,
      cancel: () => call(performerApi.face.capture.$delete, { param: { performer: face.performer } }),
    };
  }
  const body = bodyCaptures.find(isOwn);
  if (body) {
    return {
      text: "Stand straight and still, facing the camera.",
      performer: whose(body.performer),
      ...(body.countdown > 0 ? { countdown: Math.ceil(body.countdown) } : { progress: body.progress }),
      cancel: () => call(performerApi.body.capture.$delete, { param: { performer: body.performer } }),
    };
  }
  if (recording.state !== "counting") return null;
  const countdown = Math.max(Math.ceil(-recording.elapsed), 1);
  return { text: "Recording is about to start.", countdown, cancel: () => call(api.record.stop.$post) };
});

/** Tells the performer what to do, large enough to read from in front of the phone. */
export function Prompt(): VNode | null {
  const prompt = serverPrompt.value ?? localPrompt.value;
  if (!prompt) return null;
  const { text, performer, countdown, progress, cancel } = prompt;
  const caption = [performer, prompt.caption].filter(Boolean).join(" · ");
  return (
    <div class="floating-box row prompt">
      {countdown !== undefined && <span class="countdown">{countdown}</span>}
      <div class="grow" role="status">
        {caption && <span class="caption">{caption}</span>}
        <p>{text}</p>
      </div>
      {cancel && (
        <Button look="ghost" onClick={cancel}>
          Cancel
        </Button>
      )}
      {progress !== undefined && <progress key={text} aria-label="Progress" value={progress} />}
    </div>
  );
}
