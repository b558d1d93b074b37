import "./cues.css";
import type { CueState } from "@mien/api";
import { Camera, Crown, Plus, ScanFace, SlidersHorizontal, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { PickerButton } from "../expressions/browser.tsx";
import { findEntry } from "../expressions/library.ts";
import { Thumbnail } from "../expressions/thumbnail.tsx";
import { settings } from "../server/state.ts";
import { inSeconds, labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Errors } from "../ui/errors.tsx";
import { Empty, Panel, TwoLines } from "../ui/layout.tsx";
import { CueButton, ProblemTag } from "./cue-button.tsx";
import { CueEditor } from "./cue-editor.tsx";
import { addCue, cueStates, editedCue, findCue, hotkeys, nameNow } from "./cues.ts";
import { keyName } from "./key-picker.tsx";
import { RemoteControl } from "./remote-control.tsx";

const STAGE_ICONS = { shot: <Camera size={18} aria-hidden />, prop: <Crown size={18} aria-hidden /> };

function CueRow({ state }: { state: CueState }): VNode | null {
  const cue = findCue(state.name);
  if (!cue) return null;
  const { kind, asset } = cue;
  const facts = [
    cue.behaviour === "timed" ? `Timed, ${inSeconds(cue.duration)}` : labelOf(cue.behaviour),
    cue.group,
    hotkeys.value.listening && cue.hotkey && keyName(cue.hotkey),
  ];
  return (
    <li>
      <CueButton cue={state} look="row-main">
        {kind === "shot" || kind === "prop" ? (
          <span class="thumbnail symbol">{STAGE_ICONS[kind]}</span>
        ) : (
          <Thumbnail content={findEntry(kind, asset)?.content} />
        )}
        <TwoLines title={state.name} detail={facts.filter(Boolean).join(" · ")} />
        {state.on && <span class="tag accent">On</span>}
        <ProblemTag cue={state} />
        {cue.trigger && <ScanFace size={16} role="img" aria-label="Has a face trigger" />}
        {cue.key && <kbd>{keyName(cue.key)}</kbd>}
      </CueButton>
      <Button
        icon={SlidersHorizontal}
        label={`Edit ${state.name}`}
        look="ghost"
        onClick={() => (editedCue.value = state.name)}
      />
    </li>
  );
}

export function CuesPanel(): VNode {
  const { cues } = settings.value;
  const name = editedCue.value && nameNow(editedCue.value, cues);
  if (name) return <CueEditor name={name} cue={cues[name]} />;

  const add = (
    <PickerButton withClips icon={Plus} look="primary" onPick={addCue}>
      New cue
    </PickerButton>
  );
  if (cueStates.value.length === 0) {
    return (
      <Panel title="Cues">
        <Empty
          icon={Zap}
          title="No cues yet"
          hint="Put a face, a pose or a clip on a key, on a second phone, or on a face that you make."
        >
          {add}
        </Empty>
      </Panel>
    );
  }
  return (
    <Panel title="Cues" actions={add}>
      <div class="stack">
        <Errors>
          <ul class="rows cues" aria-label="Cues">
            {cueStates.value.map((state) => (
              <CueRow key={state.name} state={state} />
            ))}
          </ul>
        </Errors>
      </div>
      <RemoteControl />
    </Panel>
  );
}
