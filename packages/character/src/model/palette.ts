import { Color } from "three";

const SRGB = {
  skin: "#edb999",
  skinShade: "#c97f62",
  blush: "#ea8474",
  freckle: "#c9805c",
  eyelid: "#bd7863",
  upperLip: "#c45a58",
  lowerLip: "#db6f69",
  lipLine: "#4e1820",
  mouth: "#4a1622",
  tongue: "#dd6a72",
  teeth: "#fbf6ee",
  sclera: "#fbf8f4",
  scleraShade: "#a8979f",
  irisRim: "#12302f",
  iris: "#1d6f66",
  irisGlow: "#7fcf9a",
  pupil: "#0b0d12",
  lashes: "#241316",
  brows: "#5e2c22",
  hair: "#8c3a26",
  hairShade: "#4a1a15",
  hairLight: "#c4683c",
  top: "#23918d",
  topShade: "#14605f",
  accent: "#f2b53c",
  cream: "#f6eedf",
  trousers: "#3d4a6e",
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
