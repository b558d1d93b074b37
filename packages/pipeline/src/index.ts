export * from "./body/index.ts";
export { mirrorFrame } from "./mirror.ts";
export * from "./perform.ts";
export type { PerformedFrame } from "./steps.ts";
