import type { ComponentChildren, VNode } from "preact";
import { setDemo } from "../server/changes.ts";
import { demoMode, isRaw, playback, view } from "../server/state.ts";
import { stopPlayback } from "../takes/playback.ts";
import { Button } from "../ui/button.tsx";
import { tryOut } from "./scene.ts";

const playingTake = view(() => playback.value?.take ?? null);

function Badge(props: { tone: string; title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="glass mode-badge" role="status">
      <span class={`tag ${props.tone}`}>{props.title}</span>
      <span class="clipped roomy">{props.text}</span>
      {props.children}
    </div>
  );
}

/** Says when the stage shows anything but the live performer, and whether viewers see it too. */
export function ModeBadge(): VNode | null {
  if (tryOut.value) return <Badge tone="accent" title="Preview" text="Only you see this face" />;
  if (playingTake.value !== null) {
    return (
      <Badge tone="accent" title="Playback" text={`Viewers see ${playingTake.value}`}>
        <Button look="ghost small" onClick={stopPlayback}>
          Back to live
        </Button>
      </Badge>
    );
  }
  if (demoMode.value === "off") {
    return isRaw.value ? <Badge tone="" title="Raw" text="No calibration or smoothing" /> : null;
  }
  const isOnAir = demoMode.value === "on-air";
  return (
    <Badge
      tone={isOnAir ? "error" : "warning"}
      title={isOnAir ? "Demo on air" : "Demo"}
      text={isOnAir ? "Viewers and takes get it" : "Synthetic motion, shown only here"}
    >
      <Button look="ghost small" onClick={() => setDemo(isOnAir ? "studio" : "on-air")}>
        {isOnAir ? "Take off air" : "Put on air"}
      </Button>
    </Badge>
  );
}
