import "./shell.css";
import type { FunctionComponent, VNode } from "preact";
import { ConnectPanel } from "../connect/connect-panel.tsx";
import { CuesPanel } from "../cues/cues-panel.tsx";
import { ExpressionsPanel } from "../expressions/expressions-panel.tsx";
import { FacePanel } from "../face/face-panel.tsx";
import { link } from "../server/live.ts";
import { isReady } from "../server/state.ts";
import { StagePanel } from "../stage/stage-panel.tsx";
import { TakesPanel } from "../takes/takes-panel.tsx";
import { Gate } from "../ui/gate.tsx";
import { Viewport } from "../viewport/viewport.tsx";
import { openPanel, type PanelName } from "./navigation.ts";
import { Rail } from "./rail.tsx";
import { TopBar } from "./top-bar.tsx";

const PANELS: Record<PanelName, FunctionComponent> = {
  Connect: ConnectPanel,
  Face: FacePanel,
  Expressions: ExpressionsPanel,
  Cues: CuesPanel,
  Takes: TakesPanel,
  Stage: StagePanel,
};

function Workspace(): VNode {
  const Open = PANELS[openPanel.value] ?? ConnectPanel;
  return (
    <main key={openPanel.value} id="workspace" class="workspace" inert={link.value === "lost"}>
      <Open />
    </main>
  );
}

export function App(): VNode {
  if (link.value === "refused") {
    return <Gate state="refused" advice="Open the studio link that Mien prints in its terminal, or paste it here." />;
  }
  if (!isReady.value) return <Gate state={link.value === "lost" ? "lost" : "connecting"} />;
  return (
    <div class="studio">
      <TopBar />
      <Rail />
      <Workspace />
      <Viewport />
    </div>
  );
}
