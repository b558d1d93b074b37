import { isReady } from "../server/state.ts";
import { showFailure } from "../ui/toasts.ts";
import { isFreeKey } from "../ui/typing.ts";
import { cueStates } from "./cues.ts";
import { pressCue } from "./press.ts";

// biome-ignore format: a table
const SYMBOLS: Record<string, string> = {
  Backquote: "`", Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]", Backslash: "\\",
  Semicolon: ";", Quote: "'", Comma: ",", Period: ".", Slash: "/",
};

/** The keys that work the page itself are not to be had. */
export function isCueKey(code: string): boolean {
  return /^(Key|Digit|Numpad(?!Enter)|F\d)/.test(code) || Object.hasOwn(SYMBOLS, code);
}

export function keyName(code: string): string {
  return Object.hasOwn(SYMBOLS, code) ? SYMBOLS[code] : code.replace(/^(Key|Digit)/, "").replace("Numpad", "Num ");
}

export function listenForCueKeys(): void {
  const releases = new Map<string, (() => void)[]>();
  const letGo = (code: string): void => {
    for (const release of releases.get(code) ?? []) release();
    releases.delete(code);
  };
  addEventListener("keyup", ({ code }) => letGo(code));
  addEventListener("keydown", (event) => {
    if (event.shiftKey || !isFreeKey(event) || !isReady.value) return;
    const cues = cueStates.value.filter(({ key }) => key === event.code);
    if (cues.length === 0) return;
    event.preventDefault();
    if (event.repeat) return;
    letGo(event.code);
    releases.set(
      event.code,
      cues.map((cue) => pressCue(cue, { onError: showFailure })),
    );
  });
}
