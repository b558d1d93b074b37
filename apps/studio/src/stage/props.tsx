import { PROP_JOINTS, type Prop, propPath } from "@mien/settings";
import { Eye, EyeOff, Trash2, Upload, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { addCue } from "../cues/cues.ts";
import { addFiles } from "../files/add-files.ts";
import { amendSettings, offerRestore, offerSettingUndo, patchSettings } from "../server/changes.ts";
import { view } from "../server/state.ts";
import { PerformerChoice } from "../shell/performer-choice.tsx";
import { inBytes, inDegrees, inMetres, labelOf } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Select } from "../ui/choice.tsx";
import { NumberInput, Slider } from "../ui/inputs.tsx";
import { Fold, RowButton, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { stageSettings } from "../viewport/direction.ts";
import { addProp, deleteFile, fileProblems, propFileList } from "./stage-files.ts";

const shownProps = view(({ stage }) => stage.props);

const JOINTS = PROP_JOINTS.map((joint) => [joint, joint === "crown" ? "Top of the head" : labelOf(joint)] as const);
const AXES = {
  position: { labels: ["Left", "Up", "Forward"], min: -0.5, max: 0.5, step: 0.005, format: inMetres },
  rotation: { labels: ["Pitch", "Turn", "Roll"], min: -180, max: 180, step: 1, format: inDegrees },
} as const;

function PropCard({ name, prop }: { name: string; prop: Prop }): VNode {
  const change = (fields: Partial<Prop>): Promise<unknown> => patchSettings({ stage: { props: { [name]: fields } } });
  const changeAxis = (key: keyof typeof AXES, axis: number, value: number): Promise<unknown> =>
    amendSettings(({ stage }) => ({
      stage: { props: { [name]: { [key]: stage.props[name]?.[key].with(axis, value) } } },
    }));
  const remove = async (): Promise<void> => {
    await patchSettings({ stage: { props: { [name]: null } } });
    const path = ["stage", "props", name];
    offerSettingUndo(`Removed the prop ${name}`, { target: `the prop ${name}`, path, before: prop, after: null });
  };
  const problem = fileProblems.value[propPath(prop.file)];
  return (
    <article class="card stack" aria-label={name}>
      <header class="row">
        <strong class="clipped grow">{name}</strong>
        {!prop.shown && shownProps.value.includes(name) && <span class="tag accent">On</span>}
        <Button
          icon={prop.shown ? Eye : EyeOff}
          label={`Show ${name}`}
          look="ghost small"
          pressed={prop.shown}
          onClick={() => change({ shown: !prop.shown })}
        />
        <Button
          icon={Zap}
          label={`Make a cue of the prop ${name}`}
          look="ghost small"
          onClick={() => addCue("prop", { name, label: name })}
        />
        <Button icon={Trash2} label={`Remove the prop ${name}`} look="ghost small" onClick={remove} />
      </header>
      {problem && <Note tone="warning" problem={problem} />}
      <Select caption="Attached to" value={prop.joint} options={JOINTS} onChange={(joint) => change({ joint })} />
      <PerformerChoice
        label="Performer of this prop"
        value={prop.performer}
        onChange={(performer) => change({ performer })}
      />
      <NumberInput caption="Size" unit="×" value={prop.scale} onChange={(scale) => change({ scale })} />
      <Fold title="Fit">
        {(["position", "rotation"] as const).flatMap((key) => {
          const { labels, ...range } = AXES[key];
          return labels.map((label, axis) => (
            <Slider
              key={label}
              label={label}
              {...range}
              initial={0}
              value={prop[key][axis]}
              onChange={(value) => changeAxis(key, axis, value)}
            />
          ));
        })}
      </Fold>
    </article>
  );
}

export function Props(): VNode {
  const props = Object.entries(stageSettings.value.props);
  const unused =
    propFileList.value.data?.files.filter(({ name }) => props.every(([, { file }]) => file !== name)) ?? [];
  return (
    <Section title="Props" drop="props" hint="A hat or a cup: a GLB that moves with a joint.">
      {props.map(([name, prop]) => (
        <PropCard key={name} name={name} prop={prop} />
      ))}
      {unused.length > 0 && (
        <ul class="rows" aria-label="Unused props">
          {unused.map(({ name, bytes }) => (
            <li key={name}>
              <RowButton title={name} detail={`${inBytes(bytes)} · Click to attach`} onClick={() => addProp(name)} />
              <Button
                icon={Trash2}
                label={`Delete ${name}`}
                look="ghost"
                onClick={() => offerRestore(name, deleteFile("props", name))}
              />
            </li>
          ))}
        </ul>
      )}
      <FileButton icon={Upload} accept=".glb" multiple onFiles={(files) => addFiles(files, "props")}>
        Add a prop
      </FileButton>
    </Section>
  );
}
