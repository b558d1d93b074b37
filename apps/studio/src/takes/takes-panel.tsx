import "./takes.css";
import type { VNode } from "preact";
import { patchSettings } from "../server/changes.ts";
import { settings } from "../server/state.ts";
import { Segmented } from "../ui/choice.tsx";
import { Field, TextField } from "../ui/inputs.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { Switch } from "../ui/switch.tsx";
import { microphone, toggleMicrophone } from "./microphone.ts";
import { countIn } from "./recording.ts";
import { TakeList } from "./take-list.tsx";
import { TakePanel } from "./take-panel.tsx";
import { openTake, takeListing } from "./takes.ts";

const COUNT_INS = ["0", "3", "5", "10"].map((seconds) => [seconds, seconds === "0" ? "None" : `${seconds} s`] as const);

function NextTake(): VNode {
  return (
    <Section title="Next take" actions={<span class="muted clipped">{takeListing.value.data?.next}</span>}>
      <TextField
        label="Slate"
        value={settings.value.takes.slate}
        onChange={(slate) => patchSettings({ takes: { slate: slate.trim() || null } })}
      />
      <Field label="Count-in">
        <Segmented
          label="Count-in"
          look="grow"
          value={countIn.value}
          options={COUNT_INS}
          onChange={(next) => (countIn.value = next)}
        />
      </Field>
      <Switch label="Record my voice" checked={microphone.value !== null} onChange={toggleMicrophone} />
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
