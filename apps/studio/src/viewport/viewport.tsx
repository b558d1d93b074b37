import "./viewport.css";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CueBar } from "../cues/cue-bar.tsx";
import { Errors } from "../ui/errors.tsx";
import { Alerts } from "./alerts.tsx";
import { DropTarget } from "./drop-target.tsx";
import { ModeBadge } from "./mode-badge.tsx";
import { Prompt } from "./prompt.tsx";
import { mountScene } from "./scene.ts";
import { ToastList } from "./toast-list.tsx";
import { SkeletonLegend, ViewTools } from "./view-tools.tsx";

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
