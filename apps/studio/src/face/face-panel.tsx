import "./face.css";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { avatarDiagnosis, isRaw } from "../server/state.ts";
import { Segmented } from "../ui/choice.tsx";
import { Panel } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { BodySettings } from "./body-settings.tsx";
import { Calibration } from "./calibration.tsx";
import { FaceOptions } from "./face-options.tsx";
import { Meters } from "./meters.tsx";
import { TuningDock } from "./tuning-dock.tsx";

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
