export type { View } from "./camera-rig.ts";
export * from "./element.ts";
export { avatarsOf, stateOf } from "./performers.ts";
export { LABAN_COLOURS } from "./skeleton-overlay.ts";
export { Stage } from "./stage.ts";
