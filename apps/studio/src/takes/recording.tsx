import type { SavedTake, TakeDetails } from "@mien/api";
import { type MaskPart, UserError } from "@mien/core";
import { signal, useComputed } from "@preact/signals";
import { Flag, History, Mic, MicOff } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { api, call } from "../server/api.ts";
import { setDemo } from "../server/changes.ts";
import { studioId } from "../server/live.ts";
import { demoMode, hasLiveSource, settings, view } from "../server/state.ts";
import { clock } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Question } from "../ui/dialog.tsx";
import { Errors } from "../ui/errors.tsx";
import { announce, showToast } from "../ui/toasts.ts";
import { AirBadge } from "./air.tsx";
import { loudness, microphone, toggleMicrophone } from "./microphone.ts";
import { showLive } from "./review.ts";
import { announceTake, performerOf, trackOf } from "./takes.tsx";

const recordingState = view(({ recording }) => recording.state);

/** Set when recording was asked for while the stage shows only the demo, which a take would not get. */
const isAskingAboutDemo = signal(false);

const isTakeOnAir = view(({ playback }) => playback.length > 0);

const showsOnlyDemo = (): boolean => demoMode.value === "studio" && !hasLiveSource.value && !isTakeOnAir.value;

function begun({ warnings }: SavedTake): void {
  showLive();
  for (const message of warnings) showToast({ tone: "warning", message });
}

async function startRecording(): Promise<void> {
  begun(await call(api.record.start.$post, { json: { countIn: settings.value.takes.countIn } }));
}

export async function performOver(take: TakeDetails, live: MaskPart[]): Promise<void> {
  const playback = { take: take.name, track: trackOf(take), performer: performerOf(take), studio: studioId, live };
  begun(await call(api.record.over.$post, { json: { ...playback, countIn: settings.value.takes.countIn } }));
}

export async function toggleRecording(): Promise<void> {
  if (recordingState.value !== "idle") await call(api.record.stop.$post);
  else if (showsOnlyDemo()) isAskingAboutDemo.value = true;
  else await startRecording();
}

const lastTake = view(({ recording }) => recording.last);

/** Goes by the status, since a recording may end by itself. */
function announceRecordings(): () => void {
  const earlier = lastTake.peek();
  return lastTake.subscribe((take) => take && take !== earlier && announceTake("Recorded", take));
}

export async function addMarker(): Promise<void> {
  await call(api.record.marker.$post);
  announce("Marked");
}

export async function keepLastMinute(): Promise<void> {
  if (showsOnlyDemo()) {
    throw new UserError("DEMO_OFF_AIR", "There is nothing to keep: the demo is not on air.", {
      hint: "Connect a camera or a phone, or put the demo on air.",
    });
  }
  announceTake("Kept", await call(api.record.keep.$post));
}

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
  const record = (): Promise<void> => setDemo("on-air").then(startRecording);
  const close = (): boolean => (isAskingAboutDemo.value = false);
  return (
    <Question title="Record the demo?" action="Put on air and record" look="primary" onConfirm={record} onClose={close}>
      No camera or phone is live. A take gets the demo only while it is on air, where viewers see it too.
    </Question>
  );
}

/** In the top bar, so that a take can be started and stopped from every panel. */
export function RecordControls(): VNode {
  const state = recordingState.value;
  useEffect(announceRecordings, []);
  return (
    <div class="row record-controls">
      <Errors floating>
        <AirBadge />
        <MicrophoneButton />
        {state === "recording" ? (
          <Button icon={Flag} label="Marker" shortcut="Shift+M" look="ghost" onClick={addMarker}>
            <span class="wide-only">Marker</span>
          </Button>
        ) : (
          <Button icon={History} label="Keep the last minute" shortcut="Shift+K" look="ghost" onClick={keepLastMinute}>
            <span class="wide-only">Keep the last minute</span>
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
