import { receiverOf, type VmcOutput } from "@mien/settings";
import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { amendSettings, fetchSettings, patchSettings } from "../server/changes.ts";
import { linkSets } from "../server/fetched.ts";
import { replaceRow } from "../server/ordering.ts";
import { performerName, settings, view, viewers } from "../server/state.ts";
import { PerformerChoice } from "../shell/performer-choice.tsx";
import { inDegrees, inSeconds } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Select, Switch } from "../ui/choice.tsx";
import { CopyField } from "../ui/copy.tsx";
import { AddForm, Slider } from "../ui/inputs.tsx";
import { Fold, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { defineUndo } from "../ui/undo.ts";
import { stageSettings } from "../viewport/direction.ts";

const natsProblem = view(({ nats }) => nats?.problem ?? null);

export function Viewers(): VNode {
  const { data: links, problem } = linkSets.value;
  const { delay } = stageSettings.value;
  const shared = links && (links.public ?? links.lan ?? links.local);
  const watching = <span class={`tag ${viewers.value > 0 ? "success" : ""}`}>{viewers.value} watching</span>;
  return (
    <>
      <Section title="OBS and viewers" actions={watching} hint="In OBS, add a Browser source and paste the OBS link.">
        {problem && <Note tone="error" problem={problem} />}
        {links && <CopyField label="OBS link" value={`${links.local.viewer}&tier=live`} />}
        {shared && <CopyField label="Viewer link" value={shared.viewer} />}
        {natsProblem.value && <Note tone="warning" problem={natsProblem.value} />}
      </Section>
      <Section title="Timing">
        <Slider
          label="Delay"
          max={2}
          initial={0}
          format={inSeconds}
          value={delay}
          onChange={(next) => patchSettings({ stage: { delay: next } })}
        />
        <small>A delay lines the face up with your voice on stream. This preview has none.</small>
      </Section>
    </>
  );
}

const FACES = [
  ["PascalCase", "52 units, as EyeBlinkLeft"],
  ["camelCase", "52 units, as eyeBlinkLeft"],
  ["presets", "VRM presets only"],
] as const;

const statuses = view(({ vmcOut }) => vmcOut.map(({ problem, frames }) => ({ problem, isSending: frames > 0 })));

function edit(change: (outputs: VmcOutput[]) => Partial<VmcOutput>[]): Promise<unknown> {
  return amendSettings(({ sources }) => ({ sources: { vmcOut: change(sources.vmcOut) } }));
}

const offerOutputUndo = defineUndo<VmcOutput>("output", {
  target: ({ to }) => `the output to ${to}`,
  isUnchanged: async (removed) =>
    !(await fetchSettings()).sources.vmcOut.some((other) => receiverOf(other) === receiverOf(removed)),
  revert: (removed) => edit((all) => [...all, removed]),
});

function Output({ outputs, index }: { outputs: VmcOutput[]; index: number }): VNode {
  const output = outputs[index];
  const replace = (rows: (current: VmcOutput) => VmcOutput[]): Promise<VmcOutput | undefined> =>
    replaceRow(edit, { shown: outputs, index, keyOf: ({ to }) => to }, rows);
  const change = (fields: Partial<VmcOutput>): Promise<unknown> => replace((current) => [{ ...current, ...fields }]);
  const remove = async (): Promise<void> => {
    const removed = await replace(() => []);
    if (removed) offerOutputUndo(`Stopped sending to ${removed.to}`, removed);
  };
  const { problem, isSending } = statuses.value[index] ?? {};
  return (
    <article class="card stack" aria-label={output.to}>
      <header class="row">
        <strong class="clipped grow">{output.to}</strong>
        {isSending && !problem && <span class="tag success">Sending</span>}
        <Button icon={Trash2} label={`Stop sending to ${output.to}`} look="ghost small" onClick={remove} />
      </header>
      {problem && <Note tone="warning" problem={problem} />}
      <Select
        caption="Face"
        label="Face names"
        value={output.face}
        options={FACES}
        onChange={(face) => change({ face })}
      />
      <Fold title="More">
        <PerformerChoice
          label="Performer to send"
          value={output.performer}
          onChange={(performer) => change({ performer })}
        />
        <Slider
          label="Eye turn"
          max={45}
          step={1}
          format={inDegrees}
          value={output.eyeDegrees}
          onChange={(eyeDegrees) => change({ eyeDegrees })}
        />
        <Switch label="Send OSC bundles" checked={output.bundles} onChange={(bundles) => change({ bundles })} />
      </Fold>
    </article>
  );
}

export function VmcOut(): VNode {
  return (
    <Section title="VMC out" hint="Sends face and body on to Warudo, VSeeFace, Unity or Blender.">
      {settings.value.sources.vmcOut.map((output, index, outputs) => (
        <Output key={`${index} ${output.to}`} outputs={outputs} index={index} />
      ))}
      <AddForm
        label="VMC receiver"
        placeholder="Like 127.0.0.1:39539"
        action="Add"
        onSubmit={(to) => edit((all) => [...all, { to, performer: performerName.value }])}
      />
    </Section>
  );
}
