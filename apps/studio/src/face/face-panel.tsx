import "./face.css";
import { MAX_LIFE } from "@mien/core";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { call, performerApi } from "../server/api.ts";
import { patchPerformer } from "../server/changes.ts";
import { avatarDiagnosis, isRaw, isTracked, performerSettings, tracking } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { Segmented, Switch } from "../ui/choice.tsx";
import { Slider } from "../ui/inputs.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { WALK_SECONDS, withPrompts } from "../viewport/prompt.tsx";
import { Calibration, CalibrationState, captureInput, isCalibrated, SourceChoice } from "./calibration.tsx";
import { Meters } from "./meters.tsx";
import { SmoothingSlider, TuningDock } from "./tuning-dock.tsx";

const SWITCHES = [
  ["linkBlinks", "Link blinks", "Both lids move as one. Winks are kept."],
  ["correction", "Correct lips and lids", "Keeps shapes that add up from breaking the face."],
  ["idle", "Idle while lost", "Blinks and glances while your face is out of view."],
] as const;

function FaceOptions(): VNode {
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

async function calibrate(): Promise<void> {
  const { param, json } = captureInput("body");
  const standing = call(performerApi.body.standing.$post, { param, json: { ...json, delay: WALK_SECONDS } });
  await withPrompts(param.performer, standing);
  announce("Saved your stance");
}

function BodySettings(): VNode {
  const { body } = performerSettings.value;
  const hasBody = isTracked.value && tracking.value.body !== "none";
  const hint = hasBody
    ? `Takes out the tracker's crouch and lean. You get ${WALK_SECONDS} seconds to walk into view.`
    : "The body needs the camera, or a phone of its own with Mien Sender or a VMC app.";
  return (
    <>
      <Section title="With a face alone" hint="The body shifts its weight, and follows your head and your speech.">
        <Slider
          label="Life"
          max={MAX_LIFE}
          step={0.05}
          initial={1}
          value={body.life}
          onChange={(life) => patchPerformer({ body: { life } })}
        />
      </Section>
      <Section title="Standing calibration" actions={<CalibrationState subject="body" />} hint={hint}>
        <SourceChoice subject="body" />
        <Button
          look={hasBody && !isCalibrated("body") ? "primary" : ""}
          disabled={!isTracked.value}
          onClick={calibrate}
        >
          Calibrate standing
        </Button>
      </Section>
      <Section title="Body">
        <Switch
          label="Lock planted feet"
          hint="Keeps them from sliding over the floor."
          checked={body.footLock}
          onChange={(footLock) => patchPerformer({ body: { footLock } })}
        />
        <SmoothingSlider value={body.smoothing} onChange={(smoothing) => patchPerformer({ body: { smoothing } })} />
      </Section>
    </>
  );
}

const TABS = [
  ["units", "Units"],
  ["options", "Options"],
  ["body", "Body"],
] as const;

const RAW = { message: "Mien runs with --raw.", hint: "Calibration and tuning are saved, but not applied." };

const tab = remembered<(typeof TABS)[number][0]>("face-tab", "units");

export function FacePanel(): VNode {
  const tabs = <Segmented label="View" value={tab.value} options={TABS} onChange={(next) => (tab.value = next)} />;
  return (
    <>
      <Panel title="Face" actions={tabs}>
        {isRaw.value && <Note tone="info" problem={RAW} />}
        {tab.value === "units" && (
          <>
            <Calibration />
            {avatarDiagnosis.value && <Note tone="warning" problem={avatarDiagnosis.value} />}
            <Meters />
          </>
        )}
        {tab.value === "options" && <FaceOptions />}
        {tab.value === "body" && <BodySettings />}
      </Panel>
      {tab.value === "units" && <TuningDock />}
    </>
  );
}
