import "./connect.css";
import { Plus, Upload } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isCalibrated } from "../face/calibration.tsx";
import { addFiles } from "../files/add-files.ts";
import { setDemo } from "../server/changes.ts";
import {
  demoMode,
  hasLiveSource,
  isLiveTracker,
  isRaw,
  isTracked,
  tracking,
  view,
  wornAvatar,
} from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { AVATAR_EXTENSIONS } from "../stage/avatars.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Segmented } from "../ui/choice.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { AppGuide, AskedPhones } from "./app-guide.tsx";
import { CameraSection } from "./camera-section.tsx";
import { silences } from "./diagnoses.ts";
import { PartSections } from "./parts.tsx";
import { SourceCard } from "./source-card.tsx";
import { VoiceSection } from "./voice-section.tsx";

const DEMO_MODES = [
  ["off", "Off"],
  ["studio", "Studio only"],
  ["on-air", "On air"],
] as const;

const sources = view((status) =>
  status.sources
    .toSorted((a, b) => Number(b.state === "waiting") - Number(a.state === "waiting"))
    .map((source) => ({ source, diagnosis: status.diagnoses.find((found) => found.source === source.id) })),
);

const liveCount = view((status) => status.sources.filter(isLiveTracker).length);

const hasPhone = view(({ sources }) => sources.some((source) => isLiveTracker(source) && source.kind !== "camera"));

const refusedSenders = view(({ diagnoses }) => diagnoses.filter(({ code }) => code === "WRONG_TOKEN"));

function Sources(): VNode | null {
  if (sources.value.length === 0) return null;
  return (
    <Section title="Sources">
      {sources.value.map((props) => (
        <SourceCard key={props.source.id} {...props} />
      ))}
    </Section>
  );
}

const CALIBRATE = { message: "Mien has your face.", hint: "Calibrate next, so that the avatar rests when you do." };

/** The steps fold away as soon as they have worked. */
function AddPhone(): VNode {
  const [isWanted, setWanted] = useState(liveCount.value === 0);
  if (isWanted) return <AppGuide />;
  return (
    <Button icon={Plus} onClick={() => setWanted(true)}>
      {hasPhone.value ? "Add another phone" : "Add a phone"}
    </Button>
  );
}

/** A new user starts in this panel, and would not know to look under Stage. */
function OwnAvatar(): VNode | null {
  if (wornAvatar.value.origin !== "built-in") return null;
  return (
    <Section title="Avatar">
      <FileButton
        icon={Upload}
        accept={AVATAR_EXTENSIONS.join()}
        multiple
        onFiles={(files) => addFiles(files, "connect")}
      >
        Wear your own VRM, GLB or FBX
      </FileButton>
    </Section>
  );
}

export function ConnectPanel(): VNode {
  const needsCalibration =
    isTracked.value &&
    silences.value.length === 0 &&
    tracking.value.face === "live" &&
    !isCalibrated("face") &&
    !isRaw.value;
  // In the footer, where it is always in view and moves no control as it comes and goes.
  const nextStep = needsCalibration && (
    <Note tone="success" problem={CALIBRATE}>
      <Button look="primary small" onClick={() => goTo("Face")}>
        Go to calibration
      </Button>
    </Note>
  );
  return (
    <Panel title="Connect" footer={nextStep}>
      {refusedSenders.value.map((problem) => (
        <Note key={problem.message} tone="warning" problem={problem} />
      ))}
      <CameraSection />
      <OwnAvatar />
      <PartSections />
      <Sources />
      <VoiceSection />
      <AddPhone key={liveCount.value} />
      <AskedPhones />
      {!hasLiveSource.value && !isRaw.value && (
        <Section title="No camera or phone at hand?" hint="Put the demo on air to try recording and streaming.">
          <Segmented label="Demo" value={demoMode.value} options={DEMO_MODES} onChange={setDemo} />
        </Section>
      )}
    </Panel>
  );
}
