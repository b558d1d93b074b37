import { LABAN_PARTS } from "@mien/core";
import { LABAN_COLOURS } from "@mien/stage";
import { Bone, Focus } from "lucide-preact";
import type { VNode } from "preact";
import { patchSettings } from "../server/changes.ts";
import { Button } from "../ui/button.tsx";
import { Segmented } from "../ui/choice.tsx";
import { spell } from "../words.ts";
import { scene, showsSkeleton, stageSettings, tryOut } from "./scene.ts";

const FRAMINGS = [
  ["face", "Face"],
  ["bust", "Bust"],
  ["full", "Full"],
] as const;

export function ViewTools(): VNode {
  return (
    <div class="glass view-tools">
      {!tryOut.value && (
        <Segmented
          label="Framing, for viewers too"
          look="plain"
          value={stageSettings.value.framing}
          options={FRAMINGS}
          onChange={(framing) => patchSettings({ stage: { framing } })}
        />
      )}
      <Button
        icon={Bone}
        label="Show the skeleton"
        look="ghost small"
        pressed={showsSkeleton.value}
        onClick={() => (showsSkeleton.value = !showsSkeleton.value)}
      />
      <Button icon={Focus} label="Reset the view" look="ghost small" onClick={() => scene.value?.stage.resetView()} />
    </div>
  );
}

export function SkeletonLegend(): VNode | null {
  if (!showsSkeleton.value) return null;
  return (
    <ul class="glass skeleton-legend" aria-label="Laban parts">
      {LABAN_PARTS.filter((part) => part !== "WHOLE").map((part) => (
        <li key={part}>
          <span class="dot" style={{ background: LABAN_COLOURS[part] }} />
          {spell(part)}
        </li>
      ))}
    </ul>
  );
}
