import { quote, UserError } from "@mien/core";
import { DEFAULT_STAGE, FRAMINGS, isFraming, type Shot } from "@mien/settings";
import { Camera, Check, Trash2, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { addCue } from "../cues/cues.ts";
import { amendSettings, offerSettingUndo, patchSettings } from "../server/changes.ts";
import { linkSets } from "../server/fetched.ts";
import { performerNames } from "../server/state.ts";
import { inSeconds, labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { named, Select } from "../ui/choice.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { AddForm, SecondsSlider } from "../ui/inputs.tsx";
import { RowButton, Section } from "../ui/layout.tsx";
import { draggedView, goToShot, shownShot, shownState, stageSettings } from "../viewport/direction.ts";

/** Replaces or removes a shot, and offers the way back. */
async function replaceShot(message: string, name: string, shot: Shot | null): Promise<void> {
  let before: Shot | undefined;
  await amendSettings(({ stage: { shots, framing } }) => {
    before = Object.hasOwn(shots, name) ? shots[name] : undefined;
    const losesCamera = !shot && framing === name;
    return { stage: { shots: { [name]: shot }, ...(losesCamera && { framing: before?.framing }) } };
  });
  const path = ["stage", "shots", name];
  if (before) offerSettingUndo(message, { target: `the shot ${name}`, path, before, after: shot });
}

/** Saves what this page shows, and makes that the shot of every viewer. */
async function saveShot(name: string): Promise<void> {
  if (isFraming(name.toLowerCase())) {
    throw new UserError("NAME_INVALID", `${quote(name)} is the name of a preset.`, { hint: "Pick another." });
  }
  const { framing = "bust", shot } = shownState.value ?? {};
  const { orbit = 0, tilt = 0, zoom = 1, pan = [0, 0, 0] } = draggedView.value ?? shot ?? {};
  const saved: Shot = { framing, performer: shot?.performer ?? null, orbit, tilt, zoom, pan };
  await replaceShot(`Replaced the shot ${name}`, name, saved);
  await goToShot(name);
}

function SaveForm({ onSaved }: { onSaved?(): void }): VNode {
  const save = (name: string): Promise<void> => saveShot(name).then(onSaved);
  return <AddForm label="Name of the shot" placeholder="Name this view" action="Save" onSubmit={save} />;
}

export function SaveShotDialog({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Save this view as a shot" look="aside" onClose={onClose}>
      <p class="muted">Viewers will see it too. The name of a shot that you have replaces that one.</p>
      <SaveForm onSaved={onClose} />
    </Dialog>
  );
}

function ShotRow({ name, shot }: { name: string; shot?: Shot }): VNode {
  const viewer = linkSets.value.data?.local.viewer;
  const isShown = shownShot.value === name;
  const detail = shot ? [labelOf(shot.framing), shot.performer].filter(Boolean).join(" · ") : "Keeps hands in view";
  return (
    <li>
      <RowButton title={shot ? name : labelOf(name)} detail={detail} pressed={isShown} onClick={() => goToShot(name)}>
        {isShown && <Check size={16} aria-hidden />}
      </RowButton>
      {shot && (
        <Button
          icon={Trash2}
          label={`Delete the shot ${name}`}
          look="ghost"
          onClick={() => replaceShot(`Deleted the shot ${name}`, name, null)}
        />
      )}
      <Button
        icon={Zap}
        label={`Make a cue of the shot ${name}`}
        look="ghost"
        onClick={() => addCue("shot", { name, label: name }, { fade: stageSettings.value.glide })}
      />
      {viewer && (
        <CopyButton
          text={`${viewer}&tier=live&shot=${encodeURIComponent(name)}`}
          label={`Copy an OBS link that stays on ${name}`}
          look="ghost"
        />
      )}
    </li>
  );
}

export function GlideSlider(props: { value: number; onChange(seconds: number): unknown }): VNode {
  const format = (seconds: number): string => (seconds === 0 ? "Cut" : inSeconds(seconds));
  return <SecondsSlider label="Glide" max={3} initial={DEFAULT_STAGE.glide} format={format} {...props} />;
}

export function Shots(): VNode {
  const { shots, glide } = stageSettings.value;
  const name = shownShot.value;
  return (
    <Section title="Shots" hint="Drag the picture to orbit, scroll to zoom, and drag with the right button to pan.">
      <ul class="rows" aria-label="Shots">
        {FRAMINGS.map((preset) => (
          <ShotRow key={preset} name={preset} />
        ))}
        {Object.entries(shots).map(([saved, shot]) => (
          <ShotRow key={saved} name={saved} shot={shot} />
        ))}
      </ul>
      <SaveForm />
      {Object.hasOwn(shots, name) && (performerNames.value.length > 1 || shots[name].performer) && (
        <Select
          key={name}
          caption="This shot frames"
          value={shots[name].performer ?? ""}
          options={[["", "Everyone"], ...named(performerNames.value)]}
          onChange={(performer) => patchSettings({ stage: { shots: { [name]: { performer: performer || null } } } })}
        />
      )}
      <GlideSlider value={glide} onChange={(next) => patchSettings({ stage: { glide: next } })} />
    </Section>
  );
}

/** Keeps the saved shots at hand in every panel. */
export function ShotBar(): VNode | null {
  const names = Object.keys(stageSettings.value.shots);
  if (names.length === 0) return null;
  return (
    <fieldset class="floating-box shot-bar wide-only" aria-label="Shot bar">
      {names.map((name) => (
        <Button
          key={name}
          icon={Camera}
          look="ghost small"
          pressed={name === shownShot.value}
          onClick={() => goToShot(name)}
        >
          <span class="clipped">{name}</span>
        </Button>
      ))}
    </fieldset>
  );
}
