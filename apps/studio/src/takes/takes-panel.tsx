import "./takes.css";
import type { VNode } from "preact";
import { patchSettings } from "../server/changes.ts";
import { settings, view } from "../server/state.ts";
import { Segmented } from "../ui/choice.tsx";
import { Field, TextField } from "../ui/inputs.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { Switch } from "../ui/switch.tsx";
import { microphone, toggleMicrophone } from "./microphone.ts";
import { TakeList } from "./take-list.tsx";
import { TakePanel } from "./take-panel.tsx";
import { openTake, takeListing } from "./takes.ts";

const COUNT_INS = ["0", "3", "5", "10"].map((seconds) => [seconds, seconds === "0" ? "None" : `${seconds} s`] as const);

const isHeard = view(({ recording }) => recording.voice);

function NextTake(): VNode {
  const { slate, countIn } = settings.value.takes;
  return (
    <Section title="Next take" actions={<span class="muted clipped">{takeListing.value.data?.next}</span>}>
      <TextField
        label="Slate"
        value={slate}
        onChange={(text) => patchSettings({ takes: { slate: text.trim() || null } })}
      />
      <Field label="Count-in">
        <Segmented
          label="Count-in"
          look="grow"
          value={String(countIn)}
          options={COUNT_INS}
          onChange={(next) => patchSettings({ takes: { countIn: Number(next) } })}
        />
      </Field>
      <Switch
        label="Record my voice"
        hint={isHeard.value && !microphone.value ? "Another page sends its microphone now." : undefined}
        checked={microphone.value !== null}
        onChange={toggleMicrophone}
      />
    </Section>
  );
}

export function TakesPanel(): VNode {
  const { data: take, problem } = openTake.value;
  if (take) return <TakePanel key={take.name} take={take} />;
  return (
    <Panel title="Takes">
      <NextTake />
      {problem && <Note tone="error" problem={problem} />}
      <TakeList />
    </Panel>
  );
}
