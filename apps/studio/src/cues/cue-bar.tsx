import type { VNode } from "preact";
import { CueButton } from "./cue-button.tsx";
import { cueStates } from "./cues.ts";
import { keyName } from "./keys.ts";

/** Keeps the cues at hand in every panel. */
export function CueBar(): VNode | null {
  if (cueStates.value.length === 0) return null;
  return (
    <fieldset class="glass cue-bar roomy" aria-label="Cue bar">
      {cueStates.value.map((cue) => (
        <CueButton key={cue.name} cue={cue} look="button ghost small">
          {cue.key && <kbd>{keyName(cue.key)}</kbd>}
          <span class="clipped">{cue.name}</span>
        </CueButton>
      ))}
    </fieldset>
  );
}
