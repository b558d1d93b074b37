import "./viewport.css";
import { LABAN_PARTS } from "@mien/core";
import { FRAMINGS } from "@mien/settings";
import { LABAN_COLOURS } from "@mien/stage";
import { computed } from "@preact/signals";
import { Bone, Focus } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CueButton, ProblemTag } from "../cues/cue-button.tsx";
import { cueStates } from "../cues/cues.ts";
import { keyName } from "../cues/key-picker.tsx";
import { DropTarget } from "../files/drop-target.tsx";
import { setDemo } from "../server/changes.ts";
import { demoMode, isRaw } from "../server/state.ts";
import { RecentChanges } from "../shell/recent-changes.tsx";
import { SaveShotDialog, ShotBar } from "../stage/shots.tsx";
import { isReviewing, showLive } from "../takes/review.ts";
import { labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Segmented } from "../ui/choice.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { Errors } from "../ui/errors.tsx";
import { Alerts, ToastList } from "./alerts.tsx";
import { draggedView, goToShot, shownShot } from "./direction.ts";
import { Prompt } from "./prompt.tsx";
import { mountScene, preview, showsSkeleton } from "./scene.ts";

function Badge(props: { tone: string; title: string; text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="floating-box row mode-badge" role="status">
      <span class={`tag ${props.tone}`}>{props.title}</span>
      <span class="clipped wide-only">{props.text}</span>
      {props.children}
    </div>
  );
}

/** Says when the stage shows anything but the live performer, and whether viewers see it too. */
function ModeBadge(): VNode | null {
  if (preview.value) return <Badge tone="accent" title="Preview" text="Only you see this face" />;
  if (isReviewing.value) {
    return (
      <Badge tone="accent" title="Review" text="Only you see this take">
        <Button look="ghost small" onClick={showLive}>
          Show live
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
      text={isOnAir ? "Viewers and takes get it" : "Only you see it"}
    >
      <Button look="ghost small" onClick={() => setDemo(isOnAir ? "studio" : "on-air")}>
        {isOnAir ? "Take off air" : "Put on air"}
      </Button>
    </Badge>
  );
}

const isDragged = computed(() => draggedView.value !== null);

const FRAMING_OPTIONS = FRAMINGS.map((name) => [name, labelOf(name)] as const);

function ViewTools(): VNode {
  return (
    <div class="floating-box row view-tools">
      {!preview.value && (
        <Segmented<string>
          label="Framing, for viewers too"
          look="plain"
          value={shownShot.value}
          options={FRAMING_OPTIONS}
          onChange={goToShot}
        />
      )}
      <Button
        icon={Bone}
        label="Show the skeleton"
        look="ghost small"
        pressed={showsSkeleton.value}
        onClick={() => (showsSkeleton.value = !showsSkeleton.value)}
      />
      <Button icon={Focus} label="Reset the view" look="ghost small" onClick={() => (draggedView.value = null)} />
      <RecentChanges />
    </div>
  );
}

function DraggedBadge(): VNode | null {
  if (!isDragged.value) return null;
  return (
    <Badge tone="accent" title="View" text="Only you see this angle">
      <DialogButton look="ghost small" dialog={(close) => <SaveShotDialog onClose={close} />}>
        Save as a shot
      </DialogButton>
    </Badge>
  );
}

function SkeletonLegend(): VNode | null {
  if (!showsSkeleton.value) return null;
  return (
    <ul class="floating-box skeleton-legend" aria-label="Laban parts">
      {LABAN_PARTS.filter((part) => part !== "WHOLE").map((part) => (
        <li key={part}>
          <span class="dot" style={{ background: LABAN_COLOURS[part] }} />
          {labelOf(part)}
        </li>
      ))}
    </ul>
  );
}

/** Keeps the cues at hand in every panel. */
function CueBar(): VNode | null {
  if (cueStates.value.length === 0) return null;
  return (
    <fieldset class="floating-box cue-bar wide-only" aria-label="Cue bar">
      {cueStates.value.map((cue) => (
        <CueButton key={cue.name} cue={cue} look="button ghost small">
          {cue.key && <kbd>{keyName(cue.key)}</kbd>}
          <span class="clipped">{cue.name}</span>
          <ProblemTag cue={cue} />
        </CueButton>
      ))}
    </fieldset>
  );
}

/** The avatar, with what must be seen from every panel laid over it. */
export function Viewport(): VNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => (container.current ? mountScene(container.current) : undefined), []);
  return (
    <section class="viewport" aria-label="Preview">
      <div ref={container} class="picture" role="img" aria-label="The avatar. Drag to orbit, and scroll to zoom." />
      <div class="overlay">
        <Errors floating>
          <div class="overlay-top">
            <ModeBadge />
            <ViewTools />
          </div>
          <ShotBar />
          <DraggedBadge />
          <Alerts />
          <SkeletonLegend />
          <div class="overlay-bottom">
            <ToastList />
            <Prompt />
            <CueBar />
          </div>
          <DropTarget />
        </Errors>
      </div>
    </section>
  );
}
