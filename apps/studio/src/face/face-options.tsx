import type { VNode } from "preact";
import { patchPerformer } from "../server/changes.ts";
import { performerSettings } from "../server/state.ts";
import { Section } from "../ui/layout.tsx";
import { Switch } from "../ui/switch.tsx";
import { SmoothingSlider } from "./smoothing-slider.tsx";

const SWITCHES = [
  ["linkBlinks", "Link blinks", "Both lids move as one. Winks are kept."],
  ["correction", "Correct lips and lids", "Keeps shapes that add up from breaking the face."],
  ["idle", "Idle while lost", "Blinks and glances when the phone loses your face."],
] as const;

export function FaceOptions(): VNode {
  const { mirror, face } = performerSettings.value;
  return (
    <>
      <Section title="Movement">
        <Switch
          label="Mirror"
          hint="The avatar moves like your reflection."
          checked={mirror}
          onChange={(isOn) => patchPerformer({ mirror: isOn })}
        />
        {SWITCHES.map(([key, label, hint]) => (
          <Switch
            key={key}
            label={label}
            hint={hint}
            checked={face[key]}
            onChange={(isOn) => patchPerformer({ face: { [key]: isOn } })}
          />
        ))}
      </Section>
      <Section title="Head">
        <SmoothingSlider
          value={face.headSmoothing}
          onChange={(headSmoothing) => patchPerformer({ face: { headSmoothing } })}
        />
      </Section>
    </>
  );
}
