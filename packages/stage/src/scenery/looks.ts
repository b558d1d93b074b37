import type { LookName } from "@mien/settings";
import { type Look, PLAIN } from "../scene.ts";

/** The lamps of each look, with the key on the picture's right. They are mirrored when it stands on the left. */
export const LOOK_LAMPS: Record<LookName, Look> = {
  plain: PLAIN,
  studio: {
    key: { height: 30, colour: 0xfff2e2, power: 2.55, glow: 0.18 },
    rims: [
      { round: -132, height: 25, colour: 0xdce8ff, power: 2.8, glow: 0.2 },
      { round: 150, height: 35, colour: 0xfff0dd, power: 1.2, glow: 0.08 },
    ],
    fill: { round: -50, height: 5, colour: 0xf6eef4, glow: 0.27 },
    sky: { above: 0xfff6f8, below: 0xd0a898, power: 0.58 },
    ambient: 0.09,
    shadow: { softness: 0.016, depth: 0.75 },
  },
  daylight: {
    key: { height: 38, colour: 0xfff8ea, power: 2.3, glow: 0.14 },
    rims: [{ round: -150, height: 45, colour: 0xffffff, power: 1.1, glow: 0.12 }],
    fill: { round: -30, height: 40, colour: 0xc4dcff, glow: 0.3 },
    sky: { above: 0xcfe3ff, below: 0xe8dcc4, power: 0.95 },
    ambient: 0.14,
    shadow: { softness: 0.009, depth: 0.8 },
  },
  evening: {
    key: { height: 14, colour: 0xffdfbc, power: 2.45, glow: 0.2 },
    rims: [
      { round: 135, height: 15, colour: 0xffa860, power: 2.4, glow: 0.18 },
      { round: -130, height: 25, colour: 0xb0a4ff, power: 1.1, glow: 0.1 },
    ],
    fill: { round: -55, height: 15, colour: 0xb4b0ff, glow: 0.26 },
    sky: { above: 0xc4b8f0, below: 0xc8a090, power: 0.8 },
    ambient: 0.05,
    shadow: { softness: 0.016, depth: 0.8 },
  },
  night: {
    key: { height: 12, colour: 0xe6eaff, power: 1.8, glow: 0.14 },
    rims: [
      { round: -136, height: 18, colour: 0xff50bc, power: 3.4, glow: 0.24 },
      { round: 126, height: 22, colour: 0x28b8ff, power: 3.6, glow: 0.24 },
    ],
    fill: { round: -45, height: -5, colour: 0x9078ff, glow: 0.12 },
    sky: { above: 0x8088e8, below: 0x60407c, power: 0.55 },
    ambient: 0.025,
    shadow: { softness: 0.02, depth: 0.65 },
  },
  toon: { ...PLAIN, key: { ...PLAIN.key, height: 22 }, shadow: { softness: 0.005, depth: 1 } },
};
