import { mirrorCalibration } from "@mien/pipeline";
import type { Show } from "../show.ts";
import type { SettingsStore } from "../workspace/settings-store.ts";

/**
 * The source that last sent each performer's face. A calibration is measured after that source's side swap, so it is
 * mirrored whenever the swap changes.
 */
export function followFaceSources(show: Show, settings: SettingsStore): ReadonlyMap<string, string> {
  const faceSources = new Map<string, string>();
  const swapped = new Set<string>();
  show.events.subscribe((event) => {
    if (event.type === "face") faceSources.set(event.performer, event.source);
    else if (event.type === "leave") faceSources.delete(event.performer);
    else if (event.type === "source" && event.swapSides !== swapped.has(event.source)) {
      if (!swapped.delete(event.source)) swapped.add(event.source);
      if (faceSources.get(event.performer) !== event.source) return;
      settings.update(({ performers }) => {
        const face = performers[event.performer]?.face;
        if (face?.calibration) face.calibration = mirrorCalibration(face.calibration);
      });
    }
  });
  return faceSources;
}
