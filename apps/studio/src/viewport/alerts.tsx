import type { VNode } from "preact";
import { AdmitButtons } from "../connect/source-card.tsx";
import { link } from "../server/live.ts";
import { view } from "../server/state.ts";
import { openPanel } from "../shell/navigation.ts";
import { Note } from "../ui/note.tsx";
import { sceneProblem } from "./scene.ts";

const waiting = view(({ diagnoses }) => diagnoses.find(({ code }) => code === "SENDER_WAITING") ?? null);
const recordingProblem = view(({ recording }) => recording.problem);

const unsaved = view((status) => status.unsaved);

const LOST = { message: "Mien does not answer.", hint: "Check that it is running. This page reconnects by itself." };

/** What cannot wait until the right panel is opened. */
export function Alerts(): VNode {
  const sender = openPanel.value === "Connect" ? null : waiting.value;
  return (
    <div class="alerts">
      {link.value === "lost" && <Note tone="error" problem={LOST} />}
      {sceneProblem.value && <Note tone="error" problem={sceneProblem.value} />}
      {recordingProblem.value && <Note tone="error" problem={recordingProblem.value} />}
      {unsaved.value && <Note tone="error" problem={unsaved.value} />}
      {sender?.source && (
        <Note tone="warning" problem={{ message: sender.message }}>
          <AdmitButtons id={sender.source} />
        </Note>
      )}
    </div>
  );
}
