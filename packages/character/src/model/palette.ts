import { Color } from "three";

const SRGB = {
  skin: "#e2ab88",
  skinShade: "#b06a50",
  blush: "#df7566",
  freckle: "#b16a46",
  eyelid: "#a5624f",
  upperLip: "#ad4a49",
  lowerLip: "#cb625c",
  lipLine: "#4e1820",
  mouth: "#40121c",
  tongue: "#cc5a64",
  teeth: "#efe8de",
  sclera: "#f1ede8",
  scleraShade: "#8f7f88",
  irisRim: "#12302f",
  iris: "#1d6f66",
  irisGlow: "#7fcf9a",
  pupil: "#0b0d12",
  lashes: "#241316",
  brows: "#52251c",
  hair: "#803220",
  hairShade: "#3c1411",
  hairLight: "#b85e34",
  top: "#1f8482",
  topShade: "#0f4c50",
  accent: "#e9a92f",
  cream: "#ece3d2",
  trousers: "#364265",
  trousersLight: "#7383ab",
  white: "#ffffff",
};

/** Copper hair against a teal top, with one accent of gold. */
export const PALETTE = Object.fromEntries(Object.entries(SRGB).map(([name, hex]) => [name, new Color(hex)])) as Record<
  keyof typeof SRGB,
  Color
>;

/** A new colour: the base under washes of other colours, each with its strength. */
export function wash(base: Color, ...washes: [color: Color, strength: number][]): Color {
  return washes.reduce((mixed, [color, strength]) => mixed.lerp(color, Math.min(strength, 1)), base.clone());
}
