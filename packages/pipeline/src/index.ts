export * from "./body/index.ts";
export * from "./calibration/measure-neutral.ts";
export { measureRange } from "./calibration/measure-range.ts";
export * from "./calibration/sides.ts";
export * from "./face/response.ts";
export * from "./face/tuning.ts";
export { mirrorFrame } from "./mirror.ts";
export * from "./perform.ts";
export type { PerformedFrame } from "./steps.ts";
