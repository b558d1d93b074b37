import { MICROPHONE, type PartChoice } from "@mien/settings";
import type { VNode } from "preact";
import { api, call } from "../server/api.ts";
import { inOrder } from "../server/ordering.ts";
import { hasVoice, view } from "../server/state.ts";
import { microphone, toggleMicrophone } from "../takes/microphone.ts";
import { Segmented } from "../ui/choice.tsx";
import { Section } from "../ui/layout.tsx";

export const LIP_PARTS = ["jaw", "mouth"] satisfies PartChoice[];

const MODES = [
  ["off", "Off"],
  ["automatic", "Without a face"],
  ["always", "Always"],
] as const;
type Mode = (typeof MODES)[number][0];

const HINTS: Record<Mode, string> = {
  off: "The microphone can move the mouth, with or without a phone.",
  automatic: "Your voice moves the mouth whenever no face is tracked.",
  always: "Your voice moves the mouth, even while a face is tracked.",
};

const mode = view(({ sources, recording }): Mode => {
  const source = sources.find(({ id }) => id === MICROPHONE);
  if (!recording.voice || !source || source.state === "ignored" || source.parts?.length === 0) return "off";
  return source.parts ? "always" : "automatic";
});

function choose(chosen: Mode): Promise<void> {
  const { accept, ignore } = api.sources[":id"];
  const param = { id: MICROPHONE };
  return inOrder(async () => {
    if (chosen === "off") return void (await call(ignore.$post, { param }));
    if (!hasVoice.value && !microphone.value) await toggleMicrophone();
    await call(accept.$post, { param, json: { parts: chosen === "always" ? LIP_PARTS : null } });
  });
}

export function VoiceSection(): VNode {
  const isOnlyRecorded = mode.value === "off" && hasVoice.value;
  return (
    <Section
      title="Lips from your voice"
      hint={isOnlyRecorded ? "The microphone is on for takes alone." : HINTS[mode.value]}
    >
      <Segmented label="Lips from your voice" value={mode.value} options={MODES} onChange={choose} />
    </Section>
  );
}
