import { createExpression } from "@mien/core";
import { type Cue, FRAMINGS } from "@mien/settings";
import { ScanFace, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { PickerButton } from "../expressions/browser.tsx";
import { LoopChoice, MaskChoice, ModeChoice, SpeedSlider } from "../expressions/layer-options.tsx";
import { type Entry, findEntry, type Kind } from "../expressions/library.ts";
import { Thumbnail } from "../expressions/thumbnail.tsx";
import { leaderOf, sourcesOf } from "../face/sources.ts";
import { call, encodeParams } from "../server/api.ts";
import { fetchSettings } from "../server/changes.ts";
import { linkSets } from "../server/fetched.ts";
import { trackedPerformers, view } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { PerformerChoice } from "../shell/performer-choice.tsx";
import { GlideSlider } from "../stage/shots.tsx";
import { Button } from "../ui/button.tsx";
import { named, Segmented, Select } from "../ui/choice.tsx";
import { CopyField } from "../ui/copy.tsx";
import { Field, NumberInput, SecondsSlider, Slider, TextField } from "../ui/inputs.tsx";
import { Fold, Panel, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { defineUndo } from "../ui/undo.ts";
import { stageSettings } from "../viewport/direction.ts";
import { afterCountdown } from "../viewport/prompt.tsx";
import { changeCue, cueApi, cueStates, deleteCue, editedCue, nameNow, osc, renameCue } from "./cues.ts";
import { KeyPicker } from "./key-picker.tsx";
import { HotkeyNote } from "./remote-control.tsx";

const READY_SECONDS = 3;

const UNCALIBRATED = { message: "Calibrate first, or your faces will all look alike." };

/** The performers whose face comes from a source with no calibration. */
const uncalibrated = view((status, { performers }) =>
  Object.keys(performers).filter(
    (name) => leaderOf(sourcesOf(status, name, "face", performers[name].face))?.calibration === null,
  ),
);

const offerTriggerUndo = defineUndo<{ name: string; trigger: Cue["trigger"] }>("trigger", {
  target: ({ name }) => `the cue ${name}`,
  async isUnchanged({ name }) {
    const { cues } = await fetchSettings();
    return cues[nameNow(name, cues) ?? name]?.trigger === null;
  },
  revert: ({ name, trigger }) => changeCue(name, { trigger }),
});

function TriggerSection({ name, cue: { trigger, performer } }: { name: string; cue: Cue }): VNode {
  const teach = async (): Promise<void> => {
    const learn = (): Promise<unknown> => call(cueApi.teach.$post, { param: { name } });
    await afterCountdown(`Make the face for ${name}.`, READY_SECONDS, learn);
    announce("Learnt. Relax, then make that face again.");
  };
  const forget = async (): Promise<void> => {
    await changeCue(name, { trigger: null });
    offerTriggerUndo(`Forgot the trigger of ${name}`, { name, trigger });
  };
  const canTeach = trackedPerformers.value.includes(performer);
  const hint = `Make a face for a second, and that face fires the cue.${canTeach ? "" : " It needs a camera or a phone."}`;

  return (
    <Section title="Face trigger" hint={trigger ? undefined : hint}>
      {uncalibrated.value.includes(performer) && (
        <Note tone="warning" problem={UNCALIBRATED}>
          <Button look="small" onClick={() => goTo("Face")}>
            Go to calibration
          </Button>
        </Note>
      )}
      <div class="row taught">
        {trigger && <Thumbnail content={createExpression({ face_units: trigger.face })} />}
        <Button icon={ScanFace} look="wide" disabled={!canTeach} onClick={teach}>
          {trigger ? "Teach it again" : "Teach a face"}
        </Button>
        {trigger && <Button icon={Trash2} label="Forget the trigger" look="ghost" onClick={forget} />}
      </div>
      {trigger && (
        <>
          <Slider
            label="Sensitivity"
            initial={0.5}
            value={trigger.sensitivity}
            onChange={(sensitivity) => changeCue(name, { trigger: { sensitivity } })}
          />
          <SecondsSlider
            label="Hold for"
            max={2}
            initial={0.25}
            value={trigger.hold}
            onChange={(hold) => changeCue(name, { trigger: { hold } })}
          />
        </>
      )}
    </Section>
  );
}

const BEHAVIOURS = [
  ["toggle", "Toggle"],
  ["hold", "Hold"],
  ["timed", "Timed"],
] as const;

interface CueProps {
  name: string;
  cue: Cue;
}

function ProblemNote({ name, code }: { name: string; code: string }): VNode | null {
  const problem = cueStates.value.find((state) => state.name === name)?.problem;
  return problem?.code === code ? <Note tone="warning" problem={problem} /> : null;
}

function Firing({ name, cue }: CueProps): VNode {
  const change = (patch: Partial<Cue>): Promise<unknown> => changeCue(name, patch);
  const groups = new Set(cueStates.value.flatMap(({ group }) => group ?? []));
  return (
    <Section title="Firing">
      <Segmented
        caption="Behaviour"
        value={cue.behaviour}
        options={BEHAVIOURS}
        onChange={(behaviour) => change({ behaviour })}
      />
      {cue.behaviour === "timed" && (
        <NumberInput caption="Lasts" unit="s" value={cue.duration} onChange={(duration) => change({ duration })} />
      )}
      <Field caption="Key here">
        <KeyPicker label="Key" code={cue.key} onChange={(key) => change({ key })} />
      </Field>
      <Field caption="In any program">
        <KeyPicker isCombination label="System-wide key" code={cue.hotkey} onChange={(hotkey) => change({ hotkey })} />
      </Field>
      <ProblemNote name={name} code="CUE_KEY_SHARED" />
      {cue.hotkey && <HotkeyNote />}
      <TextField
        label="Group"
        placeholder="One cue of a group is on at a time"
        list="cue-groups"
        value={cue.group ?? ""}
        onChange={(group) => change({ group: group.trim() || null })}
      />
      <datalist id="cue-groups">
        {[...groups].map((group) => (
          <option key={group} value={group} />
        ))}
      </datalist>
    </Section>
  );
}

type LayerCueProps = { name: string; cue: Cue & { kind: Kind } };

function Blending({ name, cue }: LayerCueProps): VNode {
  const change = (options: Partial<Cue>): Promise<unknown> => changeCue(name, options);
  return (
    <Section title="Blending">
      {cue.kind === "clip" && (
        <>
          <LoopChoice layer={cue} onChange={change} />
          <SpeedSlider layer={cue} onChange={change} />
        </>
      )}
      <Slider label="Weight" initial={1} value={cue.weight} onChange={(weight) => change({ weight })} />
      <SecondsSlider label="Fade" max={3} initial={0.2} value={cue.fade} onChange={(fade) => change({ fade })} />
      {cue.kind !== "mix" && (
        <Fold title="Mode and mask">
          <ModeChoice layer={cue} onChange={change} />
          <MaskChoice layer={cue} onChange={change} />
        </Fold>
      )}
    </Section>
  );
}

/** What to paste into a Stream Deck, a script or an OSC controller. */
function CueAddresses({ name, cue }: CueProps): VNode | null {
  const links = linkSets.value.data?.local;
  if (!links) return null;
  const path = cueApi.$path({ param: encodeParams({ name }) });
  const urlOf = (action: string): string => links.api + path + action + new URL(links.cues).search;
  // An OSC address holds only plain ASCII, so any other name goes in an argument.
  const address = /^[\w.-]+$/.test(name) ? `/mien/cue/${name}` : `/mien/cue ${JSON.stringify(name)}`;
  return (
    <>
      <CopyField label="HTTP POST" value={urlOf("")} />
      {cue.behaviour === "hold" && <CopyField label="HTTP POST to release" value={urlOf("/release")} />}
      <CopyField label={`OSC, port ${osc.value.port}`} value={address} />
      {cue.behaviour === "hold" && (
        <small>It stays on until it is released. Over OSC, add 1 to press and 0 to release.</small>
      )}
    </>
  );
}

function LayerChoice({ name, cue }: LayerCueProps): VNode {
  const entry = findEntry(cue.kind, cue.asset);
  const show = (kind: Kind, { name: asset }: Entry): Promise<unknown> =>
    changeCue(name, { ...(kind !== cue.kind && { mask: null, mode: null, loop: null, speed: null }), kind, asset });
  return (
    <Field caption="Shows">
      <PickerButton withClips label="Change what it shows" look="wide asset-button" onPick={show}>
        <Thumbnail content={entry?.content} />
        <span class="clipped grow">{entry?.label ?? cue.asset}</span>
        <small>Change</small>
      </PickerButton>
    </Field>
  );
}

function StageChoice({ name, cue }: CueProps): VNode {
  const { shots, props } = stageSettings.value;
  const isShot = cue.kind === "shot";
  const known = isShot ? [...FRAMINGS, ...Object.keys(shots)] : Object.keys(props);
  return (
    <>
      <Select
        caption={isShot ? "Shot" : "Prop"}
        value={cue.asset}
        options={named([...new Set([...known, cue.asset])])}
        onChange={(asset) => changeCue(name, { asset })}
      />
      {isShot && <GlideSlider value={cue.fade} onChange={(fade) => changeCue(name, { fade })} />}
    </>
  );
}

export function CueEditor({ name, cue }: CueProps): VNode {
  const { kind } = cue;
  const layerCue = kind === "shot" || kind === "prop" ? null : { ...cue, kind };
  const remove = <Button icon={Trash2} label="Delete the cue" look="ghost" onClick={() => deleteCue(name)} />;
  return (
    <Panel title="Edit cue" actions={remove} onBack={() => (editedCue.value = null)}>
      <div class="stack">
        <TextField label="Name" value={name} onChange={(text) => renameCue(name, text.trim() || name)} />
        {layerCue ? <LayerChoice name={name} cue={layerCue} /> : <StageChoice name={name} cue={cue} />}
        <ProblemNote name={name} code="CUE_ASSET_MISSING" />
        <PerformerChoice
          label="Performer of this cue"
          value={cue.performer}
          onChange={(performer) => changeCue(name, { performer })}
        />
      </div>
      <Firing name={name} cue={cue} />
      <TriggerSection name={name} cue={cue} />
      {layerCue && <Blending name={name} cue={layerCue} />}
      <Section title="From other programs">
        <CueAddresses name={name} cue={cue} />
      </Section>
    </Panel>
  );
}
