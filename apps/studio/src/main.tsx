import "./ui/theme.ts";
import "./shell/shell.css";
import { Clapperboard, type LucideIcon, PersonStanding, ScanFace, Smartphone, Smile, Zap } from "lucide-preact";
import { type FunctionComponent, render, type VNode } from "preact";
import { hideToken } from "./address.ts";
import { keepCameraOverReloads } from "./connect/camera.ts";
import { ConnectPanel } from "./connect/connect-panel.tsx";
import { isWarning } from "./connect/diagnoses.ts";
import { CuesPanel } from "./cues/cues-panel.tsx";
import { ExpressionsPanel } from "./expressions/expressions-panel.tsx";
import { FacePanel } from "./face/face-panel.tsx";
import { followServer, link } from "./server/live.ts";
import { isReady, view } from "./server/state.ts";
import { listenForKeys } from "./shell/keyboard.ts";
import { askBeforeLeaving } from "./shell/leaving.ts";
import { goTo, openPanel, PANEL_NAMES, type PanelName } from "./shell/navigation.ts";
import { TopBar } from "./shell/top-bar.tsx";
import { StagePanel } from "./stage/stage-panel.tsx";
import { keepMicrophoneOverReloads } from "./takes/microphone.ts";
import { TakesPanel } from "./takes/takes-panel.tsx";
import { PendingQuestion } from "./ui/ask.tsx";
import { ConnectionScreen } from "./ui/connection-screen.tsx";
import { guardDoubleClicks } from "./ui/double-clicks.ts";
import { keepUndosOverReloads } from "./ui/undo.ts";
import { Viewport } from "./viewport/viewport.tsx";

const PANELS: Record<PanelName, [LucideIcon, FunctionComponent]> = {
  Connect: [Smartphone, ConnectPanel],
  Face: [ScanFace, FacePanel],
  Expressions: [Smile, ExpressionsPanel],
  Cues: [Zap, CuesPanel],
  Takes: [Clapperboard, TakesPanel],
  Stage: [PersonStanding, StagePanel],
};

const hasSourceTrouble = view(({ diagnoses }) =>
  diagnoses.filter(isWarning).some(({ source, code }) => source !== null || code === "WRONG_TOKEN"),
);

function PanelTabs(): VNode {
  return (
    <nav class="tabs" aria-label="Panels">
      {PANEL_NAMES.map((name, index) => {
        const [Icon] = PANELS[name];
        return (
          <button
            key={name}
            type="button"
            title={`${name} (Shift+${index + 1})`}
            aria-keyshortcuts={`Shift+${index + 1}`}
            aria-current={openPanel.value === name ? "page" : undefined}
            aria-controls="workspace"
            onClick={() => goTo(name)}
          >
            <span class="tab-icon">
              <Icon size={20} strokeWidth={1.75} aria-hidden />
              {name === "Connect" && hasSourceTrouble.value && <span class="dot warning" />}
            </span>
            {name}
          </button>
        );
      })}
    </nav>
  );
}

function App(): VNode {
  if (link.value === "refused") {
    return (
      <ConnectionScreen
        state="refused"
        advice="Open the studio link that Mien prints in its terminal, or paste it here."
      />
    );
  }
  if (!isReady.value) return <ConnectionScreen state={link.value === "lost" ? "lost" : "connecting"} />;
  const [, OpenPanel] = PANELS[openPanel.value] ?? PANELS.Connect;
  return (
    <div class="studio">
      <TopBar />
      <PanelTabs />
      <main key={openPanel.value} id="workspace" class="workspace" inert={link.value === "lost"}>
        <OpenPanel />
      </main>
      <Viewport />
      <PendingQuestion />
    </div>
  );
}

hideToken();
followServer();
listenForKeys();
guardDoubleClicks();
askBeforeLeaving();
keepMicrophoneOverReloads();
keepCameraOverReloads();
keepUndosOverReloads();
render(<App />, document.body);
