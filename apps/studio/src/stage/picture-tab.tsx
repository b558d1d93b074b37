import { type Light, LOOK_LIGHTS, LOOKS, type LookName, type Place } from "@mien/settings";
import type { VNode } from "preact";
import { patchSettings } from "../server/changes.ts";
import { performerName } from "../server/state.ts";
import { inDegrees, inMetres, labelOf, percent } from "../text.ts";
import { Select, Switch } from "../ui/choice.tsx";
import { Slider } from "../ui/inputs.tsx";
import { Fold, Section } from "../ui/layout.tsx";
import { stageSettings } from "../viewport/direction.ts";
import { Background } from "./background.tsx";
import { Shots } from "./shots.tsx";

const ABOUT: Record<LookName, string> = {
  plain: "Even light that keeps the avatar's own colours. It is the least work to draw.",
  studio: "A portrait's key, fill and rim lights.",
  daylight: "Sun from above, under a blue sky.",
  evening: "A low, golden sun with violet shade.",
  night: "A screen's glow between pink and blue lamps.",
  toon: "Flat colours and outlines, for anime models that were exported as plain glTF.",
};

const changeLight = (light: Partial<Light>): Promise<unknown> => patchSettings({ stage: { light } });
const warmthText = (warmth: number): string => (warmth === 0 ? "Even" : `${warmth > 0 ? "+" : ""}${percent(warmth)}`);

function Look(): VNode {
  const { look, light } = stageSettings.value;
  const own = LOOK_LIGHTS[look];
  return (
    <Section title="Look">
      <Select
        label="Look"
        value={look}
        options={LOOKS.map((name) => [name, labelOf(name)])}
        onChange={(next) => patchSettings({ stage: { look: next } })}
      />
      <small>{ABOUT[look]}</small>
      <Slider
        label="Direction"
        min={-180}
        max={180}
        step={1}
        initial={own.direction}
        format={inDegrees}
        value={light.direction ?? own.direction}
        onChange={(direction) => changeLight({ direction: direction === own.direction ? null : direction })}
      />
      <Slider
        label="Warmth"
        min={-1}
        initial={0}
        format={warmthText}
        value={light.warmth}
        onChange={(warmth) => changeLight({ warmth })}
      />
      <Slider
        label="Strength"
        min={0.25}
        max={2}
        initial={1}
        value={light.strength}
        onChange={(strength) => changeLight({ strength })}
      />
      <Switch
        label="Shadows"
        checked={light.shadows ?? own.shadows}
        onChange={(shadows) => changeLight({ shadows: shadows === own.shadows ? null : shadows })}
      />
    </Section>
  );
}

function Placing({ name }: { name: string }): VNode {
  const { places } = stageSettings.value;
  const { x = 0, z = 0, turn = 0 } = Object.hasOwn(places, name) ? places[name] : {};
  const move = (place: Partial<Place>): Promise<unknown> => patchSettings({ stage: { places: { [name]: place } } });
  const metres = { min: -2, max: 2, initial: 0, format: inMetres };
  return (
    <Fold title={`Where ${name} stands`}>
      <Slider label="Sideways" {...metres} value={x} onChange={(next) => move({ x: next })} />
      <Slider label="Forward" {...metres} value={z} onChange={(next) => move({ z: next })} />
      <Slider
        label="Turn"
        min={-180}
        max={180}
        step={1}
        initial={0}
        format={inDegrees}
        value={turn}
        onChange={(next) => move({ turn: next })}
      />
    </Fold>
  );
}

export function PictureTab(): VNode {
  return (
    <>
      <Shots />
      <Placing key={performerName.value} name={performerName.value} />
      <Look />
      <Background />
    </>
  );
}
