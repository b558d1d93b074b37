import { remembered } from "../remembered.ts";

export const PANEL_NAMES = ["Connect", "Face", "Expressions", "Cues", "Takes", "Stage"] as const;
export type PanelName = (typeof PANEL_NAMES)[number];

export const openPanel = remembered<PanelName>("panel", "Connect");

export function goTo(panel: PanelName): void {
  openPanel.value = panel;
}
