import { toFileName } from "@mien/core";
import type { ClipOptions, LayerOptions } from "@mien/settings";
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Importer } from "../files/add-files.ts";
import { api, call } from "../server/api.ts";
import { goTo, openPanel } from "../shell/navigation.ts";
import { freeName, percent, splitExtension } from "../text.ts";
import { Slider } from "../ui/inputs.tsx";
import { Fold } from "../ui/layout.tsx";
import { labelOfPart } from "../ui/parts.ts";
import { LoopChoice, MaskChoice, SpeedSlider } from "./layer-options.tsx";
import { shownKind } from "./library.ts";

/** How a click on a card plays its clip. A short one is over before its row among the layers could be reached. */
export const clickOptions = signal<Required<ClipOptions> & Pick<LayerOptions, "weight" | "mask">>({
  loop: false,
  speed: 1,
  weight: 1,
  mask: null,
});

export function ClickOptions(): VNode {
  const layer = { ...clickOptions.value, kind: "clip" as const };
  const onChange = (change: Partial<LayerOptions & ClipOptions>): unknown =>
    (clickOptions.value = { ...clickOptions.value, ...change });
  const { speed, weight, mask } = layer;
  const changed = [
    weight !== 1 && percent(weight),
    speed !== 1 && `${speed}×`,
    ...(mask ?? []).map(labelOfPart),
  ].filter(Boolean);
  return (
    <>
      <LoopChoice layer={layer} onChange={onChange} />
      <Fold title={`Weight, speed and mask${changed.length > 0 ? `: ${changed.join(", ")}` : ""}`}>
        <Slider label="Weight" initial={1} value={weight} onChange={(next) => onChange({ weight: next })} />
        <SpeedSlider layer={layer} onChange={onChange} />
        <MaskChoice layer={layer} onChange={onChange} />
      </Fold>
    </>
  );
}

export const MOTION_EXTENSIONS = [
  ".vrma",
  ".bvh",
  ".csv",
  ".tsv",
  ".zip",
  ".jsonl",
  ".ndjson",
  ".mien",
  ".mcap",
  ".fbx",
  ".txt",
];

/** Takes the motion files that are added while the library is open. */
export const clipImporter: Importer = {
  accepts: (name, zone) =>
    (zone ? zone === "clips" : openPanel.value === "Expressions") &&
    MOTION_EXTENSIONS.includes(splitExtension(name)[1].toLowerCase()),
  begin: () => async (file) => {
    const taken = (await call(api.clips.$get)).entries.map(({ name }) => name);
    const [stem, extension] = splitExtension(file.name);
    const param = { name: freeName(toFileName(stem), taken) + extension };
    const { name, warnings } = await call(api.clips[":name{.+}"].$put, { param, query: {} }, file);
    const show = (): void => {
      shownKind.value = "clip";
      goTo("Expressions");
    };
    return { outcome: `is now the clip ${name}`, warnings, show };
  },
};
