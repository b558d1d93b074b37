import { Clapperboard, type LucideIcon, PersonStanding, ScanFace, Smartphone, Smile, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { view } from "../server/state.ts";
import { goTo, openPanel, PANEL_NAMES, type PanelName } from "./navigation.ts";

const ICONS: Record<PanelName, LucideIcon> = {
  Connect: Smartphone,
  Face: ScanFace,
  Expressions: Smile,
  Cues: Zap,
  Takes: Clapperboard,
  Stage: PersonStanding,
};

const hasSourceTrouble = view(({ diagnoses }) =>
  diagnoses.some(({ source, code }) => source !== null || code === "WRONG_TOKEN"),
);

export function Rail(): VNode {
  return (
    <nav class="rail" aria-label="Panels">
      {PANEL_NAMES.map((name, index) => {
        const Icon = ICONS[name];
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
            <span class="rail-icon">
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
