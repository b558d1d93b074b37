import { remembered } from "../remembered.ts";

export const PANEL_NAMES = ["Connect", "Face", "Expressions", "Cues", "Takes", "Stage"] as const;
export type PanelName = (typeof PANEL_NAMES)[number];

export const openPanel = remembered<PanelName>("panel", "Connect");

export const stageTab = remembered<"avatar" | "picture" | "output" | "setup">("stage-tab", "avatar");

export function goTo(panel: PanelName): void {
  openPanel.value = panel;
}

export function goToStage(tab: typeof stageTab.value): void {
  stageTab.value = tab;
  goTo("Stage");
}
