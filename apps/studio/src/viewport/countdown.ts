import { UserError } from "@mien/core";
import { signal } from "@preact/signals";

export interface PromptText {
  text: string;
  /** Above the text, such as which step this is. */
  caption?: string;
  /** Seconds until it starts. */
  countdown?: number;
  /** 0..1, once it has started. */
  progress?: number;
  cancel?(): unknown;
}

/** What this page asks of the performer. What the server asks is in its status. */
export const localPrompt = signal<PromptText | null>(null);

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
