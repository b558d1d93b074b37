import { useSignal, useSignalEffect } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { camera, stopCamera } from "../connect/camera.ts";
import { silences } from "../connect/diagnoses.ts";
import { AdmitButtons } from "../connect/source-card.tsx";
import { link } from "../server/live.ts";
import { view } from "../server/state.ts";
import { goTo, openPanel } from "../shell/navigation.ts";
import { ExportProgress } from "../takes/video-export.tsx";
import { VideoProgress } from "../takes/video-importer.tsx";
import { Button } from "../ui/button.tsx";
import { Note } from "../ui/note.tsx";
import { dismiss, dismissMessage, showFailure, type Toast, toasts } from "../ui/toasts.ts";
import { sceneProblem } from "./scene.ts";

const waiting = view(({ diagnoses }) => diagnoses.find(({ code }) => code === "SENDER_WAITING") ?? null);
const problems = view(({ recording, unsaved }) => [recording.problem, unsaved].filter((problem) => problem !== null));

const LOST = { message: "Mien does not answer.", hint: "Check that it is running. This page reconnects by itself." };

/** The panels are locked meanwhile, but the camera must always be easy to switch off. */
function ServerLost(): VNode {
  return (
    <Note tone="error" problem={LOST}>
      {camera.value && (
        <Button look="small" onClick={stopCamera}>
          Stop the camera
        </Button>
      )}
    </Note>
  );
}

/** In Connect, each source's card says it. One that was dismissed is shown again the next time that it happens. */
function Silences(): ComponentChildren {
  const dismissed = useSignal<string[]>([]);
  useSignalEffect(() => {
    const lasting = silences.value.map(({ message }) => message);
    dismissed.value = dismissed.peek().filter((message) => lasting.includes(message));
  });
  if (openPanel.value === "Connect") return null;
  return silences.value
    .filter(({ message }) => !dismissed.value.includes(message))
    .map(({ source, message }) => (
      <Note
        key={source}
        tone="warning"
        problem={{ message }}
        onDismiss={() => (dismissed.value = [...dismissed.value, message])}
      >
        <Button look="small" onClick={() => goTo("Connect")}>
          See what to do
        </Button>
      </Note>
    ));
}

/** What cannot wait until the right panel is opened. */
export function Alerts(): VNode {
  const sender = openPanel.value === "Connect" ? null : waiting.value;
  // These come as notices too, which would say it twice and stay up after it is mended.
  useSignalEffect(() => {
    for (const { message } of problems.value) dismissMessage(message);
  });
  return (
    <div class="alerts">
      {link.value === "lost" && <ServerLost />}
      {sceneProblem.value && <Note tone="error" problem={sceneProblem.value} />}
      {problems.value.map((problem) => (
        <Note key={problem.code} tone="error" problem={problem} />
      ))}
      <ExportProgress />
      <Silences />
      <VideoProgress />
      {sender?.source && (
        <Note tone="warning" problem={{ message: sender.message }}>
          <AdmitButtons id={sender.source} />
        </Note>
      )}
    </div>
  );
}

export function ToastList(): VNode {
  const act = async (toast: Toast): Promise<void> => {
    try {
      await toast.action?.run();
      dismiss(toast);
    } catch (error) {
      showFailure(error);
    }
  };
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div class="row toast" key={toast.message}>
          <Note tone={toast.tone} problem={toast} />
          {toast.action && (
            <Button look="small" onClick={() => act(toast)}>
              {toast.action.label}
            </Button>
          )}
          <Button icon={X} label="Dismiss" look="ghost small" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
