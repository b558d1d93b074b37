import { useComputed } from "@preact/signals";
import { Flag, History, Mic, MicOff } from "lucide-preact";
import type { VNode } from "preact";
import { setDemo } from "../server/changes.ts";
import { view } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Errors } from "../ui/errors.tsx";
import { clock } from "../words.ts";
import { loudness, microphone, toggleMicrophone } from "./microphone.ts";
import {
  addMarker,
  isAskingAboutDemo,
  keepLastMinute,
  recordingState,
  startRecording,
  toggleRecording,
} from "./recording.ts";

const elapsed = view(({ recording }) => clock(recording.elapsed));

function MicrophoneButton(): VNode {
  const level = useComputed(() => `--level:${Math.sqrt(loudness.value).toFixed(2)}`);
  const isOn = microphone.value !== null;
  return (
    <span class="microphone" style={level}>
      <Button icon={isOn ? Mic : MicOff} label="Microphone" look="ghost" pressed={isOn} onClick={toggleMicrophone} />
    </span>
  );
}

function DemoQuestion(): VNode {
  const close = (): void => {
    isAskingAboutDemo.value = false;
  };
  const record = async (): Promise<void> => {
    await setDemo("on-air");
    await startRecording();
    close();
  };
  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button look="primary" onClick={record}>
        Put on air and record
      </Button>
    </>
  );
  return (
    <Dialog title="Record the demo?" footer={footer} onClose={close}>
      <p class="muted">No phone is live. A take gets the demo only while it is on air, where viewers see it too.</p>
    </Dialog>
  );
}

/** In the top bar, so that a take can be started and stopped from every panel. */
export function RecordControls(): VNode {
  const state = recordingState.value;
  return (
    <div class="row record-controls">
      <Errors floating>
        <MicrophoneButton />
        {state === "recording" ? (
          <Button icon={Flag} label="Marker" shortcut="Shift+M" look="ghost" onClick={addMarker}>
            <span class="roomy">Marker</span>
          </Button>
        ) : (
          <Button icon={History} label="Keep the last minute" shortcut="Shift+K" look="ghost" onClick={keepLastMinute}>
            <span class="roomy">Keep the last minute</span>
          </Button>
        )}
        <Button
          label={state === "idle" ? "Record" : "Stop recording"}
          shortcut="Shift+R"
          look={`record ${state}`}
          onClick={toggleRecording}
        >
          <span class="lamp" />
          {state === "recording" ? elapsed : { idle: "Record", counting: "Cancel" }[state]}
        </Button>
        {isAskingAboutDemo.value && <DemoQuestion />}
      </Errors>
    </div>
  );
}
