import { isReady } from "../server/state.ts";
import { addMarker, keepLastMinute, toggleRecording } from "../takes/recording.ts";
import { showFailure } from "../ui/toasts.ts";
import { isFreeKey } from "../ui/typing.ts";
import { goTo, PANEL_NAMES } from "./navigation.ts";

const SHORTCUTS: Record<string, () => Promise<unknown>> = {
  KeyR: toggleRecording,
  KeyM: addMarker,
  KeyK: keepLastMinute,
  ...Object.fromEntries(PANEL_NAMES.map((name, index) => [`Digit${index + 1}`, async () => goTo(name)])),
};

/** The studio's own keys all take Shift, which leaves every plain key to the cues. */
export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const shortcut = SHORTCUTS[event.code];
    if (!shortcut || !event.shiftKey || event.repeat || !isFreeKey(event) || !isReady.value) return;
    event.preventDefault();
    shortcut().catch(showFailure);
  });
}
