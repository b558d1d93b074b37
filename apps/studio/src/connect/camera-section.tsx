import { computed } from "@preact/signals";
import { Webcam } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { hasLiveSource, view } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { type Options, Select, Switch } from "../ui/choice.tsx";
import { Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import {
  camera,
  cameraProblem,
  cameraStream,
  chosenCamera,
  restartCamera,
  seen,
  startCamera,
  stopCamera,
} from "./camera.ts";
import { CameraPreview } from "./camera-preview.tsx";

export const modelDownload = view((status) => status.modelDownload);

const LIST = new Intl.ListFormat("en-GB");
const TASK_LABELS = { face: "face", hands: "hands", pose: "body" };

const activity = computed(() => {
  if (!seen.value) return null;
  const { inUse, onGpu } = seen.value;
  if (inUse.length === 0) return "Idle, as it has no part to drive.";
  return `Looking for your ${LIST.format(inUse.map((task) => TASK_LABELS[task]))}, on the ${onGpu ? "GPU" : "CPU"}.`;
});

/** Shown only where there is a choice. A browser names the cameras once one has been allowed. */
function CameraChoice(): VNode | null {
  const [cameras, setCameras] = useState<Options<string>>([]);
  const stream = cameraStream.value;
  useEffect(() => {
    const list = async (): Promise<void> => {
      const all = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
      setCameras(
        all.flatMap(({ kind, deviceId, label }) => (kind === "videoinput" && label ? [[deviceId, label]] : [])),
      );
    };
    void list();
    navigator.mediaDevices?.addEventListener("devicechange", list);
    return () => navigator.mediaDevices?.removeEventListener("devicechange", list);
  }, [stream]);
  if (cameras.length < 2) return null;
  const pick = (id: string): void => {
    chosenCamera.value = id;
    restartCamera();
  };
  const current = stream?.getVideoTracks()[0].getSettings().deviceId ?? chosenCamera.value ?? cameras[0][0];
  return <Select caption="Camera" value={current} options={cameras} onChange={pick} />;
}

function Starting(): VNode {
  const download = modelDownload.value;
  const waiting = download === null ? "Waiting for the camera…" : "Downloading the models…";
  const text = cameraStream.value ? "Starting the tracker…" : waiting;
  return (
    <div class="stack" role="status">
      <small>{text}</small>
      <progress aria-label={text} {...(download !== null && { value: download })} />
    </div>
  );
}

/** The picture is off again each time that this is shown, since the studio may be on stream. */
function Tracking(): VNode {
  const [showsPicture, setShowsPicture] = useState(false);
  return (
    <>
      <CameraPreview stream={showsPicture ? cameraStream.value : null} />
      <small>{activity.value}</small>
      <Switch label="Show my picture" checked={showsPicture} onChange={setShowsPicture} />
    </>
  );
}

export function CameraSection(): VNode {
  if (camera.value) {
    const stop = (
      <Button look="ghost small" onClick={stopCamera}>
        Stop the camera
      </Button>
    );
    return (
      <Section title="Camera" actions={stop}>
        {activity.value ? <Tracking /> : <Starting />}
        <CameraChoice />
      </Section>
    );
  }
  const problem = cameraProblem.value;
  return (
    <Section title="Camera" hint="It tracks your face, arms and hands. Beside an iPhone, it adds the arms and hands.">
      {problem && <Note tone="error" problem={problem} onDismiss={() => (cameraProblem.value = null)} />}
      <Button icon={Webcam} look={hasLiveSource.value ? "" : "primary"} onClick={startCamera}>
        Use this computer's camera
      </Button>
      {problem && <CameraChoice />}
    </Section>
  );
}
